define void @f(ptr %to, ptr %from, i32 %x) {
  %length = and i32 %x, 31
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %length, i1 false)
  ret void
}

declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
