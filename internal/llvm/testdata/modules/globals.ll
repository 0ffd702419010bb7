target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

$group = comdat any
$shared = comdat any
module asm ".text"

@0 = private unnamed_addr constant [4 x i8] c"a\22\5C\00", align 1
@"gr\C3\B6\C3\9Fe" = dso_local thread_local(initialexec) global x86_fp80 0xK3FFF8000000000000000, section ".data.x", comdat($group), align 16
@outside = extern_weak addrspace(1) global i8
@table = constant { ptr, i64, [2 x ptr] } { ptr @jump, i64 sub (i64 ptrtoint (ptr @0 to i64), i64 ptrtoint (ptr @table to i64)), [2 x ptr] [ptr blockaddress(@jump, %2), ptr blockaddress(@jump, %right)] }
@vtable = global ptr getelementptr inbounds inrange(-8, 8) ({ ptr, i64, [2 x ptr] }, ptr @table, i32 0, i32 1)
@near = global ptr dso_local_equivalent @jump
@other = hidden alias i8, getelementptr (i8, ptr @0, i64 1)
@again = alias void (ptr), ptr @jump
@chosen = ifunc void (), ptr @shared

define linkonce_odr ptr @shared() unnamed_addr nounwind comdat align 16 prefix i32 7 {
  ret ptr null
}

define fastcc void @jump(ptr %0) #0 {
  indirectbr ptr %0, [label %2, label %right]

2:
  callbr void asm "", "r,!i"(ptr %0) to label %right [label %2]

right:
  ret void
}

attributes #0 = { cold alignstack=16 memory(argmem: readwrite) "frame-pointer"="all" }

!named = !{!0}
!0 = !{ptr @table, !"text"}
