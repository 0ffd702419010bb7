# Command: llc -mtriple=riscv64
# Ten seconds: 8,900 instructions
# Exponent in LLVM 16, 19 and 22: 1.9, 1.6, 2.0
# Tracker: none found
# Prints the program at size N, which is the number of copies as the cases of a switch.
import sys

n = int(sys.argv[1])
parts = []
parts.append(f'''\
define void @f(ptr %in, ptr %out, i64 %n, <8 x i16> %a0, <8 x i16> %a1, <8 x i16> %a2) {{
entry:
''')
parts.append(f'''\
  br label %top
top:
''')
parts.append(f'''\
  %state = phi <8 x i16> [ %a0, %entry ], [ %result, %join ]
''')
parts.append(f'''\
  %code = load volatile i32, ptr %in
  switch i32 %code, label %join [
''')
for i in range(n):
    parts.append(f'''\
    i32 {i}, label %case.{i}
''')
parts.append(f'''\
  ]
''')
for i in range(n):
    parts.append(f'''\
case.{i}:
  %p2.{i} = getelementptr <8 x i16>, ptr %in, i64 {i+2097152}
  %x2.{i} = load <8 x i16>, ptr %p2.{i}
  %t0.{i} = icmp ugt <8 x i16> %state, %a1
  %t1.{i} = select <8 x i1> %t0.{i}, <8 x i16> %a1, <8 x i16> %state
  %t2.{i} = zext <8 x i16> %t1.{i} to <8 x i32>
  %t3.{i} = icmp eq <8 x i16> %state, zeroinitializer
  %t4.{i} = select <8 x i1> %t3.{i}, <8 x i16> %t1.{i}, <8 x i16> %x2.{i}
  %t5.{i} = zext <8 x i16> %t4.{i} to <8 x i32>
  %t6.{i} = sub nsw <8 x i32> %t2.{i}, %t5.{i}
  %t7.{i} = call <8 x i32> @llvm.abs.v8i32(<8 x i32> %t6.{i}, i1 false)
  %t8.{i} = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %t7.{i})
  %q1.{i} = getelementptr i32, ptr %out, i64 {i}
  store i32 %t8.{i}, ptr %q1.{i}
  br label %join
''')
parts.append(f'''\
join:
''')
parts.append(f'''\
  %result = phi <8 x i16> [ %state, %top ]''')
for i in range(n):
    parts.append(f'''\
, [ %t1.{i}, %case.{i} ]''')
parts.append(f'''\

''')
parts.append(f'''\
  %more = icmp ne i32 %code, -1
  br i1 %more, label %top, label %exit
exit:
''')
parts.append(f'''\
  store <8 x i16> %result, ptr %out
  ret void
}}
''')
parts.append(f'''\

declare <8 x i32> @llvm.abs.v8i32(<8 x i32>, i1)

declare i32 @llvm.vector.reduce.add.v8i32(<8 x i32>)
''')
text = ''.join(parts)
print(text, end='')
