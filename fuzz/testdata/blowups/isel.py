# Command: llc -mtriple=x86_64
# Ten seconds: 2,700 instructions
# Exponent in LLVM 16, 19 and 22: 3.4, 3.5, 3.5
# Tracker: none found
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\

define void @f(ptr %a1, i64 %a2) {{
b0:
''')
for i in range(n):
    parts.append(f'''\
  %v7.{i} = trunc i64 %a2 to i8
  %v8.{i} = sext i8 %v7.{i} to i64
  %v11.{i} = icmp eq i64 %v8.{i}, %a2
  %v12.{i} = select i1 %v11.{i}, i64 %v8.{i}, i64 {i}
  call void @sink.i64(i64 %v12.{i})
  store i64 %v12.{i}, ptr %a1
''')
parts.append(f'''\
  ret void
}}

declare void @sink.i64(i64)

''')
text = ''.join(parts)
print(text, end='')
