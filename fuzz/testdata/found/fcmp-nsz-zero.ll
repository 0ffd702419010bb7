; RUN: opt-19 -passes=instcombine < %s
; A miscompile in 16, 19: nsz on a compare changes the sign of a selected zero.
; Tracker: https://github.com/llvm/llvm-project/issues/141017
define float @f(float %a0) {
  %v0 = fcmp nsz ole float %a0, 0.000000e+00
  %v1 = select i1 %v0, float %a0, float -0.000000e+00
  ret float %v1
}
