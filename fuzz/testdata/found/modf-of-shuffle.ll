; RUN: opt-22 -passes=instcombine < %s
; A crash in 22: Moving a modf in front of a shuffle makes a vector of structs.
; Tracker: https://github.com/llvm/llvm-project/pull/176556
define { <3 x double>, <3 x double> } @f(<3 x double> %x, <3 x double> %y) {
  %mixed = shufflevector <3 x double> %x, <3 x double> %y, <3 x i32> <i32 1, i32 2, i32 1>
  %parts = call { <3 x double>, <3 x double> } @llvm.modf.v3f64(<3 x double> %mixed)
  ret { <3 x double>, <3 x double> } %parts
}
