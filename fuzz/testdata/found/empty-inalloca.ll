; RUN: opt-16 -passes=instcombine < %s
; A crash in 16: An inalloca slot of size zero is replaced by a plain one.
; Tracker: none found
%struct_type = type { i32, i32 }

define void @f() {
  %v0 = alloca inalloca %struct_type, i32 0
  call void @test9_aux(ptr %v0)
  ret void
}

declare void @test9_aux(ptr inalloca(<{ %struct_type }>))
