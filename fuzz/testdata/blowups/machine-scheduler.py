# Command: llc -mtriple=x86_64
# Ten seconds: 20,700 instructions
# Exponent in LLVM 16, 19 and 22: 2.4, 1.8, 1.8
# Tracker: like https://github.com/llvm/llvm-project/pull/205689
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr noalias %a0, ptr noalias %a1, i64 %a2, i1 %a3, ptr %a4, i1 %a5) {{
b0:
  br label %b1

b1:
  %t0 = phi i64 [ 0, %b0 ], [ %t5790, %b1 ]
  %t1 = phi ptr [ %a4, %b0 ], [ %t5781, %b1 ]
  %t2 = getelementptr i32, ptr %a0, i64 %t0
  %t3 = getelementptr i32, ptr %a1, i64 %t0
  %t4 = getelementptr i1, ptr %t2, i64 2097152
  %v18.-1 = load i1, ptr %t4
  %v2.-1 = zext i1 %a3 to i8
  %v4.-1 = zext i1 %a3 to i8
  %v6.-1 = zext i1 %a3 to i8
  %v8.-1 = zext i1 %a3 to i8
  %v10.-1 = zext i1 %a3 to i8
  %v12.-1 = zext i1 %a3 to i8
  %v14.-1 = zext i1 %a3 to i8
  %v16.-1 = zext i1 %a3 to i8
  %v1.-1 = getelementptr i8, ptr %t1, i64 0
''')
for i in range(n):
    parts.append(f'''\
  %v0.{i} = getelementptr i8, ptr %v5.{i-1}, i64 0
  store i8 %v2.{i-1}, ptr %v0.{i}
  %v3.{i} = getelementptr i8, ptr %v5.{i-1}, i64 1
  store i8 %v4.{i-1}, ptr %v3.{i}
  %v5.{i} = getelementptr i8, ptr %v5.{i-1}, i64 2
  store i8 %v6.{i-1}, ptr %v5.{i}
  %v7.{i} = getelementptr i8, ptr %v5.{i-1}, i64 3
  store i8 %v8.{i-1}, ptr %v7.{i}
  %v9.{i} = getelementptr i8, ptr %v5.{i-1}, i64 4
  store i8 %v10.{i-1}, ptr %v9.{i}
  store i8 %v2.{i-1}, ptr %t3
  %v2.{i} = zext i1 %a3 to i8
  %v4.{i} = zext i1 %a3 to i8
  %v6.{i} = zext i1 %a3 to i8
  %v8.{i} = zext i1 %a3 to i8
  %v10.{i} = zext i1 %a3 to i8
  %v12.{i} = zext i1 %a3 to i8
  %v14.{i} = zext i1 %a3 to i8
  %v16.{i} = zext i1 %a3 to i8
''')
parts.append(f'''\
  %t5779 = getelementptr i8, ptr %v5.{n-1}, i64 0
  store i8 %v2.{n-1}, ptr %t5779
  %t5780 = getelementptr i8, ptr %v5.{n-1}, i64 1
  store i8 %v4.{n-1}, ptr %t5780
  %t5781 = getelementptr i8, ptr %v5.{n-1}, i64 2
  store i8 %v6.{n-1}, ptr %t5781
  %t5782 = getelementptr i8, ptr %v5.{n-1}, i64 3
  store i8 %v8.{n-1}, ptr %t5782
  %t5783 = getelementptr i8, ptr %v5.{n-1}, i64 4
  store i8 %v10.{n-1}, ptr %t5783
  %t5784 = getelementptr i8, ptr %v5.{n-1}, i64 5
  store i8 %v12.{n-1}, ptr %t5784
  %t5785 = getelementptr i8, ptr %v5.{n-1}, i64 6
  store i8 %v14.{n-1}, ptr %t5785
  %t5786 = getelementptr i8, ptr %v5.{n-1}, i64 7
  store i8 %v16.{n-1}, ptr %t5786
  %t5787 = select i1 %a3, i1 true, i1 true
  %t5788 = select i1 %t5787, i8 -1, i8 %v2.{n-1}
  %t5789 = getelementptr i8, ptr %t3, i64 262
  store i8 %t5788, ptr %t5789
  %t5790 = add i64 %t0, 1
  %t5791 = icmp ult i64 %t5790, %a2
  br i1 %t5791, label %b1, label %b2

b2:
  store ptr %t5781, ptr %a1
  ret void
}}
''')
text = ''.join(parts)
text = text.replace(f'v5.-1', f'v1.-1')
print(text, end='')
