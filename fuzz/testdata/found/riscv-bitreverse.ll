; RUN: llc-22 -mtriple=riscv64 -global-isel < %s
; A miscompile in 19, 22: A bitreverse of 64 bits swaps its bytes with a wrong mask.
; Tracker: https://github.com/llvm/llvm-project/issues/199386
define i64 @f(i64 %a0) {
  %v0 = call i64 @llvm.bitreverse.i64(i64 %a0)
  ret i64 %v0
}

declare i64 @llvm.bitreverse.i64(i64)
