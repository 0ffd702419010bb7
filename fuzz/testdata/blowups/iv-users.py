# Command: llc -mtriple=aarch64
# Ten seconds: 4,000 instructions
# Exponent in LLVM 16, 19 and 22: quick, 3.0, 3.1
# Tracker: none found
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr %a0, ptr %a1, i64 %a2, ptr %a3) {{
b0:
  br label %v12.-1

v12.-1:
  %v10.-1 = phi i64 [ 0, %b0 ], [ %v9.-1, %v12.-1 ]
  %v1.-1 = phi ptr [ %a3, %b0 ], [ %v0.-1, %v12.-1 ]
''')
for i in range(n):
    parts.append(f'''\
  %v0.{i-1} = getelementptr inbounds i8, ptr %v1.{i-1}, i64 4
  %v2.{i} = load i32, ptr %v0.{i-1}, align 1
  %v3.{i} = load i32, ptr %v1.{i-1}, align 1
  %v4.{i} = insertelement <4 x i32> poison, i32 %v3.{i}, i64 0
  %v5.{i} = insertelement <4 x i32> %v4.{i}, i32 %v2.{i}, i64 1
  %v6.{i} = icmp ult <4 x i32> %v5.{i}, <i32 67108864, i32 67108864, i32 poison, i32 67108864>
  %v7.{i} = extractelement <4 x i1> %v6.{i}, i64 3
  %v8.{i} = getelementptr i1, ptr %a1, i64 {i}
  store i1 %v7.{i}, ptr %v8.{i}
  %v9.{i-1} = add i64 %v10.{i-1}, 1
  %v11.{i} = icmp ult i64 %v9.{i-1}, %a2
  br i1 %v11.{i}, label %v12.{i-1}, label %v13.{i}

v13.{i}:
  %v14.{i} = phi ptr [ %v0.{i-1}, %v12.{i-1} ]
  br label %v12.{i}

v12.{i}:
  %v10.{i} = phi i64 [ 0, %v13.{i} ], [ %v9.{i}, %v12.{i} ]
  %v1.{i} = phi ptr [ %v14.{i}, %v13.{i} ], [ %v0.{i}, %v12.{i} ]
''')
parts.append(f'''\
  %v0.{n-1} = getelementptr inbounds i8, ptr %v1.{n-1}, i64 4
  %t1615 = load i32, ptr %v0.{n-1}, align 1
  %t1616 = load i32, ptr %v1.{n-1}, align 1
  %t1617 = insertelement <4 x i32> poison, i32 %t1616, i64 0
  %t1618 = insertelement <4 x i32> %t1617, i32 %t1615, i64 1
  %t1619 = icmp ult <4 x i32> %t1618, <i32 67108864, i32 67108864, i32 poison, i32 67108864>
  %t1620 = extractelement <4 x i1> %t1619, i64 3
  %t1621 = getelementptr i1, ptr %a1, i64 124
  store i1 %t1620, ptr %t1621
  %v9.{n-1} = add i64 %v10.{n-1}, 1
  %t1623 = icmp ult i64 %v9.{n-1}, %a2
  br i1 %t1623, label %v12.{n-1}, label %b250

b250:
  %t1624 = phi ptr [ %v0.{n-1}, %v12.{n-1} ]
  store ptr %t1624, ptr %a1
  ret void
}}
''')
text = ''.join(parts)
print(text, end='')
