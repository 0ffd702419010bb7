define void @f(ptr %a0, ptr %a1) {
  %v0 = call ptr @__memmove_chk(ptr %a0, ptr %a1, i64 -17, i64 -17)
  ret void
}

declare ptr @__memmove_chk(ptr, ptr, i64, i64)
