; RUN: llc-22 -mtriple=x86_64 < %s
; A miscompile in 16, 19, 22: Sums of adjacent products become pmaddwd whatever order they come in.
; Tracker: none found
define <4 x i32> @f(<8 x i16> %x, <8 x i16> %y) {
  %wide.x = sext <8 x i16> %x to <8 x i32>
  %wide.y = sext <8 x i16> %y to <8 x i32>
  %products = mul <8 x i32> %wide.x, %wide.y
  %even = shufflevector <8 x i32> %products, <8 x i32> poison, <4 x i32> <i32 0, i32 3, i32 7, i32 4>
  %odd = shufflevector <8 x i32> %products, <8 x i32> poison, <4 x i32> <i32 1, i32 2, i32 6, i32 5>
  %sums = add <4 x i32> %even, %odd
  ret <4 x i32> %sums
}
