; RUN: opt-16 -passes=instcombine < %s
; A miscompile in 16: Negating a select exposes a poison lane of the arm not taken.
; Tracker: https://github.com/llvm/llvm-project/pull/89698
define <2 x i8> @f(<2 x i1> %a0, <2 x i8> %a1) {
  %v0 = sub <2 x i8> <i8 0, i8 poison>, %a1
  %v1 = select <2 x i1> %a0, <2 x i8> %v0, <2 x i8> %a1
  %v2 = sub <2 x i8> zeroinitializer, %v1
  ret <2 x i8> %v2
}
