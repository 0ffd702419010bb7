define void @f(ptr %a0, i8 %a1) {
  %v0 = atomicrmw min ptr %a0, i8 %a1 monotonic, align 1
  ret void
}
