; RUN: opt-16 -passes=instcombine < %s
; A hang in 16: Nested selects on equalities of one value never settle under a trunc.
; Tracker: like https://github.com/llvm/llvm-project/issues/61361
define i2 @f(i8 %a0, i8 %a1) {
  %v0 = icmp eq i8 %a0, 1
  %v1 = icmp eq i8 %a0, 5
  %v2 = select i1 %v1, i8 %a0, i8 %a1
  %v3 = select i1 %v0, i8 %v2, i8 %a0
  %v4 = trunc i8 %v3 to i2
  ret i2 %v4
}
