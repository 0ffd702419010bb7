; RUN: llc-22 -mtriple=powerpc64le -mcpu=pwr9 < %s
; A miscompile in 16, 19, 22: Two bytes are extended as if they were halfwords, so they convert to floats as unsigned.
; Tracker: none found
define <2 x float> @f(<2 x i8> %x) {
  %y = sitofp <2 x i8> %x to <2 x float>
  ret <2 x float> %y
}
