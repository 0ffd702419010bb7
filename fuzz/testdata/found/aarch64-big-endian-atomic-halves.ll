; RUN: llc-22 -mtriple=aarch64_be -O0 < %s
; A miscompile in 16, 19, 22: An atomic load of 128 bits swaps its halves.
; Tracker: https://github.com/llvm/llvm-project/pull/205760
define i128 @f(ptr %p) {
  %v = load atomic i128, ptr %p monotonic, align 16
  ret i128 %v
}
