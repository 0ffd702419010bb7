; RUN: llc-22 -mtriple=x86_64 -mcpu=x86-64-v4 < %s
; A miscompile in 19, 22: A division moves above the select that guards its divisor, which is not zero only by nuw, and traps.
; Tracker: none found
define <4 x i32> @share(<4 x i32> %total, <4 x i32> %others, <4 x i1> %shared) {
  %people = add nuw <4 x i32> %others, <i32 1, i32 1, i32 1, i32 1>
  %parts = select <4 x i1> %shared, <4 x i32> %people, <4 x i32> <i32 1, i32 1, i32 1, i32 1>
  %each = udiv <4 x i32> %total, %parts
  ret <4 x i32> %each
}
