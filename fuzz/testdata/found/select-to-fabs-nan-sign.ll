; RUN: opt-19 -passes=instcombine < %s
; A miscompile in 16, 19: A select becomes fabs, which changes the sign of a NaN.
; Tracker: https://github.com/llvm/llvm-project/issues/113989
define double @f(double %a0) {
  %v0 = fcmp ole double %a0, 0.000000e+00
  %v1 = fsub double 0.000000e+00, %a0
  %v2 = select i1 %v0, double %v1, double %a0
  ret double %v2
}
