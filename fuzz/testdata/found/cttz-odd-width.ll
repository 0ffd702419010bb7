; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: The fold of ctlz into cttz assumes a width that is a power of two.
; Tracker: https://github.com/llvm/llvm-project/pull/200583
define i63 @f(i63 %a0) {
  %v0 = icmp eq i63 %a0, 0
  %v1 = sub i63 0, %a0
  %v2 = and i63 %v1, %a0
  %v3 = call i63 @llvm.ctlz.i63(i63 %v2, i1 false)
  %v4 = xor i63 %v3, 62
  %v5 = select i1 %v0, i63 %v3, i63 %v4
  ret i63 %v5
}

declare i63 @llvm.ctlz.i63(i63, i1)
