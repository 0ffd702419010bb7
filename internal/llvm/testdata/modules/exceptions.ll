declare i32 @personality(...)

declare i8 @may_throw(i32)

define i8 @itanium(i32 %n) personality ptr @personality {
  %got = invoke i8 @may_throw(i32 %n)
          to label %fine unwind label %failed

fine:
  ret i8 %got

failed:
  %info = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %info
}

define void @funclets(i32 %n) personality ptr @personality {
  %1 = invoke i8 @may_throw(i32 %n)
          to label %done unwind label %dispatch

dispatch:
  %choice = catchswitch within none [label %handler] unwind label %clean

handler:
  %pad = catchpad within %choice [ptr null, i32 %n]
  %2 = call i8 @may_throw(i32 0) [ "funclet"(token %pad) ]
  catchret from %pad to label %done

clean:
  %tidy = cleanuppad within none []
  cleanupret from %tidy unwind to caller

done:
  ret void
}
