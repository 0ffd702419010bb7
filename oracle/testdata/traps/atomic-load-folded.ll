; At -O0 the load is folded into the compare, whose memory operand is then plain. On x86 that is still an acquire.
define i32 @f(ptr %p, i32 %x) {
  %v = load atomic i32, ptr %p acquire, align 4
  %c = icmp eq i32 %x, %v
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}
