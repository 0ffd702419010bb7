; RUN: llc-22 -mtriple=x86_64 < %s
; A miscompile in 16, 19, 22: The loop that a volatile atomicrmw is expanded to is not volatile, on most machines.
; Tracker: https://github.com/llvm/llvm-project/pull/188361
define void @f(ptr %a0, i32 %a1) {
  %v0 = atomicrmw volatile min ptr %a0, i32 %a1 seq_cst, align 4
  ret void
}
