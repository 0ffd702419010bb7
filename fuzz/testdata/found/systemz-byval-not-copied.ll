define void @f(i8 %a0, ptr byval([4 x i64]) %a1) {
  store i8 %a0, ptr %a1
  ret void
}
