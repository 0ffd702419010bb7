; RUN: llc-22 -mtriple=i686 -global-isel < %s
; A miscompile in 22: The carry between the halves of a sum is inverted.
; Tracker: https://github.com/llvm/llvm-project/pull/199261
define i64 @f(i64 %a0, i64 %a1) {
  %v0 = add i64 %a0, %a1
  ret i64 %v0
}
