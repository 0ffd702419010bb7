; RUN: opt-19 -passes=instcombine < %s
; A miscompile in 16, 19: The nnan of one arm spreads to the value of a select.
; Tracker: https://github.com/llvm/llvm-project/pull/121580
define float @f(float %a0) {
  %v0 = fcmp one float %a0, 0.000000e+00
  %v1 = fneg nnan float %a0
  %v2 = select i1 %v0, float %v1, float %a0
  ret float %v2
}
