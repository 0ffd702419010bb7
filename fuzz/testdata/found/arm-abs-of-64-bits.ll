; RUN: llc-22 -mtriple=armv7 < %s
; A miscompile in 22: The absolute value of a positive difference of 64 bits comes out negated.
; Tracker: none found
define i32 @f(i32 %a0) {
  %v0 = call i32 @llvm.umax.i32(i32 %a0, i32 -512673778)
  %v1 = sub i32 %v0, -1554263884
  %v2 = zext i32 %v0 to i64
  %v3 = zext i32 %v1 to i64
  %v4 = sub i64 %v2, %v3
  %v5 = call i64 @llvm.abs.i64(i64 %v4, i1 false)
  %v6 = trunc i64 %v5 to i32
  ret i32 %v6
}

declare i64 @llvm.abs.i64(i64, i1)

declare i32 @llvm.umax.i32(i32, i32)
