define i64 @f(<4 x i64> %a0) {
  %v0 = call i64 @llvm.experimental.vector.extract.last.active.v4i64(<4 x i64> %a0, <4 x i1> zeroinitializer, i64 1)
  ret i64 %v0
}

declare i64 @llvm.experimental.vector.extract.last.active.v4i64(<4 x i64>, <4 x i1>, i64)
