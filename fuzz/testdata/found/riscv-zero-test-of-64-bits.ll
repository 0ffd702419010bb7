; RUN: llc-22 -mtriple=riscv32 -mattr=+zve32x < %s
; A crash in 22: A test of a loaded i64 for zero becomes a vector operation that cannot be legalized.
; Tracker: https://github.com/llvm/llvm-project/issues/206788
define i1 @f(ptr %p) {
  %x = load i64, ptr %p
  %zero = icmp eq i64 %x, 0
  ret i1 %zero
}
