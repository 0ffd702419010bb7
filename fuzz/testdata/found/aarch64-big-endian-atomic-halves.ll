define i128 @f(ptr %p) {
  %v = load atomic i128, ptr %p monotonic, align 16
  ret i128 %v
}
