; RUN: llc-22 -mtriple=aarch64-linux-gnu < %s
; A hang in 22: A compare of eight bfloat lanes is expanded to a select_cc, which is expanded to a select on that compare.
; Tracker: like https://github.com/llvm/llvm-project/issues/221539
define <8 x bfloat> @f(<8 x bfloat> %a0, <8 x bfloat> %a1) {
  %v0 = fcmp nnan ole <8 x bfloat> %a0, %a1
  %v1 = select <8 x i1> %v0, <8 x bfloat> %a1, <8 x bfloat> %a0
  ret <8 x bfloat> %v1
}
