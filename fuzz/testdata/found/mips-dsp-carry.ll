; RUN: llc-22 -mtriple=mipsel -mcpu=mips32r2 -mattr=+dsp < %s
; A miscompile in 16, 19, 22: A sum of 128 bits takes the flag for signed overflow as its carry.
; Tracker: none found
define i128 @f(i128 %a0, i128 %a1) {
  %v0 = add i128 %a0, %a1
  ret i128 %v0
}
