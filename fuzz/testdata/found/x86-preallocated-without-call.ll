; RUN: llc-22 -mtriple=i686-pc-win32 < %s
; A crash in 19, 22: Segmentation fault on an argument that is preallocated for no call.
; Tracker: none found
define void @abandon() {
  %setup = call token @llvm.call.preallocated.setup(i32 1)
  %slot = call ptr @llvm.call.preallocated.arg(token %setup, i32 0) preallocated(i64)
  store i64 1, ptr %slot
  ret void
}

declare token @llvm.call.preallocated.setup(i32)
declare ptr @llvm.call.preallocated.arg(token, i32)
