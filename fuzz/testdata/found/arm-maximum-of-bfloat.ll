define bfloat @f(bfloat %a0, bfloat %a1) {
  %v0 = call bfloat @llvm.maximum.bf16(bfloat %a0, bfloat %a1)
  ret bfloat %v0
}

declare bfloat @llvm.maximum.bf16(bfloat, bfloat)
