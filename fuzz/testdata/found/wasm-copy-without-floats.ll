; RUN: llc-22 -mtriple=wasm32 -mattr=+simd128 < %s
; A crash in 16, 19, 22: A short copy in a function that may use no floats leaves a store that cannot be selected.
; Tracker: none found
define void @f(ptr %to, ptr %from) noimplicitfloat {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 36, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
