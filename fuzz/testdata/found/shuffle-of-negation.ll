; RUN: opt-19 -passes=instcombine < %s
; A miscompile in 16, 19: A shuffle of a negation and a difference loses the sign.
; Tracker: none found
@extern.a = external global i64

define <3 x i79> @f(<3 x i79> %a0) {
  %v0 = sub <3 x i79> zeroinitializer, %a0
  %v1 = sub <3 x i79> %a0, <i79 mul (i79 ptrtoint (ptr @extern.a to i79), i79 -302231454903657293676544), i79 mul (i79 ptrtoint (ptr @extern.a to i79), i79 -302231454903657293676544), i79 mul (i79 ptrtoint (ptr @extern.a to i79), i79 -302231454903657293676544)>
  %v2 = shufflevector <3 x i79> %v0, <3 x i79> %v1, <3 x i32> <i32 0, i32 4, i32 2>
  ret <3 x i79> %v2
}
