define i64 @f(i64 %a0, i64 %a1) {
  %v0 = add i64 %a0, %a1
  ret i64 %v0
}
