; RUN: llc-22 -mtriple=aarch64 < %s
; A miscompile in 16, 19, 22: A negated fma becomes fnmadd, which gives the other zero.
; Tracker: none found
define double @f(double %x, double %y, double %z) {
  %sum = call double @llvm.fma.f64(double %x, double %y, double %z)
  %negated = fneg double %sum
  ret double %negated
}

declare double @llvm.fma.f64(double, double, double)
