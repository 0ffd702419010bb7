; RUN: llc-22 -mtriple=aarch64 < %s
; A miscompile in 16, 19, 22: copysign of a half goes through float, which quiets a signaling NaN.
; Tracker: like https://github.com/llvm/llvm-project/pull/106474
define half @f(half %x, half %sign) {
  %r = call half @llvm.copysign.f16(half %x, half %sign)
  ret half %r
}

declare half @llvm.copysign.f16(half, half)
