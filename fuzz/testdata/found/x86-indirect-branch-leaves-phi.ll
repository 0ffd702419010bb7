; RUN: llc-22 -mtriple=x86_64 -mattr=+retpoline < %s
; A crash in 16, 19, 22: An indirect branch that can go nowhere becomes unreachable, but stays in a phi.
; Tracker: like https://github.com/llvm/llvm-project/issues/63042
define i8 @f(i1 %direct, ptr %to) {
entry:
  br i1 %direct, label %join, label %jump
jump:
  indirectbr ptr %to, [label %join]
join:
  %way = phi i8 [ 0, %entry ], [ 1, %jump ]
  ret i8 %way
}
