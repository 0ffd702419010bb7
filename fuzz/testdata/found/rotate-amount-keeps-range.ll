define i8 @f(i1 %a0, i8 %a1) {
  %v0 = select i1 %a0, i8 1, i8 -5
  %v1 = call i8 @llvm.fshr.i8(i8 %a1, i8 %a1, i8 range(i8 -5, 2) %v0)
  ret i8 %v1
}

declare i8 @llvm.fshr.i8(i8, i8, i8)
