; RUN: opt-22 -passes=function-attrs < %s
; A miscompile in 16, 19, 22: A function that passes its argument byval is said not to read it.
; Tracker: like https://github.com/llvm/llvm-project/pull/122618
define void @f(ptr %a0) {
  call void @f240.1(ptr byval([4 x i64]) %a0)
  ret void
}

define void @f240.1(ptr byval([4 x i64]) %a0) {
  ret void
}
