; RUN: llc-22 -mtriple=x86_64 -mcpu=x86-64-v4 < %s
; A miscompile in 16, 19, 22: A select without nsz becomes vmaxps, which picks the other zero.
; Tracker: https://github.com/llvm/llvm-project/pull/185594
define <2 x float> @f(<2 x float> %a0, <2 x float> %a1) {
  %v0 = fcmp nnan uge <2 x float> %a1, %a0
  %v1 = select <2 x i1> %v0, <2 x float> %a1, <2 x float> %a0
  ret <2 x float> %v1
}
