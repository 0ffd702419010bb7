; RUN: opt-19 -passes=instcombine < %s
; A hang in 19: Two shifts of a constant, by amounts that do not fold, never settle.
; Tracker: https://github.com/llvm/llvm-project/issues/118798
@extern.a = external global i64

define i64 @f() {
  %v0 = lshr i64 -1, sub (i64 9223372036854775807, i64 ptrtoint (ptr @extern.a to i64))
  %v1 = ashr i64 %v0, ptrtoint (ptr @extern.a to i64)
  ret i64 %v1
}
