; RUN: opt-22 -passes=instsimplify < %s
; A miscompile in 16, 19, 22: A copysign is replaced by a subtraction, which may change the payload of a NaN.
; Tracker: like https://github.com/llvm/llvm-project/issues/59238
; The result must have the bits of %x, but the subtraction that replaces it may quiet a signaling NaN.
define double @f(double %x) {
  %opposite = fsub double -0.0, %x
  %flipped = call double @llvm.copysign.f64(double %x, double %opposite)
  ret double %flipped
}

declare double @llvm.copysign.f64(double, double)
