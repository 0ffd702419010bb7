; RUN: opt-22 -passes=dse < %s
; A miscompile in 16, 19, 22: A volatile store is merged into an earlier plain store that covers it, and is gone.
; Tracker: https://github.com/llvm/llvm-project/pull/199728
define void @f(ptr %a0) {
  store i32 0, ptr %a0
  store volatile i8 0, ptr %a0
  ret void
}
