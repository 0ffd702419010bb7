# Command: opt -O3 -mtriple=x86_64
# Ten seconds: 24,200 instructions
# Exponent in LLVM 16, 19 and 22: 1.8, 1.6, 1.8
# Tracker: like https://github.com/llvm/llvm-project/issues/58203
# Prints the program at size N, which is the number of copies that are each under a condition.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr noalias %in, ptr noalias %out, i64 %n, i32 %a0, i32 %a1) {{
entry:
''')
for i in range(n):
    parts.append(f'''\
  %c.{i} = icmp sgt i32 %r.{i-1}, {i}
  br i1 %c.{i}, label %then.{i}, label %join.{i}
then.{i}:
  %t0.{i} = call i32 @llvm.ctpop.i32(i32 %r.{i-1})
  %t1.{i} = and i32 %t0.{i}, 1
  %t2.{i} = xor i32 %r.{i-1}, %t1.{i}
  br label %join.{i}
join.{i}:
  %r.{i} = phi i32 [ %t2.{i}, %then.{i} ], [ %r.{i-1}, %join.{i-1} ]
''')
parts.append(f'''\
  store i32 %r.{n-1}, ptr %out
  ret void
}}
''')
parts.append(f'''\

declare i32 @llvm.ctpop.i32(i32)
''')
text = ''.join(parts)
text = text.replace(f'join.-1', f'entry')
text = text.replace(f'r.-1', f'a0')
print(text, end='')
