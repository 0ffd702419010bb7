; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: The product of an odd number of lanes that are -1 becomes 1.
; Tracker: https://github.com/llvm/llvm-project/pull/199401
define i8 @f(<3 x i1> %a0) {
  %v0 = sext <3 x i1> %a0 to <3 x i8>
  %v1 = call i8 @llvm.vector.reduce.mul.v3i8(<3 x i8> %v0)
  ret i8 %v1
}

declare i8 @llvm.vector.reduce.mul.v3i8(<3 x i8>)
