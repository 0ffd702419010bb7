define half @f(half %x, half %sign) {
  %r = call half @llvm.copysign.f16(half %x, half %sign)
  ret half %r
}

declare half @llvm.copysign.f16(half, half)
