; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: A select becomes an and, and lets in poison that a shuffle brings from another lane.
; Tracker: none found
define <2 x i1> @f(<2 x i1> %a0, <2 x i1> %a1) {
  %v0 = and <2 x i1> %a0, %a1
  %v1 = shufflevector <2 x i1> %v0, <2 x i1> %a1, <2 x i32> <i32 1, i32 2>
  %v2 = select <2 x i1> %v0, <2 x i1> zeroinitializer, <2 x i1> %v1
  ret <2 x i1> %v2
}
