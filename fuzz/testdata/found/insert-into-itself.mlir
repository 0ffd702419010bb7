// RUN: mlir-opt-22 --canonicalize < %s
// A hang in 22: A vector.insert into its own result, in a graph region, is visited without end.
// Tracker: like https://github.com/llvm/llvm-project/pull/221152
%zero = arith.constant 0 : i32
%lanes = vector.insert %zero, %lanes[1] : i32 into vector<4xi32>
