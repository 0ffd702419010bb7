; RUN: llc-22 -mtriple=s390x -mcpu=z13 < %s
; A miscompile in 16, 19, 22: Only one lane is read of a mask that is passed on the stack.
; Tracker: none found
define <2 x float> @f(<16 x float> %0, <16 x float> %1, <2 x i1> %2, <2 x float> %3, <2 x float> %4) {
  %6 = select <2 x i1> %2, <2 x float> %4, <2 x float> %3
  ret <2 x float> %6
}
