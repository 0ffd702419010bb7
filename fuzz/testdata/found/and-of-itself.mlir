module {
  %c0 = arith.constant 1 : i16
  %v0 = arith.andi %v0, %c0 : i16
}
