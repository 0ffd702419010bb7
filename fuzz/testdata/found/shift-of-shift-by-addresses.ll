@extern.a = external global i64

define i64 @f() {
  %v0 = lshr i64 -1, sub (i64 9223372036854775807, i64 ptrtoint (ptr @extern.a to i64))
  %v1 = ashr i64 %v0, ptrtoint (ptr @extern.a to i64)
  ret i64 %v1
}
