define double @f(double %x, double %y, double %z) {
  %sum = call double @llvm.fma.f64(double %x, double %y, double %z)
  %negated = fneg double %sum
  ret double %negated
}

declare double @llvm.fma.f64(double, double, double)
