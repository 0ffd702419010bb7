# Command: opt -O3 -mtriple=x86_64
# Ten seconds: 2,700 instructions
# Exponent in LLVM 16, 19 and 22: quick, 3.0, 2.9
# Tracker: none found
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr %a0, ptr %a1, i64 %a2, <2 x i64> %a3, i8 %a4, i8 %a5, <2 x i32> %a6, i1 %a7) {{
b0:
  br label %b1

b1:
  %t2 = load <2 x i64>, ptr %a1
  %t3 = getelementptr <2 x i32>, ptr %a0, i64 3145728
  %v7.-1 = load <2 x i32>, ptr %t3
  call void @sink.i64(i64 %a2)
  %v1.-1 = call i8 @llvm.smin.i8(i8 %a4, i8 %a5)
''')
for i in range(n):
    parts.append(f'''\
  %v2.{i} = call i64 @llvm.sdiv.fix.i64(i64 17592186044415, i64 %a2, i32 30)
  %v5.{i} = trunc i64 %v2.{i} to i8
  %v6.{i} = call <2 x i32> @llvm.udiv.fix.v2i32(<2 x i32> %v7.{i-1}, <2 x i32> %v7.{i-1}, i32 0)
  %v8.{i} = trunc <2 x i32> %v6.{i} to <2 x i8>
  call void @sink.v2i8(<2 x i8> %v8.{i})
  %v9.{i} = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %v8.{i})
  br label %v11.{i}

v11.{i}:
  br label %v12.{i}

v12.{i}:
  %v13.{i} = phi i64 [ 0, %v11.{i} ], [ %v14.{i}, %v15.{i} ]
  %v16.{i} = getelementptr <2 x i64>, ptr %a0, i64 {i+1}
  %v17.{i} = load <2 x i64>, ptr %v16.{i}
  %v18.{i} = getelementptr <2 x i32>, ptr %a0, i64 {i+3145729}
  %v7.{i} = load <2 x i32>, ptr %v18.{i}
  %v4.{i} = call i64 @llvm.vector.reduce.umin.v2i64(<2 x i64> %v17.{i})
''')
parts.append(f'''\
  %t997 = zext i8 %v5.{n-1} to i64
  %t998 = call i64 @llvm.sdiv.fix.i64(i64 17592186044415, i64 %t997, i32 30)
  %t999 = call i64 @llvm.sdiv.fix.i64(i64 %v4.{n-1}, i64 %t998, i32 0)
  %t1000 = trunc i64 %t999 to i8
  %t1001 = call <2 x i32> @llvm.udiv.fix.v2i32(<2 x i32> %v7.{n-1}, <2 x i32> %v7.{n-1}, i32 0)
  %t1002 = trunc <2 x i32> %t1001 to <2 x i8>
  call void @sink.v2i8(<2 x i8> %t1002)
  %t1003 = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %t1002)
  %t1004 = select i1 %a7, i8 %t1000, i8 %t1003
  br label %b134

b134:
  store i8 %t1004, ptr %a1
  br label %v15.{n-1}
''')
for i in range(n):
    parts.append(f'''\

v15.{n-i-1}:
  %v14.{n-i-1} = add i64 %v13.{n-i-1}, 1
  %v19.{n-i-1} = icmp ult i64 %v14.{n-i-1}, %a2
  br i1 %v19.{n-i-1}, label %v12.{n-i-1}, label %v15.{n-i-2}
''')
parts.append(f'''\

v15.-1:
  %t1137 = add i64 %a2, 1
  %t1138 = icmp ult i64 %t1137, %a2
  br i1 %t1138, label %b1, label %b202

b202:
  ret void
}}

declare void @sink.i64(i64)

declare void @sink.v2i8(<2 x i8>)

declare i64 @llvm.sdiv.fix.i64(i64, i64, i32)

declare i8 @llvm.smin.i8(i8, i8)

declare <2 x i32> @llvm.udiv.fix.v2i32(<2 x i32>, <2 x i32>, i32)

declare i8 @llvm.vector.reduce.add.v2i8(<2 x i8>)

declare i64 @llvm.vector.reduce.umin.v2i64(<2 x i64>)
''')
text = ''.join(parts)
print(text, end='')
