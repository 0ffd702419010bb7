# Command: llc -mtriple=x86_64
# Ten seconds: 6,900 instructions
# Exponent in LLVM 16, 19 and 22: quick, 3.1, 3.3
# Tracker: like https://github.com/llvm/llvm-project/issues/221391
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr %a0, ptr %a1, i64 %a2, ptr %a3, i32 %a4) {{
b0:
  br label %v11.-1

v11.-1:
  %v9.-1 = phi i64 [ 0, %b0 ], [ %v8.-1, %v11.-1 ]
  %v2.-1 = phi i32 [ %a4, %b0 ], [ %v0.-1, %v11.-1 ]
''')
for i in range(n):
    parts.append(f'''\
  %v0.{i-1} = load i32, ptr %a3
  %v1.{i} = and i32 %v13.{i-1}, {i+31}
  %v3.{i} = shl i32 1, %v1.{i}
  %v4.{i} = xor i32 %v0.{i-1}, %v3.{i}
  store i32 %v4.{i}, ptr %a3
  %v8.{i-1} = add i64 %v9.{i-1}, 1
  %v10.{i} = icmp ult i64 %v8.{i-1}, %a2
  br i1 %v10.{i}, label %v11.{i-1}, label %v12.{i}

v12.{i}:
  %v13.{i} = phi i32 [ %v0.{i-1}, %v11.{i-1} ]
  br label %v11.{i}

v11.{i}:
  %v9.{i} = phi i64 [ 0, %v12.{i} ], [ %v8.{i}, %v11.{i} ]
''')
parts.append(f'''\
  %v0.{n-1} = load i32, ptr %a3
  %t4527 = and i32 %v13.{n-1}, 408
  %t4528 = shl i32 1, %t4527
  %t4529 = xor i32 %v0.{n-1}, %t4528
  store i32 %t4529, ptr %a3
  %t4530 = insertelement <2 x i32> poison, i32 %t4529, i64 0
  %t4531 = shufflevector <2 x i32> %t4530, <2 x i32> poison, <2 x i32> zeroinitializer
  %t4532 = getelementptr <2 x i32>, ptr %a1, i64 377
  store <2 x i32> %t4531, ptr %t4532
  %v8.{n-1} = add i64 %v9.{n-1}, 1
  %t4534 = icmp ult i64 %v8.{n-1}, %a2
  br i1 %t4534, label %v11.{n-1}, label %b756

b756:
  %t4535 = phi i32 [ %v0.{n-1}, %v11.{n-1} ]
  store i32 %t4535, ptr %a1
  ret void
}}
''')
text = ''.join(parts)
text = text.replace(f'v13.-1', f'v2.-1')
print(text, end='')
