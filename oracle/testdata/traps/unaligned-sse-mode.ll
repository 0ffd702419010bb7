; The feature promises a mode of the processor that is off here.
define <4 x float> @f(ptr %p, <4 x float> %x) "target-features"="+sse-unaligned-mem" {
  %y = load <4 x float>, ptr %p, align 4
  %sum = fadd <4 x float> %x, %y
  ret <4 x float> %sum
}
