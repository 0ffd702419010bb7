; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: Two stores are merged through a phi that has ninf.
; Tracker: none found
define void @f(double %a0, ptr %a1, i1 %a2, double %a3, ptr %a4) {
bb0:
  store double %a0, ptr %a1
  br i1 %a2, label %bb1, label %bb2

bb1:
  store double %a3, ptr %a1
  br label %bb2

bb2:
  %v0 = phi ninf double [ %a3, %bb1 ], [ %a0, %bb0 ]
  store double %v0, ptr %a4
  ret void
}
