# Command: opt -O3 -mtriple=x86_64
# Ten seconds: 3,000 instructions
# Exponent in LLVM 16, 19 and 22: does not compile it, 2.2, 4.7
# Tracker: none found
# Prints the program at size N, which is the number of copies that are each a loop.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr noalias %in, ptr noalias %out, i64 %n, i1 %a0, ptr %a1) {{
entry:
''')
for i in range(n):
    parts.append(f'''\
  br label %loop.{i}
loop.{i}:
  %i.{i} = phi i64 [ 0, %done.{i-1} ], [ %j.{i}, %loop.{i} ]
  %s.{i} = phi ptr [ %r.{i-1}, %done.{i-1} ], [ %t11.{i}, %loop.{i} ]
  %p0.{i} = getelementptr i1, ptr %in, i64 {i}
  %x0.{i} = load i1, ptr %p0.{i}
  %t0.{i} = zext nneg i1 %x0.{i} to i64
  %t1.{i} = zext nneg i1 %x0.{i} to i64
  %t2.{i} = zext nneg i1 %x0.{i} to i64
  %t3.{i} = zext nneg i1 %x0.{i} to i64
  %t4.{i} = getelementptr inbounds i64, ptr %s.{i}, i64 0
  %t5.{i} = getelementptr inbounds i64, ptr %t4.{i}, i64 3
  store i64 %t0.{i}, ptr %t5.{i}, align 8
  %t7.{i} = getelementptr inbounds i64, ptr %t4.{i}, i64 5
  store i64 %t1.{i}, ptr %t7.{i}, align 8
  %t9.{i} = getelementptr inbounds i64, ptr %t4.{i}, i64 4
  store i64 %t2.{i}, ptr %t9.{i}, align 8
  %t11.{i} = getelementptr inbounds i64, ptr %t4.{i}, i64 1
  store i64 %t3.{i}, ptr %t11.{i}, align 8
  %t13.{i} = sub i64 -129, 281474976710656
  %q1.{i} = getelementptr i64, ptr %out, i64 {i}
  store i64 %t13.{i}, ptr %q1.{i}
  %j.{i} = add i64 %i.{i}, 1
  %more.{i} = icmp ult i64 %j.{i}, %n
  br i1 %more.{i}, label %loop.{i}, label %done.{i}
done.{i}:
  %r.{i} = phi ptr [ %t11.{i}, %loop.{i} ]
''')
parts.append(f'''\
  store ptr %r.{n-1}, ptr %out
  ret void
}}
''')
text = ''.join(parts)
text = text.replace(f'done.-1', f'entry')
text = text.replace(f'r.-1', f'a1')
print(text, end='')
