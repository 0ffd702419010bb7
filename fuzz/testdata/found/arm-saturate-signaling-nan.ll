; RUN: llc-22 -mtriple=armv8-linux-gnueabihf < %s
; A miscompile in 16, 19, 22: A saturating conversion clamps with vmaxnm and vminnm, and so gives its largest value for a signaling NaN.
; Tracker: https://github.com/llvm/llvm-project/pull/180178
define i8 @f(double %x) {
  %byte = call i8 @llvm.fptoui.sat.i8.f64(double %x)
  ret i8 %byte
}

declare i8 @llvm.fptoui.sat.i8.f64(double)
