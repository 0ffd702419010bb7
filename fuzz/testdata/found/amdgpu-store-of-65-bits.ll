define void @f(i65 %a0, ptr %a1) {
  store i65 %a0, ptr %a1
  ret void
}
