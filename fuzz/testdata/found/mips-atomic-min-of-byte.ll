; RUN: llc-22 -mtriple=mipsel < %s
; A miscompile in 16, 19, 22: An atomic minimum of a byte compares with the bits above its operand.
; Tracker: like https://github.com/llvm/llvm-project/issues/61881
define void @f(ptr %a0, i8 %a1) {
  %v0 = atomicrmw min ptr %a0, i8 %a1 monotonic, align 1
  ret void
}
