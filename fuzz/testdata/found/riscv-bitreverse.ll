define i64 @f(i64 %a0) {
  %v0 = call i64 @llvm.bitreverse.i64(i64 %a0)
  ret i64 %v0
}

declare i64 @llvm.bitreverse.i64(i64)
