# Command: llc -mtriple=x86_64
# Ten seconds: 31,100 instructions
# Exponent in LLVM 16, 19 and 22: 1.8, 1.6, 1.9
# Tracker: none found
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr %a1, <16 x i8> %a3) {{
b0:
''')
for i in range(n):
    parts.append(f'''\
  %v0.{i} = icmp eq <16 x i8> %v2.{i-1}, zeroinitializer
  %v2.{i} = zext <16 x i1> %v0.{i} to <16 x i8>
''')
parts.append(f'''\
  %t9994 = icmp eq <16 x i8> %v2.{n-1}, zeroinitializer
  %t9995 = zext <16 x i1> %t9994 to <16 x i8>
  store <16 x i8> %t9995, ptr %a1
  ret void
}}

''')
text = ''.join(parts)
text = text.replace(f'v2.-1', f'a3')
print(text, end='')
