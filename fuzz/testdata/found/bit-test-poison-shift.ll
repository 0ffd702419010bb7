; RUN: opt-22 -passes=instcombine < %s
; A miscompile in 16, 19, 22: Merging two bit tests exposes a poison lane of the shift that was not selected.
; Tracker: like https://github.com/llvm/llvm-project/issues/47012
define <2 x i8> @f(<2 x i8> %a0, <2 x i8> %a1) {
  %v0 = and <2 x i8> %a0, %a1
  %v1 = icmp eq <2 x i8> %v0, zeroinitializer
  %v2 = lshr <2 x i8> %a0, <i8 poison, i8 1>
  %v3 = and <2 x i8> %v2, <i8 1, i8 1>
  %v4 = select <2 x i1> %v1, <2 x i8> %v3, <2 x i8> <i8 1, i8 1>
  ret <2 x i8> %v4
}
