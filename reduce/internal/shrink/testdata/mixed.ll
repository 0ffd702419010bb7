; One of most things that an edit can trip over.
source_filename = "mixed.c"
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%pair = type { i32, ptr }

$helper = comdat any

@counter = internal global i32 7, align 4
@table = constant [2 x ptr] [ptr blockaddress(@dispatch, %left), ptr blockaddress(@dispatch, %right)]
@entry = global %pair { i32 1, ptr @counter }
@other = alias i32, ptr @counter

declare i32 @may_throw(i32 noundef, ptr)
declare i32 @personality(...)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1 immarg)

define linkonce_odr noundef i32 @helper(i32 noundef %x, i32 %unused, ptr nonnull %p) comdat {
  %old = atomicrmw add ptr %p, i32 %x seq_cst
  %seen = load atomic i32, ptr %p acquire, align 4
  %sum = add nsw nuw i32 %old, %seen
  %wide = sext i32 %sum to i64
  %both = call { i64, i1 } @llvm.sadd.with.overflow.i64(i64 %wide, i64 9223372036854775807)
  %flag = extractvalue { i64, i1 } %both, 1
  %r = select i1 %flag, i32 %sum, i32 ptrtoint (ptr @counter to i32)
  ret i32 %r
}

define i32 @guarded(i32 %n, ptr %p) nounwind "target-features"="+avx,+bmi" personality ptr @personality {
entry:
  %slot = alloca %pair, align 8
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 16, i1 false)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ], [ 5, %stray ]
  %got = invoke i32 @may_throw(i32 noundef %i, ptr %slot) to label %choose unwind label %caught

choose:
  switch i32 %got, label %latch [
    i32 1, label %one
    i32 2, label %one
    i32 9, label %done
  ]

one:
  %k = phi i32 [ %got, %choose ], [ %got, %choose ]
  %field = getelementptr inbounds %pair, ptr %slot, i64 0, i32 1
  %q = load ptr, ptr %field, align 8, !nonnull !0
  %h = tail call i32 @helper(i32 noundef %k, i32 3, ptr %q)
  store volatile i32 %h, ptr @other
  br label %latch

latch:
  %step = phi i32 [ 1, %choose ], [ %h, %one ]
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !prof !1

stray:
  %self = add i32 %self, 1
  br label %loop

caught:
  %info = landingpad { ptr, i32 } cleanup
  store i32 %i, ptr %p
  resume { ptr, i32 } %info

done:
  ret i32 %got
}

define <4 x i16> @dispatch(ptr %to, <4 x i32> %v, <4 x float> %f) {
  %mixed = shufflevector <4 x i32> %v, <4 x i32> <i32 1, i32 2, i32 3, i32 poison>, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  indirectbr ptr %to, [label %left, label %right]

left:
  %lane = extractelement <4 x i32> %mixed, i64 2
  %put = insertelement <4 x i32> %v, i32 %lane, i32 0
  %most = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %put, <4 x i32> <i32 31, i32 31, i32 31, i32 31>)
  %short = trunc <4 x i32> %most to <4 x i16>
  ret <4 x i16> %short

right:
  %twice = fmul fast <4 x float> %f, <float 2.0, float 2.0, float 2.0, float 2.0>
  %whole = fptosi <4 x float> %twice to <4 x i16>
  ret <4 x i16> %whole
}

declare { i64, i1 } @llvm.sadd.with.overflow.i64(i64, i64)
declare <4 x i32> @llvm.smax.v4i32(<4 x i32>, <4 x i32>)

!llvm.ident = !{!2}

!0 = !{}
!1 = !{!"branch_weights", i32 9, i32 1}
!2 = !{!"some compiler"}
