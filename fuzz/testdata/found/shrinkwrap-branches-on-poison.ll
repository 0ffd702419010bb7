; RUN: opt-22 -O2 < %s
; A miscompile in 16, 19, 22: An unused powf is guarded by a branch on an argument that nnan made poison.
; Tracker: none found
define void @f(float %a0) {
  %v0 = call nnan afn float @powf(float 1.000000e+01, float %a0)
  ret void
}

declare float @powf(float, float)
