dialect "future" version(3)

@price = global decimal64 12.5
@where = global ptr reloc(ptr @price, i32 4)

declare decimal64 @rate(decimal64, posit<16, 2>)

define i32 @flags(i32 %x, ptr %p) {
  %a = add saturating nsw i32 %x, 1
  %b = mul nsw wrapping i32 %a, %x
  %c = icmp branchless slt i32 %b, 0
  %d = load i32, ptr %p, align 4, cache(streaming)
  %e = select lazy i1 %c, i32 %d, i32 arbitrary
  ret i32 %e
}

define i64 @instructions(i32 %x, ptr %p) {
entry:
  %r = rotate left i32 %x, 3
  %s = shuffleadd i32 %r, %x
  %w = widen i32 %s to i64
  prefetchline ptr %p
  %same = samebits i64 %w, 0
  spawn i1 %same, label %child, label %done

child:
  abandon

done:
  ret i64 %w
}

define decimal64 @types(decimal64 %x, posit<16, 2> %y) {
  %r = call decimal64 @rate(decimal64 %x, posit<16, 2> %y)
  %s = fadd decimal64 %r, 1.5
  ret decimal64 %s
}
