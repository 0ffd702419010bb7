; RUN: opt-22 -passes=instsimplify < %s
; A miscompile in 16, 19, 22: The fabs of a square root with nsz is dropped, though that may be -0.
; Tracker: like https://github.com/llvm/llvm-project/pull/186315
; The fabs is dropped, although the root of -0 may be -0.
define double @f(double %x) {
  %root = call nnan nsz double @llvm.sqrt.f64(double %x)
  %magnitude = call double @llvm.fabs.f64(double %root)
  ret double %magnitude
}

declare double @llvm.sqrt.f64(double)
declare double @llvm.fabs.f64(double)
