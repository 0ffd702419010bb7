; RUN: llc-22 -mtriple=x86_64-linux-gnu -global-isel < %s
; A hang in 22: A constant of 8 bytes is padded to a longer vector, taken apart and built again. The campaign passed it to an AArch64 intrinsic, which the file replaces with llvm.fake.use.
; Tracker: like https://github.com/llvm/llvm-project/pull/182502
define void @f() {
  call void (...) @llvm.fake.use(<8 x i8> zeroinitializer)
  ret void
}

declare void @llvm.fake.use(...)
