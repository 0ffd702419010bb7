@extern.b = external global i64

define <4 x i32> @f() {
  %v0 = sub <4 x i32> bitcast (i128 ptrtoint (ptr @extern.b to i128) to <4 x i32>), bitcast (i128 ptrtoint (ptr @extern.b to i128) to <4 x i32>)
  ret <4 x i32> %v0
}
