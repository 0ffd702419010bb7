; RUN: llc-22 -mtriple=s390x < %s
; A miscompile in 16, 19, 22: A length of 32 bits is passed to memmove without being extended.
; Tracker: none found
define void @f(ptr %to, ptr %from, i32 %x) {
  %length = and i32 %x, 31
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %length, i1 false)
  ret void
}

declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
