; RUN: llc-22 -mtriple=mipsel-linux-gnu < %s
; A hang in 16, 19, 22: A select between zero and a zero behind a bitcast is turned round for ever.
; Tracker: none found
define i4 @f(i4 %a0, i4 %a1) {
  %v0 = bitcast i4 0 to i4
  %v1 = icmp sgt i4 %a0, %a1
  %v2 = select i1 %v1, i4 0, i4 %v0
  ret i4 %v2
}
