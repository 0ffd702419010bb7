# Command: llc -mtriple=riscv64
# Ten seconds: 7,300 instructions
# Exponent in LLVM 16, 19 and 22: 3.0, 2.9, 2.8
# Tracker: none found
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr noalias %a0, ptr noalias %a1, i64 %a2, i32 %a3, i8 %a4, i1 %a5) {{
b0:
  %t0 = icmp eq i32 %a3, 0
  br i1 %t0, label %b1, label %v3.-1

b1:
  %t1 = getelementptr i8, ptr %a0, i64 1048576
  %t2 = load i8, ptr %t1
  %t3 = trunc i32 %a3 to i8
  %t4 = select i1 %a5, i8 %t3, i8 %t2
  %t5 = zext i8 %t4 to i32
  %t6 = icmp ne i32 %t5, 0
  %t7 = call i32 @llvm.ctpop.i32(i32 %t5)
  %t8 = icmp ult i32 %t7, 2
  %t9 = and i1 %t8, %t6
  %t10 = sext i1 %t9 to i32
  %t11 = getelementptr i32, ptr %a1, i64 0
  store i32 %t10, ptr %t11
  br label %v3.-1

v3.-1:
  %v1.-1 = phi i32 [ %t10, %b1 ], [ %a3, %b0 ]
''')
for i in range(n):
    parts.append(f'''\
  %v0.{i} = icmp eq i32 %v1.{i-1}, {i+1}
  br i1 %v0.{i}, label %v2.{i}, label %v3.{i}

v2.{i}:
  %v4.{i} = getelementptr i8, ptr %a0, i64 {i+1048577}
  %v5.{i} = load i8, ptr %v4.{i}
  %v11.{i} = icmp ult i32 %a3, 2
  %v13.{i} = sext i1 %v11.{i} to i32
  br label %v3.{i}

v3.{i}:
  %v1.{i} = phi i32 [ %v13.{i}, %v2.{i} ], [ %v1.{i-1}, %v3.{i-1} ]
''')
parts.append(f'''\
  store i32 %v1.{n-1}, ptr %a1
  ret void
}}

declare i32 @llvm.ctpop.i32(i32)
''')
text = ''.join(parts)
print(text, end='')
