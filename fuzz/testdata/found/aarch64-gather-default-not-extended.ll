; RUN: llc-22 -mtriple=aarch64 -mattr=+sve < %s
; A miscompile in 16, 19, 22: A sign extension is folded into a gather, but the lanes that are masked off are not extended.
; Tracker: none found
define <vscale x 2 x i64> @fetch(<vscale x 2 x i16> %default, <vscale x 2 x i1> %wanted, <vscale x 2 x ptr> %places) {
  %got = call <vscale x 2 x i16> @llvm.masked.gather.nxv2i16.nxv2p0(<vscale x 2 x ptr> %places, i32 1, <vscale x 2 x i1> %wanted, <vscale x 2 x i16> %default)
  %wide = sext <vscale x 2 x i16> %got to <vscale x 2 x i64>
  ret <vscale x 2 x i64> %wide
}

declare <vscale x 2 x i16> @llvm.masked.gather.nxv2i16.nxv2p0(<vscale x 2 x ptr>, i32, <vscale x 2 x i1>, <vscale x 2 x i16>)
