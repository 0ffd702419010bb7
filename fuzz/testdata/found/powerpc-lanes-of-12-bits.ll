; RUN: llc-22 -mtriple=powerpc64le < %s
; A miscompile in 16, 19, 22: Lanes of 12 bits are loaded one byte apart.
; Tracker: none found
define void @f(ptr %from, ptr %to) {
  %x = load <6 x i12>, ptr %from
  store <6 x i12> %x, ptr %to
  ret void
}
