; The program around the code under test. It follows orders from standard input, each of three words:
;   0, address, size    fill that memory with the bytes that follow
;   1, thunk, function  call thunk(function, arena)
;   2, address, size    write that memory to standard output
;   3, 0, 0             flush, so that a later trap loses nothing

@fixpoint.arena = global [4194304 x i8] zeroinitializer, align 4096
@stdin = external global ptr
@stdout = external global ptr

declare i64 @fread(ptr, i64, i64, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i32 @fflush(ptr)
declare void @_exit(i32)
declare ptr @signal(i32, ptr)

; Every function that no library has is bound to this one.
define void @fixpoint.missing() {
  call void @_exit(i32 77)
  unreachable
}

; A signal becomes an exit status, which tells it from the death of an emulator.
define void @fixpoint.trapped(i32 %signal) {
  %status = add i32 %signal, 100
  call void @_exit(i32 %status)
  unreachable
}

define i32 @main() {
start:
  %order = alloca [3 x i64]
  %second = getelementptr i64, ptr %order, i64 1
  %third = getelementptr i64, ptr %order, i64 2
  %illegal = call ptr @signal(i32 4, ptr @fixpoint.trapped)
  %trap = call ptr @signal(i32 5, ptr @fixpoint.trapped)
  %bus = call ptr @signal(i32 7, ptr @fixpoint.trapped)
  %arithmetic = call ptr @signal(i32 8, ptr @fixpoint.trapped)
  %segmentation = call ptr @signal(i32 11, ptr @fixpoint.trapped)
  %in = load ptr, ptr @stdin
  %out = load ptr, ptr @stdout
  br label %next

next:
  %got = call i64 @fread(ptr %order, i64 24, i64 1, ptr %in)
  %ended = icmp eq i64 %got, 0
  br i1 %ended, label %done, label %obey

obey:
  %verb = load i64, ptr %order
  %address = load ptr, ptr %second
  %size = load i64, ptr %third
  switch i64 %verb, label %flush [
    i64 0, label %fill
    i64 1, label %run
    i64 2, label %show
  ]

fill:
  %filled = call i64 @fread(ptr %address, i64 1, i64 %size, ptr %in)
  br label %next

run:
  %function = load ptr, ptr %third
  call void %address(ptr %function, ptr @fixpoint.arena)
  br label %next

show:
  %shown = call i64 @fwrite(ptr %address, i64 1, i64 %size, ptr %out)
  br label %next

flush:
  %flushed = call i32 @fflush(ptr %out)
  br label %next

done:
  ret i32 0
}
