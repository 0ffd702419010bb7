; The flag has memset called with registers, which the harness's own does not expect.
define void @f(ptr %p, i8 %n) {
  %length = zext i8 %n to i32
  call void @llvm.memset.p0.i32(ptr %p, i8 7, i32 %length, i1 false)
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"NumRegisterParameters", i32 3}
