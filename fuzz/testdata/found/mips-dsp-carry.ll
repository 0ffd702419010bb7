define i128 @f(i128 %a0, i128 %a1) {
  %v0 = add i128 %a0, %a1
  ret i128 %v0
}
