; The part of the harness that is the same for all code under test. It needs no library.
; The type "iword" stands for an integer as wide as a pointer.
;
; Standard input holds scripts, one for each function: a word that gives its size, and then orders.
;   0, address, size     fill that memory with the bytes that follow, which are padded to whole words
;   1, thunk, function   call thunk(function, arena)
;   2, address, size     add that memory to the reply
;   3, number, a, b, c, d   make a system call
; Each script gets one reply: the signal that cut it short or 0, the address of the fault, a size, and that many bytes.

@fixpoint.next = internal global ptr null
@fixpoint.replied = internal global iword 0
@fixpoint.arena = global [4194304 x i8] zeroinitializer, align 4096
@fixpoint.script = internal global [4194304 x i8] zeroinitializer, align 8
@fixpoint.reply = internal global [4194304 x i8] zeroinitializer, align 8

define internal iword @fixpoint.word() {
  %at = load ptr, ptr @fixpoint.next
  %word = load iword, ptr %at
  %after = getelementptr iword, ptr %at, i32 1
  store ptr %after, ptr @fixpoint.next
  ret iword %word
}

define internal void @fixpoint.copy(ptr %to, ptr %from, iword %size) {
start:
  br label %words
words:
  %done = phi iword [ 0, %start ], [ %further, %word ]
  %further = add iword %done, WORD_BYTES
  %fits = icmp ule iword %further, %size
  br i1 %fits, label %word, label %bytes
word:
  %word.from = getelementptr i8, ptr %from, iword %done
  %word.to = getelementptr i8, ptr %to, iword %done
  %word.value = load iword, ptr %word.from, align 1
  store iword %word.value, ptr %word.to, align 1
  br label %words
bytes:
  %at = phi iword [ %done, %words ], [ %following, %byte ]
  %more = icmp ult iword %at, %size
  br i1 %more, label %byte, label %end
byte:
  %byte.from = getelementptr i8, ptr %from, iword %at
  %byte.to = getelementptr i8, ptr %to, iword %at
  %byte.value = load i8, ptr %byte.from
  store i8 %byte.value, ptr %byte.to
  %following = add iword %at, 1
  br label %bytes
end:
  ret void
}

; This reads or writes all of some memory, and ends the program when it cannot.
define internal void @fixpoint.transfer(iword %call, iword %file, ptr %memory, iword %size) {
start:
  %first = ptrtoint ptr %memory to iword
  %last = add iword %first, %size
  br label %test
test:
  %at = phi iword [ %first, %start ], [ %after, %move ]
  %left = sub iword %last, %at
  %complete = icmp eq iword %left, 0
  br i1 %complete, label %end, label %move
move:
  %moved = call iword @fixpoint.system(iword %call, iword %file, iword %at, iword %left, iword 0)
  %after = add iword %at, %moved
  %some = icmp sgt iword %moved, 0
  br i1 %some, label %test, label %exit
exit:
  %never = call iword @fixpoint.system(iword EXIT, iword 0, iword 0, iword 0, iword 0)
  unreachable
end:
  ret void
}

define internal void @fixpoint.answer(iword %signal, iword %fault) {
  %header = alloca [3 x iword]
  %second = getelementptr iword, ptr %header, i32 1
  %third = getelementptr iword, ptr %header, i32 2
  %size = load iword, ptr @fixpoint.replied
  store iword %signal, ptr %header
  store iword %fault, ptr %second
  store iword %size, ptr %third
  call void @fixpoint.transfer(iword WRITE, iword 1, ptr %header, iword HEADER_BYTES)
  call void @fixpoint.transfer(iword WRITE, iword 1, ptr @fixpoint.reply, iword %size)
  ret void
}

; A signal ends one script. The handler goes on with the next and never returns, which saves starting an emulator.
define void @fixpoint.trapped(i32 %signal, ptr %info) {
  %field = getelementptr { i32, i32, i32, iword }, ptr %info, i32 0, i32 3
  %fault = load iword, ptr %field
  %byte = trunc i32 %signal to i8
  %number = zext i8 %byte to iword
  call void @fixpoint.answer(iword %number, iword %fault)
  call void @fixpoint.main()
  unreachable
}

; Every function that nothing defines is bound to this one. It is not called as it expects, so it only causes a fault.
define void @fixpoint.missing() {
  store volatile i8 0, ptr inttoptr (iword MISSING to ptr)
  unreachable
}

; The kernel aligns the stack otherwise than a call does.
define void @fixpoint.start() "stackrealign" {
  call void @fixpoint.main()
  unreachable
}

define void @fixpoint.main() {
start:
  br label %script

script:
  call void @fixpoint.transfer(iword READ, iword 0, ptr @fixpoint.script, iword WORD_BYTES)
  %length = load iword, ptr @fixpoint.script
  call void @fixpoint.transfer(iword READ, iword 0, ptr @fixpoint.script, iword %length)
  %end = getelementptr i8, ptr @fixpoint.script, iword %length
  store ptr @fixpoint.script, ptr @fixpoint.next
  store iword 0, ptr @fixpoint.replied
  br label %next

next:
  %at = load ptr, ptr @fixpoint.next
  %ended = icmp eq ptr %at, %end
  br i1 %ended, label %answer, label %obey

obey:
  %verb = call iword @fixpoint.word()
  %first = call iword @fixpoint.word()
  %second = call iword @fixpoint.word()
  %address = inttoptr iword %first to ptr
  switch iword %verb, label %system [
    iword 0, label %fill
    iword 1, label %run
    iword 2, label %show
  ]

fill:
  %content = load ptr, ptr @fixpoint.next
  call void @fixpoint.copy(ptr %address, ptr %content, iword %second)
  %spare = sub iword 0, %second
  %whole = and iword %spare, -WORD_BYTES
  %padded = sub iword 0, %whole
  %after = getelementptr i8, ptr %content, iword %padded
  store ptr %after, ptr @fixpoint.next
  br label %next

run:
  %function = inttoptr iword %second to ptr
  call void %address(ptr %function, ptr @fixpoint.arena)
  br label %next

show:
  %replied = load iword, ptr @fixpoint.replied
  %room = getelementptr i8, ptr @fixpoint.reply, iword %replied
  call void @fixpoint.copy(ptr %room, ptr %address, iword %second)
  %longer = add iword %replied, %second
  store iword %longer, ptr @fixpoint.replied
  br label %next

system:
  %b = call iword @fixpoint.word()
  %c = call iword @fixpoint.word()
  %d = call iword @fixpoint.word()
  %status = call iword @fixpoint.system(iword %first, iword %second, iword %b, iword %c, iword %d)
  br label %next

answer:
  call void @fixpoint.answer(iword 0, iword 0)
  br label %script
}
