; RUN: opt-22 -passes=instcombine < %s
; A crash in 16, 19, 22: A compare looks through a bitcast from half to bfloat, and mixes the two.
; Tracker: https://github.com/llvm/llvm-project/pull/198389
define i1 @f(half %a0) {
  %v0 = bitcast half %a0 to bfloat
  %v1 = fcmp une bfloat %v0, 0xR0000
  ret i1 %v1
}
