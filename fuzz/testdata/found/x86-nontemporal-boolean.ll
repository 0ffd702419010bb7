; RUN: llc-22 -mtriple=x86_64 < %s
; A crash in 19, 22: Segmentation fault on the and of a nontemporal load of an i1.
; Tracker: not searched
define i1 @f(ptr %p, i1 %wanted) {
  %flag = load i1, ptr %p, !nontemporal !0
  %both = and i1 %wanted, %flag
  ret i1 %both
}

!0 = !{i32 1}
