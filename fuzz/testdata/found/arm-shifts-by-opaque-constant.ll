; RUN: llc-22 -mtriple=arm-linux-gnueabihf < %s
; A hang in 22: Two shifts by a constant behind a bitcast become a mask, which becomes two shifts.
; Tracker: none found
define i32 @f(i32 %a0) {
  %v0 = bitcast i32 1 to i32
  %v1 = shl i32 %a0, %v0
  %v2 = lshr i32 %v1, %v0
  ret i32 %v2
}
