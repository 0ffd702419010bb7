module asm(target_features: "+sse2", target_cpu: "x86-64")
    "nop"
    "ret"

@data = global [2 x b8] [b8 1, b8 poison]
@limits = global { half, float, double } { half +inf, float -qnan, double f0x7FF0000000000001 }
@third = global x86_fp80 f0x3FFDAAAAAAAAAAAAAAAB

define b32 @bytes(b32 %word, ptr %p, <2 x b8> %pair) prefalign(16) {
  %low = bitextract i8, b32 %word, i32 0
  %next = add i8 %low, 1
  %new = bitinsert b32 %word, i8 %next, i32 8
  %both = bitcast <2 x b8> %pair to i16
  %one = extractelement <2 x b8> %pair, i64 0
  store b8 %one, ptr %p
  store b16 7, ptr %p
  %fixed = freeze b32 %new
  ret b32 %fixed
}

define <2 x float> @lanes(ptr %p, <2 x i32> %v) denormal_fpenv(preservesign|ieee, float: dynamic) {
  %old = atomicrmw elementwise add ptr %p, <2 x i32> %v monotonic, align 8
  %now = load atomic elementwise <2 x i32>, ptr %p monotonic, align 8
  store atomic elementwise <2 x i32> %old, ptr %p monotonic, align 8
  %f = uitofp nneg nsz <2 x i32> %now to <2 x float>
  %far = addrspacecast nonnull ptr %p to ptr addrspace(1)
  %sum = fadd <2 x float> %f, splat (float 1.000000e-01)
  ret <2 x float> %sum
}
