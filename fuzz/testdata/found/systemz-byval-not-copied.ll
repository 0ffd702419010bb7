; RUN: llc-22 -mtriple=s390x < %s
; A miscompile in 16, 19, 22: A byval argument is not copied, so the callee writes to its caller's memory.
; Tracker: like https://github.com/llvm/llvm-project/pull/66404
define void @f(i8 %a0, ptr byval([4 x i64]) %a1) {
  store i8 %a0, ptr %a1
  ret void
}
