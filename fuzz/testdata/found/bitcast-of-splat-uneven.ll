define <3 x i64> @f() {
  %v0 = bitcast <4 x i48> <i48 1, i48 1, i48 1, i48 1> to <3 x i64>
  ret <3 x i64> %v0
}
