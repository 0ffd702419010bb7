source_filename = "instructions"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, %inner }
%inner = type <{ i8, [2 x half] }>
%unknown = type opaque

declare i32 @printf(ptr, ...)

declare void @sink(%pair)

define i32 @arithmetic(i32 noundef %a, i129 %wide, <4 x float> %v, <vscale x 2 x i64> %s) {
entry:
  %sum = add nuw nsw i32 %a, -7
  %both = or disjoint i32 %sum, 8
  %big = mul i129 %wide, -340282366920938463463374607431768211455
  %low = trunc nuw i129 %big to i32
  %less = icmp samesign ult i32 %low, %both
  %most = call range(i32 0, 9) i32 @llvm.umax.i32(i32 %low, i32 3)
  %flag = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %most, i32 1)
  %first = extractvalue { i32, i1 } %flag, 0
  %f = fadd fast <4 x float> %v, <float 1.000000e+00, float 0x7FF4000000000000, float 0x36A0000000000000, float poison>
  %g = fneg nnan <4 x float> %f
  %h = shufflevector <4 x float> %g, <4 x float> poison, <2 x i32> <i32 3, i32 poison>
  %lane = extractelement <2 x float> %h, i64 0
  %half = fptrunc float %lane to half
  %near = fcmp ninf ole half %half, 0xH3C00
  %t = add <vscale x 2 x i64> %s, splat (i64 5)
  %pick = select i1 %near, i32 %first, i32 undef
  %"odd name\0A" = freeze i32 %pick
  switch i32 %"odd name\0A", label %done [
    i32 1, label %done
    i32 -1, label %0
  ]

0:
  br i1 %less, label %done, label %0

done:
  %out = phi i32 [ 0, %entry ], [ 0, %entry ], [ %sum, %0 ]
  ret i32 %out

dead:
  %self = add i32 %self, %later
  %later = xor i32 %self, 1
  br label %dead
}

define void @memory(ptr %p, ptr addrspace(3) %shared, i64 %n, ...) {
  %slot = alloca %pair, i64 %n, align 16
  %field = getelementptr inbounds nuw %pair, ptr %slot, i64 0, i32 1, i32 1, i64 %n
  %many = getelementptr i8, ptr %p, <2 x i64> <i64 1, i64 2>
  %x = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4, !range !0
  store atomic i32 %x, ptr addrspace(3) %shared release, align 4
  %old = atomicrmw volatile add ptr %p, i32 %x seq_cst, align 4
  %swap = cmpxchg weak ptr %p, i32 %old, i32 7 acq_rel monotonic, align 4, !note !1
  %won = extractvalue { i32, i1 } %swap, 1
  fence syncscope("singlethread") seq_cst
  %next = va_arg ptr %p, double
  %whole = insertvalue %pair zeroinitializer, i8 1, 1, 0
  call void @sink(%pair %whole) nounwind [ "deopt"(i32 %x, ptr null), "empty"() ]
  %1 = tail call i32 (ptr, ...) @printf(ptr nonnull align 2 %field, double %next, i1 zeroext %won)
  %2 = call i32 asm sideeffect "mov $1, $0", "=r,r"(i32 %1) #0
  call void %p(i32 %2)
  ret void
}

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)

declare i32 @llvm.umax.i32(i32, i32)

attributes #0 = { nounwind "key"="a value" }

!0 = !{i32 0, i32 9}
!1 = distinct !{!1}
