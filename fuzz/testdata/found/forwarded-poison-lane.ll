; RUN: opt-22 -passes=gvn < %s
; A miscompile in 16, 19, 22: A stored vector is forwarded as one integer, so a poison lane spreads.
; Tracker: https://github.com/llvm/llvm-project/issues/209935
define <2 x i8> @f(<2 x i16> %a0, ptr %a1) {
  store <2 x i16> %a0, ptr %a1
  %v0 = load <2 x i8>, ptr %a1
  ret <2 x i8> %v0
}
