; RUN: llc-22 -mtriple=powerpc64le < %s
; A miscompile in 16, 19, 22: An atomic minimum of a byte compares with the bits above its operand.
; Tracker: like https://github.com/llvm/llvm-project/issues/61882
define void @f(i8 %a0, ptr %a1) {
  %v0 = add i8 %a0, 54
  %v1 = atomicrmw umin ptr %a1, i8 %v0 release, align 1
  ret void
}
