; RUN: llc-22 -mtriple=aarch64 < %s
; A miscompile in 16, 19, 22: A length of 32 bits is passed to memmove without being extended; SystemZ does the same.
; Tracker: none found
define void @shift(ptr %to, ptr %from, i32 %length) {
  call void @llvm.memmove.p0.p0.i32(ptr %to, ptr %from, i32 %length, i1 false)
  ret void
}

declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)
