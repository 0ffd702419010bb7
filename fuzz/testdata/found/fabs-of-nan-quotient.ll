; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: An fabs is dropped although its operand may be a negative NaN.
; Tracker: like https://github.com/llvm/llvm-project/issues/31050
define double @f(double %a0) {
  %v0 = call double @llvm.copysign.f64(double %a0, double 0.000000e+00)
  %v1 = fdiv double 0.000000e+00, %v0
  %v2 = call double @llvm.fabs.f64(double %v1)
  ret double %v2
}

declare double @llvm.copysign.f64(double, double)

declare double @llvm.fabs.f64(double)
