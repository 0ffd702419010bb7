; RUN: opt-22 -mtriple=aarch64_be -passes=vector-combine < %s
; A miscompile in 22: A load of eight i1 lanes is narrowed to five, which moves them on a big-endian machine.
; Tracker: like https://github.com/llvm/llvm-project/issues/185099
define <2 x i1> @f(ptr %a0) {
  %v0 = load <8 x i1>, ptr %a0
  %v1 = shufflevector <8 x i1> %v0, <8 x i1> poison, <2 x i32> <i32 0, i32 4>
  ret <2 x i1> %v1
}
