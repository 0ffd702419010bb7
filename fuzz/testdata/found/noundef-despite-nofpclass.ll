; RUN: opt-22 -passes=function-attrs < %s
; A miscompile in 19, 22: A result gets noundef although nofpclass makes it poison.
; Tracker: https://github.com/llvm/llvm-project/pull/191822
define nofpclass(nan inf) double @f() {
  %v0 = bitcast i64 -3 to double
  ret double %v0
}
