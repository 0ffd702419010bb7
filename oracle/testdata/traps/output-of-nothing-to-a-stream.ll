define void @f(ptr %stream) {
  %text = alloca i8
  store i8 0, ptr %text
  %written = call i32 @fputs(ptr %text, ptr %stream)
  ret void
}

declare i32 @fputs(ptr, ptr)
