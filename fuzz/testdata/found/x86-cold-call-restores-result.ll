; RUN: llc-22 -mtriple=x86_64 < %s
; A miscompile in 16, 19, 22: A coldcc function saves and restores the vector register that holds its result.
; Tracker: https://github.com/llvm/llvm-project/issues/72321
define <4 x i32> @f(<4 x i32> %x, <4 x i32> %y) {
  %second = call coldcc <4 x i32> @g(<4 x i32> %x, <4 x i32> %y)
  ret <4 x i32> %second
}

define coldcc <4 x i32> @g(<4 x i32> %x, <4 x i32> %y) noinline {
  ret <4 x i32> %y
}
