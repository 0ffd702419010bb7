@extern.a = external global i64

define <2 x i1> @f() {
  %v0 = icmp slt <2 x i1> bitcast (i2 ptrtoint (ptr @extern.a to i2) to <2 x i1>), zeroinitializer
  ret <2 x i1> %v0
}
