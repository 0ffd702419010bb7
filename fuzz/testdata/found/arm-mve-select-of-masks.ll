; RUN: llc-22 -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp < %s
; A hang in 16, 22: Expanding a copy never ends for a select of wide masks.
; Tracker: like https://github.com/llvm/llvm-project/issues/159611
define <64 x i1> @f(<64 x i1> %drop, <64 x i1> %x) {
  %kept = select <64 x i1> %drop, <64 x i1> zeroinitializer, <64 x i1> %x
  ret <64 x i1> %kept
}
