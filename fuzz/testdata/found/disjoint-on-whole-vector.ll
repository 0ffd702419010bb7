; RUN: opt-22 -passes=vector-combine < %s
; A miscompile in 22: or disjoint moves across a bitcast, so one lane poisons all.
; Tracker: https://github.com/llvm/llvm-project/issues/199783
define <4 x i8> @f(i32 %a0) {
  %v0 = bitcast i32 %a0 to <4 x i8>
  %v1 = or disjoint <4 x i8> %v0, splat (i8 1)
  ret <4 x i8> %v1
}
