; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 19, 22: A freeze moves above a call whose nofpclass makes poison.
; Tracker: https://github.com/llvm/llvm-project/pull/192016
define half @f(half %a0) {
  %v0 = call nofpclass(nan inf) half @llvm.sqrt.f16(half %a0)
  %v1 = freeze half %v0
  ret half %v1
}

declare half @llvm.sqrt.f16(half)
