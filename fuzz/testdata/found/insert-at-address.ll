; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: A lane number that does not fold is taken to differ from 0.
; Tracker: none found
@extern.b = external global i64

define i8 @f(<2 x i8> %a0, i8 %a1) {
  %v0 = insertelement <2 x i8> %a0, i8 %a1, i64 shl (i64 ptrtoint (ptr @extern.b to i64), i64 63)
  %v1 = extractelement <2 x i8> %v0, i64 0
  ret i8 %v1
}
