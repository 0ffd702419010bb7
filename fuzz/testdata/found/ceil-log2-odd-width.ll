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
