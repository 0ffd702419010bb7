# Command: opt -mtriple=x86_64 -passes=slp-vectorizer
# Ten seconds: 6,700 instructions
# Exponent in LLVM 16, 19 and 22: does not compile it, 2.4, 2.5
# Tracker: like https://github.com/llvm/llvm-project/issues/58705
# Prints the program at size N, which is the number of copies of the lines that repeat.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
target triple = "x86_64"

define void @f(ptr readonly %a0, ptr writeonly initializes((0, 1104)) %a1, i64 %a2, i64 %a3, i64 %a4, i64 %a5, <2 x i64> %a6, <4 x i32> %a7, i32 %a8) {{
b0:
  %t0 = getelementptr i8, ptr %a0, i64 67108864
  %t1 = load <4 x i32>, ptr %t0
  %t2 = mul i64 %a4, %a3
  %t3 = mul i64 %t2, %a5
  %t4 = freeze i64 %t3
  %t5 = call i64 @llvm.umin.i64(i64 %t4, i64 2147483647)
  call void @sink.i64(i64 %t5)
  %t6 = add i64 %t5, %t4
  %t7 = or i64 %a3, 1
  %t8 = udiv i64 %t6, %t7
  call void @sink.i64(i64 %t8)
  %t9 = shufflevector <4 x i32> %t1, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  %t10 = sext <2 x i32> %t9 to <2 x i64>
  %t11 = call i64 @llvm.vector.reduce.xor.v2i64(<2 x i64> %t10)
  %t12 = zext i32 %a8 to i64
  %t13 = icmp eq i64 %t11, %t12
  %t14 = select i1 %t13, i64 %t11, i64 0
  %t15 = mul i64 %t14, %t8
  %t16 = trunc i64 %t15 to i32
  store i32 %t16, ptr %a1
  %t17 = getelementptr i8, ptr %a0, i64 67108880
  %t18 = load <4 x i32>, ptr %t17
  call void @sink.i64(i64 %t5)
  %t19 = or i64 %a3, 2
  %v5.-1 = udiv i64 %t6, %t19
''')
for i in range(n):
    parts.append(f'''\
  %v6.{i} = trunc i64 %a2 to i32
  store i32 %v6.{i}, ptr %a1
  %v10.{i} = or i64 %a3, {i+3}
  %v5.{i} = udiv i64 %t6, %v10.{i}
  call void @sink.i64(i64 %v5.{i})
''')
parts.append(f'''\
  %t3587 = icmp eq i64 %a2, %a2
  %t3588 = select i1 %t3587, i64 %a2, i64 0
  %t3589 = mul i64 %t3588, %v5.{n-1}
  %t3590 = trunc i64 %t3589 to i32
  %t3591 = getelementptr i8, ptr %a1, i64 1100
  store i32 %t3590, ptr %t3591
  store i32 %t3590, ptr %a1
  ret void
}}

declare void @sink.i64(i64)

declare i64 @llvm.umin.i64(i64, i64)

declare i64 @llvm.vector.reduce.xor.v2i64(<2 x i64>)

''')
text = ''.join(parts)
print(text, end='')
