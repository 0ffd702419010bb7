; RUN: llc-22 -mtriple=m68k < %s
; A hang in 16, 19, 22: A zero_extend of two i1 lanes becomes an and, and back; XCore has the same loop.
; Tracker: none found
define <2 x i8> @f(<2 x i1> %a0) {
  %v0 = icmp ne <2 x i1> %a0, <i1 true, i1 true>
  %v1 = zext <2 x i1> %v0 to <2 x i8>
  ret <2 x i8> %v1
}
