; RUN: llc-22 -mtriple=armv7-linux-gnueabihf < %s
; A miscompile in 16, 19, 22: The last bytes of a volatile copy are moved by accesses that are not volatile.
; Tracker: none found
define void @f(ptr align 16 %to, ptr align 16 %from) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 19, i1 true)
  ret void
}

declare void @llvm.memcpy.inline.p0.p0.i64(ptr, ptr, i64, i1)
