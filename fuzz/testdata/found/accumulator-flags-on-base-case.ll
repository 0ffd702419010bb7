; RUN: opt-22 -passes=tailcallelim < %s
; A miscompile in 16, 19, 22: The flags of an accumulating fadd come to apply to a result that no sum touched.
; Tracker: like https://github.com/llvm/llvm-project/pull/200624
define float @f10842.2(i32 %a0, float %a1, float %a2) {
bb0:
  br i1 false, label %bb1, label %bb2

bb1:
  %v0 = call float @f10842.2(i32 %a0, float %a1, float %a2)
  %v1 = fadd reassoc ninf nsz float %v0, 0.000000e+00
  ret float %v1

bb2:
  ret float %a1
}
