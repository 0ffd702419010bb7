define i32 @f(<2 x i32> %a0) {
  %v0 = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %a0)
  ret i32 %v0
}

declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)
