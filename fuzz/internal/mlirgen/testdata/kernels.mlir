func.func @conv(%in: tensor<1x10x10x3xf32>, %k: tensor<3x3x3x16xf32>, %bias: tensor<16xf32>) -> tensor<64x16xf32> {
  %e = tensor.empty() : tensor<1x8x8x16xf32>
  %b = linalg.broadcast ins(%bias : tensor<16xf32>) outs(%e : tensor<1x8x8x16xf32>) dimensions = [0, 1, 2]
  %c = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%in, %k : tensor<1x10x10x3xf32>, tensor<3x3x3x16xf32>) outs(%b : tensor<1x8x8x16xf32>) -> tensor<1x8x8x16xf32>
  %r = tensor.collapse_shape %c [[0, 1, 2], [3]] : tensor<1x8x8x16xf32> into tensor<64x16xf32>
  return %r : tensor<64x16xf32>
}
func.func @contract(%A: memref<?x?xf32>, %i: index, %acc: vector<4x8xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %p = arith.constant 0.0 : f32
  %a = vector.transfer_read %A[%i, %c0], %p : memref<?x?xf32>, vector<4x2xf32>
  %b = vector.transfer_read %A[%c0, %i], %p {in_bounds = [true, true]} : memref<?x?xf32>, vector<2x8xf32>
  %r = vector.contract {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>], iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %acc : vector<4x2xf32>, vector<2x8xf32> into vector<4x8xf32>
  vector.transfer_write %r, %A[%i, %i] : vector<4x8xf32>, memref<?x?xf32>
  %f = vector.shape_cast %r : vector<4x8xf32> to vector<32xf32>
  %m = vector.create_mask %i : vector<32xi1>
  %s = vector.multi_reduction <add>, %f, %p [0] : vector<32xf32> to f32
  return %s : f32
}
func.func @tiled(%t: tensor<?x32xi32>, %u: tensor<?x32xi32>) -> tensor<?x32xi32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %t, %c0 : tensor<?x32xi32>
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%o = %u) -> (tensor<?x32xi32>) {
    %w = affine.min affine_map<(d0)[s0] -> (4, s0 - d0)>(%i)[%n]
    %s = tensor.extract_slice %t[%i, 0] [%w, 32] [1, 1] : tensor<?x32xi32> to tensor<?x32xi32>
    %a = linalg.add ins(%s, %s : tensor<?x32xi32>, tensor<?x32xi32>) outs(%s : tensor<?x32xi32>) -> tensor<?x32xi32>
    %x = tensor.insert_slice %a into %o[%i, 0] [%w, 32] [1, 1] : tensor<?x32xi32> into tensor<?x32xi32>
    scf.yield %x : tensor<?x32xi32>
  }
  return %r : tensor<?x32xi32>
}
func.func @buf(%m: memref<16x16xf32>, %o: memref<4x4xf32>) {
  %v = memref.subview %m[2, 2] [4, 4] [1, 1] : memref<16x16xf32> to memref<4x4xf32, strided<[16, 1], offset: 34>>
  memref.copy %v, %o : memref<4x4xf32, strided<[16, 1], offset: 34>> to memref<4x4xf32>
  %t = bufferization.to_tensor %o restrict : memref<4x4xf32> to tensor<4x4xf32>
  %s = tosa.reduce_sum %t {axis = 0 : i32} : (tensor<4x4xf32>) -> tensor<1x4xf32>
  %a = tosa.add %t, %s : (tensor<4x4xf32>, tensor<1x4xf32>) -> tensor<4x4xf32>
  return
}
llvm.func @ll(%p: !llvm.ptr, %x: i32, %v: vector<4xi32>) -> i64 {
  %c = llvm.mlir.constant(3 : i32) : i32
  %a = llvm.alloca %c x i32 : (i32) -> !llvm.ptr
  llvm.store %x, %a : i32, !llvm.ptr
  %l = llvm.load %p : !llvm.ptr -> i32
  %e = llvm.extractelement %v[%c : i32] : vector<4xi32>
  %k = llvm.icmp "eq" %l, %e : i32
  %s = llvm.select %k, %l, %x : i1, i32
  %q = llvm.call_intrinsic "llvm.ctpop.i32"(%s) : (i32) -> i32
  %z = llvm.zext %q : i32 to i64
  llvm.return %z : i64
}
