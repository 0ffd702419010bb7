; An alignment of 0 means that of the lanes, which LLVM 22 spells out as it reads.
define <2 x i32> @f(<2 x ptr> %p, <2 x i1> %on) {
  %v = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %p, i32 0, <2 x i1> %on, <2 x i32> zeroinitializer)
  ret <2 x i32> %v
}

declare <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x i32>)
