; RUN: llc-22 -mtriple=x86_64 < %s
; A crash in 19, 22: Segmentation fault on the and of a nontemporal load of a byte.
; Tracker: like https://github.com/CHIP-SPV/chipStar/issues/1551
define i8 @f(ptr %p) {
  %flag = load i8, ptr %p, !nontemporal !0
  %low = and i8 %flag, 1
  ret i8 %low
}

!0 = !{i32 1}
