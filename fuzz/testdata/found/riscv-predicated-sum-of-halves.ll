; RUN: llc-22 -mtriple=riscv64 -mattr=+v,+zfhmin,+zvfhmin < %s
; A crash in 22: A predicated sum of halves cannot be selected.
; Tracker: like https://github.com/llvm/llvm-project/pull/111000
define half @sum(<vscale x 1 x half> %lanes, <vscale x 1 x i1> %mask, i32 %length) {
  %total = call half @llvm.vp.reduce.fadd.nxv1f16(half 0.0, <vscale x 1 x half> %lanes, <vscale x 1 x i1> %mask, i32 %length)
  ret half %total
}
