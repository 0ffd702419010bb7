; RUN: llc-22 -mtriple=x86_64 < %s
; A miscompile in 16, 19, 22: An integer too large for a float is converted to a small number, not to infinity.
; Tracker: https://github.com/llvm/llvm-project/issues/189054
define float @convert(i192 %x) {
  %f = uitofp i192 %x to float
  ret float %f
}
