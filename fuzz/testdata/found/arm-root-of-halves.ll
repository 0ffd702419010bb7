; RUN: llc-22 -mtriple=armv8.2a-linux-gnueabihf -mattr=+fullfp16 < %s
; A crash in 16, 19, 22: The square root of a vector of halves cannot be selected.
; Tracker: none found
define <4 x half> @f(<4 x half> %x) {
  %root = call <4 x half> @llvm.sqrt.v4f16(<4 x half> %x)
  ret <4 x half> %root
}

declare <4 x half> @llvm.sqrt.v4f16(<4 x half>)
