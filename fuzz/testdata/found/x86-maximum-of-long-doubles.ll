; RUN: llc-22 -mtriple=x86_64 < %s
; A crash in 16, 19, 22: The maximum of two long doubles leaves a comparison that cannot be selected.
; Tracker: https://github.com/llvm/llvm-project/pull/206097
define x86_fp80 @f(x86_fp80 %x, x86_fp80 %y) {
  %most = call x86_fp80 @llvm.maximum.f80(x86_fp80 %x, x86_fp80 %y)
  ret x86_fp80 %most
}

declare x86_fp80 @llvm.maximum.f80(x86_fp80, x86_fp80)
