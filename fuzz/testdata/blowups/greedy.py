# Command: llc -mtriple=aarch64
# Ten seconds: 16,600 instructions
# Exponent in LLVM 16, 19 and 22: 2.2, 2.1, 2.0
# Tracker: none found
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr noalias %a0, ptr noalias %a1, i64 %a2, i16 %a3, i16 %a4, i16 %a5) {{
b0:
  br label %b1

b1:
  %t0 = phi i64 [ 0, %b0 ], [ %t6288, %b3330 ]
  %t1 = getelementptr i16, ptr %a0, i64 1048576
  %t2 = load i16, ptr %t1
  %t3 = zext i16 %t2 to i128
  %t4 = trunc i128 %t3 to i16
  %t5 = shl i16 %t4, 2
  %t6 = icmp ugt i16 %t5, %a3
  br i1 %t6, label %b2, label %b3

b2:
  %t7 = phi i16 [ 1, %b1 ], [ 1, %b3 ], [ %t13, %b6 ]
  br label %b7

b3:
  %t8 = icmp ult i16 %a3, 0
  br i1 %t8, label %b2, label %b4

b4:
  %t9 = add i16 %t4, 2
  %t10 = icmp slt i16 %t9, %a3
  br i1 %t10, label %b5, label %b6

b5:
  call void @sink.i16(i16 %a3)
  br label %b6

b6:
  %t11 = icmp ne i16 %t4, 30
  %t12 = sub i16 %t4, 1
  %t13 = select i1 %t11, i16 %t12, i16 1
  br label %b2

b7:
  %v7.-1 = phi i16 [ %t7, %b2 ]
  br label %b8

b8:
  br label %b9

b9:
  %t15 = phi i64 [ 0, %b8 ], [ %t6286, %v13.-1 ]
  %t16 = getelementptr i16, ptr %a0, i64 1048577
  %t17 = load i16, ptr %t16
  %t18 = zext i16 %t17 to i128
  %v2.-1 = trunc i128 %t18 to i16
  %t20 = shl i16 %v2.-1, 2
  %t21 = icmp ugt i16 %t20, %v7.-1
  br i1 %t21, label %v5.-1, label %b11

v5.-1:
  br label %v6.-1

b11:
  br label %v5.-1

b12:
  br label %b13

b13:
''')
for i in range(n):
    parts.append(f'''\
  br label %v0.{i-1}

v0.{i-1}:
  %v1.{i} = icmp ne i16 %a3, 30
  %v4.{i-1} = select i1 %v1.{i}, i16 %a3, i16 1
  br label %v5.{i-1}

v6.{i-1}:
  br label %v10.{i}

v10.{i}:
  %v18.{i} = icmp ugt i16 %a3, %v8.{i-1}
  br i1 %v18.{i}, label %v5.{i}, label %v19.{i}

v5.{i}:
  %v8.{i} = phi i16 [ 1, %v10.{i} ], [ 1, %v19.{i} ], [ %v4.{i}, %v0.{i} ]
  br label %v6.{i}

v19.{i}:
  %v20.{i} = icmp ult i16 %v8.{i-1}, {i+2}
  br i1 %v20.{i}, label %v5.{i}, label %v21.{i}

v21.{i}:
  br label %v24.{i}

v24.{i}:
  call void @sink.i16(i16 %v8.{i-2})
''')
parts.append(f'''\
  br label %v0.{n-1}

v0.{n-1}:
  %t5546 = icmp ne i16 %a3, 30
  %t5547 = sub i16 %a3, 1
  %v4.{n-1} = select i1 %t5546, i16 %t5547, i16 1
  br label %v5.{n-1}

v6.{n-1}:
  %t5549 = phi i16 [ %v8.{n-1}, %v5.{n-1} ]
  br label %b2960

b2960:
  store i16 %t5549, ptr %a1
  br label %v13.{n-1}
''')
for i in range(n):
    parts.append(f'''\

v13.{n-i-1}:
  %v12.{n-i-1} = add i64 %a2, 1
  %v25.{n-i-1} = icmp ult i64 %v12.{n-i-1}, %a2
  br i1 %v25.{n-i-1}, label %v10.{n-i-1}, label %v13.{n-i-2}
''')
parts.append(f'''\

v13.-1:
  %t6286 = add i64 %t15, 1
  %t6287 = icmp ult i64 %t6286, %a2
  br i1 %t6287, label %b9, label %b3330

b3330:
  %t6288 = add i64 %t0, 1
  %t6289 = icmp ult i64 %t6288, %a2
  br i1 %t6289, label %b1, label %b3331

b3331:
  ret void
}}

declare void @sink.i16(i16)

''')
text = ''.join(parts)
text = text.replace(f'v8.-1', f'a3')
text = text.replace(f'v8.-2', f'v7.-1')
print(text, end='')
