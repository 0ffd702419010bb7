; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: An fabs is dropped although nsz may flip its operand.
; Tracker: like https://github.com/llvm/llvm-project/pull/207623
define float @f(i1 %a0, float %a1) {
  %v0 = select nsz i1 %a0, float 0.000000e+00, float 5.000000e-01
  %v1 = call float @llvm.fabs.f32(float %v0)
  ret float %v1
}

declare float @llvm.fabs.f32(float)
