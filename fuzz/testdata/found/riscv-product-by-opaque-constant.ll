; RUN: llc-22 -mtriple=riscv32 < %s
; A miscompile in 22: A product with a constant behind a bitcast becomes its other factor.
; Tracker: like https://github.com/llvm/llvm-project/pull/150464
define i32 @f(i32 %x) {
  %factor = bitcast i32 -524288 to i32
  %product = mul i32 %factor, %x
  ret i32 %product
}
