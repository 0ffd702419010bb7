; RUN: llc-22 -mtriple=ve < %s
; A hang in 19, 22: Type legalization replaces a reduction of two lanes with itself; or, xor and smax do the same as add.
; Tracker: none found
define i32 @f(<2 x i32> %a0) {
  %v0 = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %a0)
  ret i32 %v0
}

declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)
