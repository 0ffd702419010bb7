; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 19, 22: A guarded ctlz becomes an unguarded cttz that is poison at zero.
; Tracker: https://github.com/llvm/llvm-project/pull/202388
define i8 @f(i8 %a0, ptr %a1) {
  %v0 = icmp eq i8 %a0, 0
  %v1 = sub i8 0, %a0
  %v2 = and i8 %a0, %v1
  %v3 = call i8 @llvm.ctlz.i8(i8 %v2, i1 true)
  store i8 %v3, ptr %a1
  %v4 = xor i8 %v3, 7
  %v5 = select i1 %v0, i8 8, i8 %v4
  ret i8 %v5
}

declare i8 @llvm.ctlz.i8(i8, i1 immarg)
