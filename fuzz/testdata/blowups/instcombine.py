# Command: opt -O3 -mtriple=x86_64
# Ten seconds: 20,700 instructions
# Exponent in LLVM 16, 19 and 22: 1.6, 2.0, 1.9
# Tracker: none found
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr noalias %a0, ptr noalias %a1, i64 %a2, i8 %a3, i1 %a4) {{
b0:
  br label %b1

b1:
  %t1 = load volatile i32, ptr %a0
  switch i32 %t1, label %b501 [
''')
for i in range(n):
    parts.append(f'''\
    i32 {97*i}, label %v0.{i}
''')
parts.append(f'''\
  ]
''')
for i in range(n):
    parts.append(f'''\

v0.{i}:
  %v2.{i} = load i1, ptr %a0
  %v4.{i} = select i1 %v2.{i}, i8 2, i8 %a3
  %v6.{i} = icmp ne i8 %v4.{i}, %a3
  call void @llvm.assume(i1 %v6.{i})
  %v13.{i} = getelementptr i8, ptr %a1, i64 {i}
  store i8 %a3, ptr %v13.{i}
  br label %b501
''')
parts.append(f'''\

b501:
  %t6489 = phi i8 [ %a3, %b1 ]''')
for i in range(n):
    parts.append(f'''\
, [ %a3, %v0.{i} ]''')
parts.append(f'''\

  %t6490 = icmp ne i32 %t1, -1
  br label %b1

b502:
  ret void
}}

declare void @llvm.assume(i1)
''')
text = ''.join(parts)
print(text, end='')
