; RUN: llc-22 -mtriple=amdgcn-amd-amdhsa -global-isel < %s
; A hang in 16, 19, 22: Legalizing a store of i65 never ends, and memory grows; also on gfx803, but not on gfx900.
; Tracker: none found
define void @f(i65 %a0, ptr %a1) {
  store i65 %a0, ptr %a1
  ret void
}
