func.func @f() -> i8 {
  %c0 = arith.constant -128 : i8
  %c1 = arith.constant 7 : i8
  %v0 = arith.ceildivsi %c0, %c1 : i8
  return %v0 : i8
}
