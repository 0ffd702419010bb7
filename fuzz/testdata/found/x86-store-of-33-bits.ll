define void @f(i33 %x, ptr %p) {
  store i33 %x, ptr %p
  ret void
}
