# Command: opt -mtriple=x86_64 -passes=reassociate
# Ten seconds: 5,500 instructions
# Exponent in LLVM 16, 19 and 22: does not compile it, does not compile it, 2.7
# Tracker: none found
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
target triple = "x86_64"

define void @f(ptr readnone captures(none) %a0, ptr writeonly captures(none) %a1, i8 %a3) {{
b0:
''')
for i in range(n):
    parts.append(f'''\
  %v3.{i} = call i32 @source.i32()
  %v2.{i} = trunc i32 %v3.{i} to i8
  %v1.{i} = sub i8 %v2.{i}, %v1.{i-1}
''')
parts.append(f'''\
  ret void
}}

declare i32 @source.i32()
''')
text = ''.join(parts)
text = text.replace(f'v1.-1', f'a3')
print(text, end='')
