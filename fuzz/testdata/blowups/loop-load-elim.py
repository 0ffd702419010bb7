# Command: opt -mtriple=x86_64 -passes=loop-load-elim
# Ten seconds: 20,300 instructions
# Exponent in LLVM 16, 19 and 22: 1.9, 1.9, 1.9
# Tracker: none found
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
target triple = "x86_64"

define void @f(ptr readonly %a0, ptr writeonly %a1, i64 %a2, x86_fp80 %a3, x86_fp80 %a4) {{
b0:
  br label %b1

b1:
  %t1 = phi i64 [ 0, %b0 ], [ %t4239, %b1 ]
  %t4 = getelementptr i32, ptr %a1, i64 %t1
''')
for i in range(n):
    parts.append(f'''\
  %v0.{i} = fptosi x86_fp80 %v4.{i-1} to i16
  store i16 %v0.{i}, ptr %t4
  %v3.{i} = getelementptr i8, ptr %a0, i64 {16*i+16777248}
  %v4.{i} = load x86_fp80, ptr %v3.{i}
''')
parts.append(f'''\
  %t4232 = fptosi x86_fp80 %v4.{n-1} to i16
  %t4233 = getelementptr i8, ptr %t4, i64 1690
  store i16 %t4232, ptr %t4233
  %t4234 = getelementptr i8, ptr %a0, i64 16790752
  %t4235 = load x86_fp80, ptr %t4234
  %t4236 = fdiv x86_fp80 %v4.{n-1}, %t4235
  %t4237 = fptosi x86_fp80 %t4236 to i16
  %t4238 = getelementptr i8, ptr %t4, i64 1692
  store i16 %t4237, ptr %t4238
  %t4239 = add i64 %t1, 1
  %t4240 = icmp eq i64 %t4239, %a2
  br i1 %t4240, label %b2, label %b1

b2:
  %t4241 = phi x86_fp80 [ %t4236, %b1 ]
  store x86_fp80 %t4241, ptr %a1
  ret void
}}

''')
text = ''.join(parts)
text = text.replace(f'v4.-1', f'a3')
print(text, end='')
