; RUN: opt-16 -passes=instcombine < %s
; A crash in 16: Segmentation fault on reducing an extended constant expression.
; Tracker: none found
@extern.b = external global i64

define i8 @f() {
  %v0 = sext <128 x i1> bitcast (i128 ptrtoint (ptr @extern.b to i128) to <128 x i1>) to <128 x i8>
  %v1 = call i8 @llvm.vector.reduce.umin.v128i8(<128 x i8> %v0)
  ret i8 %v1
}

declare i8 @llvm.vector.reduce.umin.v128i8(<128 x i8>)
