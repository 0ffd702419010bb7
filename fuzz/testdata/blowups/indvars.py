# Command: opt -O3 -mtriple=x86_64
# Ten seconds: 1,700 instructions
# Exponent in LLVM 16, 19 and 22: quick, 2.7, 2.6
# Tracker: like https://github.com/llvm/llvm-project/issues/49786
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr noalias %a0, ptr noalias %a1, i64 %a2, i1 %a3, i1 %a4, i1 %a5, i64 %a6, i64 %a7) {{
b0:
  br label %b1

b1:
  %t0 = phi i64 [ 0, %b0 ], [ %t17, %b1 ]
  %t1 = phi i1 [ %a3, %b0 ], [ %t16, %b1 ]
  %t2 = getelementptr i1, ptr %a0, i64 1048576
  %t3 = load i1, ptr %t2
  %t4 = getelementptr i64, ptr %a0, i64 3145728
  %t5 = load i64, ptr %t4
  %t6 = getelementptr i64, ptr %a0, i64 4194304
  %t7 = load i64, ptr %t6
  %t8 = or i1 %a3, %t3
  %t9 = and i1 %t8, %t1
  %t10 = xor i1 %a3, %t1
  %t11 = icmp ugt i64 %t7, %t5
  %t12 = select i1 %t11, i64 4503599627370496, i64 %t7
  %t13 = and i64 %t12, -1
  %t14 = and i64 %t13, 4503599627370495
  %t15 = icmp eq i64 %t14, 0
  %t16 = select i1 %t15, i1 %t9, i1 %t10
  %t17 = add i64 %t0, 1
  %t18 = icmp ult i64 %t17, %a2
  br i1 %t18, label %b1, label %b2

b2:
  %v15.-1 = phi i1 [ %t16, %b1 ]
  br label %v13.-1

v13.-1:
  %v11.-1 = phi i64 [ 0, %b2 ], [ %v10.-1, %v13.-1 ]
  %t21 = phi i1 [ %v15.-1, %b2 ], [ %v7.-1, %v13.-1 ]
  %t22 = getelementptr i1, ptr %a0, i64 1048577
  %t23 = load i1, ptr %t22
  %t24 = getelementptr i64, ptr %a0, i64 3145729
''')
for i in range(n):
    parts.append(f'''\
  %v4.{i} = and i64 %a2, {i}
  %v6.{i} = icmp eq i64 %v4.{i}, {i+1}
  %v7.{i-1} = select i1 %v6.{i}, i1 %v15.{i-2}, i1 %v9.{i-1}
  %v10.{i-1} = add i64 %v11.{i-1}, 1
  %v12.{i} = icmp ult i64 %v10.{i-1}, %a2
  br i1 %v12.{i}, label %v13.{i-1}, label %v14.{i}

v14.{i}:
  %v15.{i} = phi i1 [ %v7.{i-1}, %v13.{i-1} ]
  br label %v13.{i}

v13.{i}:
  %v11.{i} = phi i64 [ 0, %v14.{i} ], [ %v10.{i}, %v13.{i} ]
  %v16.{i} = phi i1 [ %v15.{i}, %v14.{i} ], [ %v7.{i}, %v13.{i} ]
  %v9.{i} = xor i1 %v15.{i-1}, %v16.{i}
''')
parts.append(f'''\
  %t1151 = icmp ugt i64 %a2, %a2
  %t1152 = select i1 %t1151, i64 4503599627370496, i64 %a2
  %t1153 = and i64 %t1152, 56
  %t1154 = and i64 %t1153, 4503599627370495
  %t1155 = icmp eq i64 %t1154, 57
  %v7.{n-1} = select i1 %t1155, i1 %v15.{n-2}, i1 %v9.{n-1}
  %v10.{n-1} = add i64 %v11.{n-1}, 1
  %t1158 = icmp ult i64 %v10.{n-1}, %a2
  br i1 %t1158, label %v13.{n-1}, label %b116

b116:
  %t1159 = phi i1 [ %v7.{n-1}, %v13.{n-1} ]
  store i1 %t1159, ptr %a1
  ret void
}}
''')
text = ''.join(parts)
text = text.replace(f'v15.-2', f'a3')
text = text.replace(f'v9.-1', f'a3')
print(text, end='')
