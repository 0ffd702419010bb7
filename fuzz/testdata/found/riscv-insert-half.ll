; RUN: llc-22 -mtriple=riscv64 -mattr=+v,+zvfhmin < %s
; A crash in 19, 22: Inserting a half into a vector cannot be legalized without Zfhmin.
; Tracker: https://github.com/llvm/llvm-project/pull/223612
define <2 x half> @f(<2 x half> %x, half %first) {
  %y = insertelement <2 x half> %x, half %first, i64 0
  ret <2 x half> %y
}
