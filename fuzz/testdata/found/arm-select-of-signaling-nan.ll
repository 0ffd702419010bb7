; RUN: llc-22 -mtriple=armv8-linux-gnueabihf < %s
; A miscompile in 16, 19, 22: A select becomes vminnm, which gives a NaN for a signaling one.
; Tracker: https://github.com/llvm/llvm-project/issues/176624
define float @f(float %x) {
  %less = fcmp olt float %x, 1.0
  %least = select i1 %less, float %x, float 1.0
  ret float %least
}
