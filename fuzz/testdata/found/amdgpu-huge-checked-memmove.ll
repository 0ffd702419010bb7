; RUN: llc-22 -mtriple=amdgcn-amd-amdpal < %s
; A hang in 16, 19, 22: A __memmove_chk of nearly 2^64 bytes is split into loads and stores until memory runs out.
; Tracker: none found
define void @f(ptr %a0, ptr %a1) {
  %v0 = call ptr @__memmove_chk(ptr %a0, ptr %a1, i64 -17, i64 -17)
  ret void
}

declare ptr @__memmove_chk(ptr, ptr, i64, i64)
