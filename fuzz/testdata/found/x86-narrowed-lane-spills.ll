; RUN: llc-22 -mtriple=x86_64 < %s
; A miscompile in 22: A trunc nuw that is poison is put into a lane without a mask, and spoils the next lane.
; Tracker: none found
define <2 x i8> @f(i32 %a0, <2 x i8> %a1) {
  %v0 = trunc nuw i32 %a0 to i8
  %v1 = insertelement <2 x i8> %a1, i8 %v0, i64 0
  ret <2 x i8> %v1
}
