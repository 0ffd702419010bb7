; RUN: llc-22 -mtriple=lanai < %s
; A hang in 16, 19, 22: A select of 0 and -1 becomes a sign extension, then a sum, then the select again.
; Tracker: none found
define i1 @f(i1 %a0) {
  %v0 = select i1 %a0, i1 false, i1 true
  ret i1 %v0
}
