; RUN: opt-22 -passes=instcombine < %s
; A crash in 16, 19, 22: The difference of two vector constant expressions folds to a value of the wrong type.
; Tracker: none found
@extern.b = external global i64

define <4 x i32> @f() {
  %v0 = sub <4 x i32> bitcast (i128 ptrtoint (ptr @extern.b to i128) to <4 x i32>), bitcast (i128 ptrtoint (ptr @extern.b to i128) to <4 x i32>)
  ret <4 x i32> %v0
}
