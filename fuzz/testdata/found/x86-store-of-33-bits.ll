; RUN: llc-22 -mtriple=x86_64 -global-isel < %s
; A miscompile in 16, 22: A store of five bytes writes eight.
; Tracker: none found
define void @f(i33 %x, ptr %p) {
  store i33 %x, ptr %p
  ret void
}
