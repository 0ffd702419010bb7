; RUN: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O0 < %s
; A crash in 16, 19, 22: A signed quotient and remainder of the same bytes cannot be selected.
; Tracker: none found
define i8 @f(i8 %x, i8 %y) {
  %quotient = sdiv i8 %x, %y
  %remainder = srem i8 %x, %y
  %sum = add i8 %quotient, %remainder
  ret i8 %sum
}
