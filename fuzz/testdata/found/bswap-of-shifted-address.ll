; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: A bswap of a shifted constant expression shifts the wrong way.
; Tracker: none found
@extern.a = external global i64

define i32 @f() {
  %v0 = call i32 @llvm.bswap.i32(i32 shl (i32 ptrtoint (ptr @extern.a to i32), i32 16))
  ret i32 %v0
}

declare i32 @llvm.bswap.i32(i32)
