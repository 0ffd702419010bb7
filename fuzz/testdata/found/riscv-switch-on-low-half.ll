; RUN: llc-22 -mtriple=riscv32 -global-isel < %s
; A miscompile in 19, 22: A switch that becomes a jump table looks only at the low half of its value.
; Tracker: https://github.com/llvm/llvm-project/pull/219553
define i32 @f(i64 %x) {
  switch i64 %x, label %other [
    i64 1, label %a
    i64 2, label %b
    i64 4, label %a
    i64 8, label %b
    i64 16, label %c
  ]
other:
  ret i32 1
a:
  ret i32 2
b:
  ret i32 3
c:
  ret i32 4
}
