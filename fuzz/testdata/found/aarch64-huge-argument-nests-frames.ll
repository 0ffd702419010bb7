; RUN: llc-22 -mtriple=aarch64 -verify-machineinstrs < %s
; A crash in 16, 19, 22: The copy of a huge byval argument sets up one call frame inside another.
; Tracker: https://github.com/llvm/llvm-project/issues/62137
declare void @take(ptr byval([40000 x i8]))

define void @give(ptr %data) {
  call void @take(ptr byval([40000 x i8]) %data)
  ret void
}
