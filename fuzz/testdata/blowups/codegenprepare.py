# Command: llc -mtriple=x86_64
# Ten seconds: 3,300 instructions
# Exponent in LLVM 16, 19 and 22: 4.8, 5.0, 4.9
# Tracker: none found
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr noalias %a0, ptr noalias %a1, i64 %a2, ptr %a3) {{
b0:
  %t0 = icmp eq i64 %a2, 0
  br i1 %t0, label %b1049, label %v9.-1

v9.-1:
''')
for i in range(n):
    parts.append(f'''\
  br label %v7.{i}

v7.{i}:
  %v10.{i} = icmp eq i64 %a2, {i+1}
  br i1 %v10.{i}, label %b1049, label %v9.{i}

v9.{i}:
  %v1.{i} = getelementptr <8 x i16>, ptr %v1.{i-1}, i64 0
''')
parts.append(f'''\
  %t4709 = load <8 x i16>, ptr %v1.{n-1}
  br label %b1048

b1048:
  br label %b1049

b1049:
  %t4716 = phi ptr [ %v1.{n-1}, %b1048 ], [ %a3, %b0 ]''')
for i in range(n):
    parts.append(f'''\
, [ %v1.{i-1}, %v7.{i} ]''')
parts.append(f'''\

  store ptr %t4716, ptr %a1
  ret void
}}
''')
text = ''.join(parts)
text = text.replace(f'v1.-1', f'a3')
print(text, end='')
