; RUN: llc-22 -mtriple=arm-linux-gnueabihf -global-isel -mcpu=cortex-m33 < %s
; A miscompile in 16, 19, 22: A null pointer in Thumb code is made by an instruction in the ARM encoding.
; Tracker: none found
define ptr @f(i1 %a0, ptr %a1) {
  %v0 = select i1 %a0, ptr %a1, ptr null
  ret ptr %v0
}
