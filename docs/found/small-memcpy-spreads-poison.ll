define void @f(ptr %a0, ptr %a1) {
  call void @llvm.memcpy.p0.p0.i64(ptr %a0, ptr %a1, i64 4, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
