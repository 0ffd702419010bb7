@extern.a = external global i64

define i32 @f() {
  %v0 = call i32 @llvm.bswap.i32(i32 shl (i32 ptrtoint (ptr @extern.a to i32), i32 16))
  ret i32 %v0
}

declare i32 @llvm.bswap.i32(i32)
