; RUN: llc-22 -mtriple=armv8.2a-linux-gnueabihf -mattr=+bf16 < %s
; A hang in 19, 22: A select_cc of bfloat is expanded to a select, and back.
; Tracker: none found
define bfloat @f(bfloat %a0, bfloat %a1) {
  %v0 = call bfloat @llvm.maximum.bf16(bfloat %a0, bfloat %a1)
  ret bfloat %v0
}

declare bfloat @llvm.maximum.bf16(bfloat, bfloat)
