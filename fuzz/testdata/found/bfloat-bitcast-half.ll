; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: A cast to bfloat and its bitcast to half become one cast.
; Tracker: https://github.com/llvm/llvm-project/pull/77046
define half @f(float %a0) {
  %v0 = fptrunc float %a0 to bfloat
  %v1 = bitcast bfloat %v0 to half
  ret half %v1
}
