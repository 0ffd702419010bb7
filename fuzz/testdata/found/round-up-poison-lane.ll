; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: A select that rounds up is replaced by its arm, which has a poison lane.
; Tracker: none found
define <2 x i8> @f(<2 x i8> %a0, ptr %a1) {
  %v0 = and <2 x i8> %a0, <i8 3, i8 3>
  %v1 = icmp eq <2 x i8> %v0, zeroinitializer
  %v2 = add <2 x i8> %a0, <i8 3, i8 3>
  %v3 = and <2 x i8> %v2, <i8 -4, i8 poison>
  store <2 x i8> %v3, ptr %a1
  %v4 = select <2 x i1> %v1, <2 x i8> %a0, <2 x i8> %v3
  ret <2 x i8> %v4
}
