; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 19, 22: The fold of a rounded-up logarithm assumes a width that is a power of two: f(2) gives 1, not 3.
; Tracker: none found; the fold is https://github.com/llvm/llvm-project/pull/76661
define i3 @f(i3 %a0) {
  %v0 = call i3 @llvm.ctlz.i3(i3 %a0, i1 true)
  %v1 = xor i3 %v0, 2
  %v2 = call i3 @llvm.ctpop.i3(i3 %a0)
  %v3 = icmp ugt i3 %v2, 1
  %v4 = zext i1 %v3 to i3
  %v5 = add i3 %v1, %v4
  ret i3 %v5
}

declare i3 @llvm.ctlz.i3(i3, i1)

declare i3 @llvm.ctpop.i3(i3)
