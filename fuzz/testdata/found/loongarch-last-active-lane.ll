define i32 @f(<2 x i32> %a0, <2 x i1> %a1, i32 %a2) {
  %v0 = call i32 @llvm.experimental.vector.extract.last.active.v2i32(<2 x i32> %a0, <2 x i1> %a1, i32 %a2)
  ret i32 %v0
}

declare i32 @llvm.experimental.vector.extract.last.active.v2i32(<2 x i32>, <2 x i1>, i32)
