; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: The ninf of an fneg moves to a product of infinity.
; Tracker: like https://github.com/llvm/llvm-project/pull/94148
define float @f(float %a0, float %a1) {
  %v0 = fmul float %a0, %a1
  %v1 = fneg ninf float %v0
  ret float %v1
}
