define bfloat @f(<2 x bfloat> %a0) {
  %v0 = call nnan bfloat @llvm.vector.reduce.fmin.v2bf16(<2 x bfloat> %a0)
  ret bfloat %v0
}

declare bfloat @llvm.vector.reduce.fmin.v2bf16(<2 x bfloat>)
