define half @f(half %a0, half %a1) {
  %v0 = call half @llvm.minimumnum.f16(half %a0, half %a1)
  ret half %v0
}

declare half @llvm.minimumnum.f16(half, half)
