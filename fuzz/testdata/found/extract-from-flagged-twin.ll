; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 19, 22: A lane is taken from the same sum with nnan.
; Tracker: https://github.com/llvm/llvm-project/issues/199782
; The first lane of the plain sum is taken from the one with nnan, which is poison for a NaN.
define float @f(<2 x float> %a, <2 x float> %b, ptr %out) {
  %splat = shufflevector <2 x float> %a, <2 x float> poison, <2 x i32> zeroinitializer
  %flagged = fadd nnan <2 x float> %splat, %b
  %plain = fadd <2 x float> %a, %b
  %first = extractelement <2 x float> %plain, i32 0
  store <2 x float> %flagged, ptr %out
  ret float %first
}
