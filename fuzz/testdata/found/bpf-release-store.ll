define void @f(i32 %a0, ptr %a1) {
  store atomic i32 %a0, ptr %a1 release, align 4
  ret void
}
