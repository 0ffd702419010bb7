; Only another module knows how long the array is.
@table = external global [0 x i64]

define void @f(i8 %i) {
  %place = getelementptr [0 x i64], ptr @table, i64 0, i8 %i
  store i64 1, ptr %place
  ret void
}
