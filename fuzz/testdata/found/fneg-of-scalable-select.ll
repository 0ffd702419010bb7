; RUN: opt-19 -passes=instcombine < %s
; A hang in 19: An fneg of a select with a scalable zero never settles.
; Tracker: https://github.com/llvm/llvm-project/pull/112465
define <vscale x 2 x bfloat> @f(<vscale x 2 x i1> %a0, <vscale x 2 x bfloat> %a1) {
  %v0 = select <vscale x 2 x i1> %a0, <vscale x 2 x bfloat> %a1, <vscale x 2 x bfloat> zeroinitializer
  %v1 = fneg <vscale x 2 x bfloat> %v0
  ret <vscale x 2 x bfloat> %v1
}
