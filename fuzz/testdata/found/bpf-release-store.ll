; RUN: llc-22 -mtriple=bpfel -mcpu=v2 < %s
; A hang in 22: Legalization replaces an atomic store of 32 bits with itself.
; Tracker: none found
define void @f(i32 %a0, ptr %a1) {
  store atomic i32 %a0, ptr %a1 release, align 4
  ret void
}
