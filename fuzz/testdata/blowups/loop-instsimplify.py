# Command: opt -O3 -mtriple=x86_64
# Ten seconds: 2,500 instructions
# Exponent in LLVM 16, 19 and 22: does not compile it, quick, 2.8
# Tracker: none found
# Prints the program at size N, which is the number of copies in nested loops.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr %in, ptr %out, i64 %n, i16 %a0, i64 %a1, i64 %a2) {{
entry:
''')
for i in range(n):
    parts.append(f'''\
  br label %loop.{i}
loop.{i}:
  %i.{i} = phi i64 [ 0, %on.{i-1} ], [ %j.{i}, %latch.{i} ]
  %p2.{i} = getelementptr i64, ptr %in, i64 {i+2097152}
  %x2.{i} = load i64, ptr %p2.{i}
  %t0.{i} = icmp eq i16 %t15.{i-1}, {i-1}
  %t1.{i} = select i1 %t0.{i}, i16 %t15.{i-1}, i16 {i}
  %t2.{i} = add nuw i16 %t15.{i-1}, %t1.{i}
  %t3.{i} = icmp ult i64 0, %a1
  %t4.{i} = trunc i64 0 to i16
  %t5.{i} = select i1 %t3.{i}, i16 %t4.{i}, i16 {i-1}
  %t6.{i} = add i16 %t5.{i}, %t2.{i}
  %t7.{i} = sub nuw i16 0, %t6.{i}
  %t8.{i} = sub nuw i64 %x2.{i}, %a1
  %t9.{i} = icmp eq i64 %t8.{i}, %a1
  %t10.{i} = select i1 %t9.{i}, i64 0, i64 %t8.{i}
  %t11.{i} = trunc nsw i64 %t10.{i} to i16
  %t12.{i} = icmp eq i16 %t11.{i}, %t15.{i-1}
  %t13.{i} = call i16 @llvm.uadd.sat.i16(i16 %t11.{i}, i16 %t5.{i})
  %t14.{i} = select i1 %t12.{i}, i16 %t15.{i-1}, i16 %t13.{i}
  %t15.{i} = add i16 %t14.{i}, %t7.{i}
  br label %on.{i}
on.{i}:
''')
parts.append(f'''\
  store i16 %t15.{n-1}, ptr %out
  br label %latch.{n-1}
''')
for i in range(n):
    parts.append(f'''\
latch.{n-i-1}:
  %j.{n-i-1} = add i64 %i.{n-i-1}, 1
  %more.{n-i-1} = icmp ult i64 %j.{n-i-1}, %n
  br i1 %more.{n-i-1}, label %loop.{n-i-1}, label %latch.{n-i-2}
''')
parts.append(f'''\
exit:
''')
parts.append(f'''\
  ret void
}}
''')
parts.append(f'''\

declare i16 @llvm.uadd.sat.i16(i16, i16)
''')
text = ''.join(parts)
text = text.replace(f'latch.-1', f'exit')
text = text.replace(f'on.-1', f'entry')
text = text.replace(f't15.-1', f'a0')
print(text, end='')
