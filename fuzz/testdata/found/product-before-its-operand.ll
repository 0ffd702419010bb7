; RUN: opt-22 -passes=instcombine < %s
; A crash in 22: A rewrite of an fmul puts an instruction before its operand.
; Tracker: https://github.com/llvm/llvm-project/pull/180840
define nofpclass(nan) half @f(half %a0, half %a1) {
  %v0 = fmul half 0xH0000, %a0
  %v1 = fmul half %a1, %v0
  ret half %v1
}
