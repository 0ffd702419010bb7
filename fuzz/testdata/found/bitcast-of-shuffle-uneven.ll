; RUN: opt-22 -passes=vector-combine < %s
; A crash in 16, 19, 22: A bitcast between lane widths that do not divide is moved across a shuffle.
; Tracker: none found
define <3 x i32> @f(<4 x i24> %a0) {
  %v0 = shufflevector <4 x i24> %a0, <4 x i24> poison, <4 x i32> <i32 0, i32 poison, i32 2, i32 3>
  %v1 = bitcast <4 x i24> %v0 to <3 x i32>
  ret <3 x i32> %v1
}
