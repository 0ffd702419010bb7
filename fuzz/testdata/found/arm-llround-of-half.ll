; RUN: llc-22 -mtriple=armv8.2a-linux-gnueabihf -mattr=+fullfp16 < %s
; A crash in 16, 19, 22: Rounding a half to an integer with llround cannot be selected.
; Tracker: like https://github.com/llvm/llvm-project/pull/164235
define i32 @f(half %x) {
  %n = call i32 @llvm.llround.i32.f16(half %x)
  ret i32 %n
}

declare i32 @llvm.llround.i32.f16(half)
