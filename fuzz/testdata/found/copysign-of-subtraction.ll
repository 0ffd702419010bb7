; The result must have the bits of %x, but the subtraction that replaces it may quiet a signaling NaN.
define double @f(double %x) {
  %opposite = fsub double -0.0, %x
  %flipped = call double @llvm.copysign.f64(double %x, double %opposite)
  ret double %flipped
}

declare double @llvm.copysign.f64(double, double)
