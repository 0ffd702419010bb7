; RUN: opt-22 -passes=early-cse < %s
; A miscompile in 22: Two selects are merged although the compare of one has samesign.
; Tracker: none found
define i8 @f(i8 %a0, i8 %a1, ptr %a2) {
  %v0 = icmp samesign ne i8 %a0, %a1
  %v1 = select i1 %v0, i8 0, i8 %a0
  %v2 = icmp eq i8 %a0, %a1
  %v3 = select i1 %v2, i8 %a0, i8 0
  store i8 %v3, ptr %a2
  ret i8 %v1
}
