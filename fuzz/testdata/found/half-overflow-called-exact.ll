; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: A cast to half that overflows is taken for exact.
; Tracker: none found
define float @f(i32 %a0) {
  %v0 = mul i32 %a0, -268435456
  %v1 = uitofp i32 %v0 to half
  %v2 = fpext half %v1 to float
  ret float %v2
}
