define half @f(half %a0) {
  %v0 = call nofpclass(nan inf) half @llvm.sqrt.f16(half %a0)
  %v1 = freeze half %v0
  ret half %v1
}

declare half @llvm.sqrt.f16(half)
