func.func @f(%a0: index) -> index {
  %v0 = arith.index_castui %a0 : index to i8
  %v1 = arith.index_castui %v0 : i8 to index
  return %v1 : index
}
