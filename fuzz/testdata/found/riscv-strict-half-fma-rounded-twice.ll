; RUN: llc-22 -mtriple=riscv64 -mattr=+v,+zfhmin,+zvfhmin < %s
; A miscompile in 19, 22: A strict fma of halves is computed as float, and is rounded twice.
; Tracker: like https://github.com/llvm/llvm-project/issues/98389
define <vscale x 1 x half> @nudge(<vscale x 1 x half> %tiny) strictfp {
  %near.tie = call <vscale x 1 x half> @llvm.experimental.constrained.fma.nxv1f16(<vscale x 1 x half> splat (half 0xH407F), <vscale x 1 x half> splat (half 3.0), <vscale x 1 x half> %tiny, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret <vscale x 1 x half> %near.tie
}
