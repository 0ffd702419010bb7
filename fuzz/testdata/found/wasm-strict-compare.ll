; RUN: llc-22 -mtriple=wasm64 < %s
; A hang in 16, 19, 22: A strict unordered compare is expanded to a select_cc again and again.
; Tracker: none found
define void @f(float %a0) {
  %v0 = call i1 @llvm.experimental.constrained.fcmps.f32(float %a0, float 1.280000e+02, metadata !"ult", metadata !"fpexcept.strict")
  ret void
}

declare i1 @llvm.experimental.constrained.fcmps.f32(float, float, metadata, metadata)
