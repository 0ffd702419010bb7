; RUN: llc-22 -mtriple=x86_64 < %s
; A miscompile in 22: Two shifts of 16 bits are joined in a shld whose amount is masked, though a select allows it to be 16.
; Tracker: none found
define i16 @f(i16 %n, i16 %x) {
  %rest = sub i16 16, %n
  %low = lshr i16 %x, %rest
  %negative = icmp slt i16 %x, 0
  %ones = shl i16 -1, %n
  %high = select i1 %negative, i16 %ones, i16 0
  %sum = add i16 %low, %high
  ret i16 %sum
}
