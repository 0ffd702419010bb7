; RUN: opt-22 -passes=early-cse < %s
; A miscompile in 16, 19, 22: Folding a bitcast between lane widths that do not divide gives wrong lanes, or the wrong type.
; Tracker: https://github.com/llvm/llvm-project/pull/179640
define <3 x i64> @f() {
  %v0 = bitcast <4 x i48> <i48 1, i48 1, i48 1, i48 1> to <3 x i64>
  ret <3 x i64> %v0
}
