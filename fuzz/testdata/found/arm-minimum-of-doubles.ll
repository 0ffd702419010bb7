; RUN: llc-22 -mtriple=armv7-linux-gnueabihf < %s
; A crash in 16, 19, 22: The minimum of two doubles leaves a comparison of 64 bits, which cannot be selected; i686 does the same.
; Tracker: https://github.com/llvm/llvm-project/issues/140445
define double @f(double %x, double %y) {
  %least = call double @llvm.minimum.f64(double %x, double %y)
  ret double %least
}

declare double @llvm.minimum.f64(double, double)
