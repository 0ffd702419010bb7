; RUN: llc-22 -mtriple=thumb-none-eabi -mcpu=cortex-x1 < %s
; A hang in 22: The expansion of a copy from a single to a double register never ends.
; Tracker: like https://github.com/llvm/llvm-project/issues/159611
define half @f(half %a0, half %a1) {
  %v0 = call half @llvm.minimumnum.f16(half %a0, half %a1)
  ret half %v0
}

declare half @llvm.minimumnum.f16(half, half)
