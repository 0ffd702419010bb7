# Command: opt -mtriple=x86_64 -passes=loop-vectorize
# Ten seconds: 6,100 instructions
# Exponent in LLVM 16, 19 and 22: does not compile it, 3.1, 2.9
# Tracker: none found
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64"

define void @f(ptr readonly %a0, ptr writeonly initializes((0, 8)) %a1, i64 %a2, ptr %a3, i1 %a4, i1 %a5) {{
b0:
  %t0 = getelementptr i8, ptr %a0, i64 1048576
  %t1 = call i64 @llvm.umax.i64(i64 %a2, i64 1)
  br label %b1

b1:
  %t2 = phi i64 [ 0, %b0 ], [ %t26, %b1 ]
  %t3 = phi ptr [ %a3, %b0 ], [ %t10, %b1 ]
  %t4 = load i1, ptr %t0, align 1
  %t5 = load i64, ptr %t3, align 8
  %t6 = getelementptr i8, ptr %t3, i64 8
  %t7 = load i64, ptr %t6, align 8
  %t8 = getelementptr i8, ptr %t3, i64 16
  %t9 = load i64, ptr %t8, align 8
  %t10 = getelementptr i8, ptr %t3, i64 24
  %t11 = load i64, ptr %t10, align 8
  %t12 = getelementptr i8, ptr %t3, i64 32
  %t13 = load i64, ptr %t12, align 8
  %t14 = getelementptr i8, ptr %t3, i64 40
  %t15 = load i64, ptr %t14, align 8
  %t16 = call i64 @llvm.umax.i64(i64 %t9, i64 %t11)
  %t17 = and i64 %t16, 63
  %t18 = select i1 %t4, i1 %a5, i1 false
  %t19 = select i1 %t18, i64 %t9, i64 %t17
  store i64 %t19, ptr %t3, align 8
  %t20 = and i64 %t19, %t5
  %t21 = mul i64 %t20, %t7
  %t22 = select i1 %a5, i64 %t21, i64 %t9
  %t23 = call i64 @llvm.umin.i64(i64 %t22, i64 %t11)
  %t24 = add i64 %t23, %t13
  %t25 = mul i64 %t24, %t15
  store i64 %t25, ptr %a1, align 8
  %t26 = add i64 %t2, 1
  %t27 = icmp eq i64 %t26, %t1
  br i1 %t27, label %v5.-1, label %b1

v5.-1:
  %v8.-1 = phi ptr [ %t10, %b1 ]
''')
for i in range(n):
    parts.append(f'''\
  %v0.{i} = getelementptr i8, ptr %a0, i64 {i+1048577}
  %v1.{i} = getelementptr i8, ptr %a1, i64 {8*i+8}
  br label %v2.{i}

v2.{i}:
  %v3.{i} = phi i64 [ %v4.{i}, %v2.{i} ], [ 0, %v5.{i-1} ]
  %v6.{i} = phi ptr [ %v7.{i}, %v2.{i} ], [ %v7.{i-1}, %v5.{i-1} ]
  %v9.{i} = load i1, ptr %v0.{i}, align 1
  %v10.{i} = load i64, ptr %v6.{i}, align 8
  %v11.{i} = getelementptr i8, ptr %v6.{i}, i64 8
  %v12.{i} = load i64, ptr %v11.{i}, align 8
  %v13.{i} = getelementptr i8, ptr %v6.{i}, i64 16
  %v14.{i} = load i64, ptr %v13.{i}, align 8
  %v7.{i} = getelementptr i8, ptr %v6.{i}, i64 24
  %v15.{i} = load i64, ptr %v7.{i}, align 8
  %v4.{i} = add i64 %v3.{i}, 1
  %v30.{i} = icmp eq i64 %v4.{i}, %t1
  br i1 %v30.{i}, label %v5.{i}, label %v2.{i}

v5.{i}:
''')
parts.append(f'''\
  store ptr %v7.{n-1}, ptr %a1, align 8
  ret void
}}

declare i64 @llvm.umax.i64(i64, i64)

declare i64 @llvm.umin.i64(i64, i64)

''')
text = ''.join(parts)
text = text.replace(f'v7.-1', f'v8.-1')
print(text, end='')
