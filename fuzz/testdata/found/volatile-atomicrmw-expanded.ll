define void @f(ptr %a0, i32 %a1) {
  %v0 = atomicrmw volatile min ptr %a0, i32 %a1 seq_cst, align 4
  ret void
}
