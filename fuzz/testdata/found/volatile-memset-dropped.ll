; RUN: opt-22 -passes=memcpyopt < %s
; A miscompile in 16, 19, 22: A volatile memset is dropped because a copy overwrites its bytes.
; Tracker: https://github.com/llvm/llvm-project/pull/200100
define void @f(ptr %a0) {
  %v0 = alloca { i16, i16, i16, i16 }
  call void @llvm.memset.p0.i64(ptr %a0, i8 0, i64 8, i1 true)
  call void @llvm.memcpy.p0.p0.i64(ptr %a0, ptr %v0, i64 8, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
