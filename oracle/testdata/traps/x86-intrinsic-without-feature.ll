define i32 @f(i32 %a) {
  %r = call i32 @llvm.x86.bmi.bzhi.32(i32 %a, i32 %a)
  ret i32 %r
}
