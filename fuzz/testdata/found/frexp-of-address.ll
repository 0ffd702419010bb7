; RUN: opt-22 -passes=early-cse < %s
; A crash in 19, 22: Segmentation fault on folding the frexp of a vector constant expression.
; Tracker: none found
@g = external global i64

define { <2 x float>, <2 x i32> } @f() {
  %parts = call { <2 x float>, <2 x i32> } @llvm.frexp.v2f32.v2i32(<2 x float> bitcast (i64 ptrtoint (ptr @g to i64) to <2 x float>))
  ret { <2 x float>, <2 x i32> } %parts
}

declare { <2 x float>, <2 x i32> } @llvm.frexp.v2f32.v2i32(<2 x float>)
