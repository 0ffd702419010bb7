; RUN: llc-22 -mtriple=armv7-linux-gnueabihf < %s
; A miscompile in 19, 22: The bit that an exact shift drops from a poison lane lands in the lane beside it.
; Tracker: none found
define <7 x i8> @f(<7 x i32> %x) {
  %half = lshr exact <7 x i32> %x, <i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %bytes = trunc <7 x i32> %half to <7 x i8>
  ret <7 x i8> %bytes
}
