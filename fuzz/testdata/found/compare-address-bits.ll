; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 19, 22: x < 0 on i1 lanes of a constant expression folds to not x.
; Tracker: none found
@extern.a = external global i64

define <2 x i1> @f() {
  %v0 = icmp slt <2 x i1> bitcast (i2 ptrtoint (ptr @extern.a to i2) to <2 x i1>), zeroinitializer
  ret <2 x i1> %v0
}
