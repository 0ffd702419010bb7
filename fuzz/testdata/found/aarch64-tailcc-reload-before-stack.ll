; RUN: llc-22 -mtriple=aarch64 -O0 < %s
; A miscompile in 16, 19, 22: A spilled value is reloaded before the stack pointer is restored after a tailcc call.
; Tracker: like https://github.com/llvm/llvm-project/issues/60972
define i32 @f(i32 %a0, i64 %a1, i1 %a2, i32 %a3, i8 %a4, i32 %a5) {
  call tailcc void @callee(i32 %a0, i64 %a1, i64 %a1, i1 %a2, i64 %a1, i32 %a3, i64 %a1, i1 %a2, i8 %a4)
  ret i32 %a5
}

define tailcc void @callee(i32 %a0, i64 %a1, i64 %a2, i1 %a3, i64 %a4, i32 %a5, i64 %a6, i1 %a7, i8 %a8) {
  ret void
}
