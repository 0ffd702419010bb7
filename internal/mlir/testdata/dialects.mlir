#sparse = #sparse_tensor.encoding<{
  map = (i, j) -> (i : dense, j : compressed)
}>
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.GlobalVariable @g bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>
  spirv.func @pick(%c: i1, %x: i32) -> i32 "None" {
    %v = spirv.Variable : !spirv.ptr<i32, Function>
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^merge
    ^then:
      spirv.Store "Function" %v, %x : i32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    %r = spirv.Load "Function" %v : i32
    spirv.ReturnValue %r : i32
  }
}
pdl.pattern @fold : benefit(1) {
  %t = type
  %x = operand : %t
  %root = operation "arith.addi"(%x, %x : !pdl.value, !pdl.value) -> (%t : !pdl.type)
  rewrite %root {
    erase %root
    replace %root with (%x : !pdl.value)
  }
}
emitc.include <"stdint.h">
emitc.func @c(%x: i32, %n: !emitc.size_t) -> i32 {
  %e = expression %x : (i32) -> i32 {
    %s = add %x, %x : (i32, i32) -> i32
    yield %s : i32
  }
  for %i = %n to %n step %n : !emitc.size_t {
    verbatim "// }"
    call_opaque "f"(%e) : (i32) -> ()
  }
  return %e : i32
}
irdl.dialect @toy {
  irdl.operation @neg {
    %t = irdl.is f32
    irdl.operands(x: %t)
    irdl.results(y: %t)
  }
}
llvm.mlir.global internal @pair() : !llvm.struct<(i32, ptr)> {
  %u = llvm.mlir.undef : !llvm.struct<(i32, ptr)>
  llvm.return %u : !llvm.struct<(i32, ptr)>
}
llvm.func @personality(...) -> i32
llvm.func @throws(%x: i32) -> i32 attributes {personality = @personality} {
  %r = llvm.invoke @throws(%x) to ^ok unwind ^pad : (i32) -> i32
^ok:
  llvm.return %r : i32
^pad:
  %l = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %l : !llvm.struct<(ptr, i32)>
}
func.func @parallel(%m: memref<?xf32, strided<[2], offset: ?>>, %n: index, %z: f32, %k: i32) -> f32 {
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) {
        omp.yield
      }
    }
    omp.terminator
  }
  affine.parallel (%i, %j) = (0, 0) to (symbol(%n), 8) step (1, 2) {
    affine.store %z, %m[%i + %j] : memref<?xf32, strided<[2], offset: ?>>
  }
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%z) -> f32 {
    %x = memref.load %m[%i] : memref<?xf32, strided<[2], offset: ?>>
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      %s = arith.addf %a, %b fastmath<fast> : f32
      scf.reduce.return %s : f32
    }
  }
  %f = constant @masked : (vector<[4]xf32>, vector<[4]xi1>) -> f32
  %c = index.cmp ult(%n, %n)
  cf.assert %c, "never"
  return %r : f32
}
func.func @masked(%v: vector<[4]xf32>, %mask: vector<[4]xi1>) -> f32 {
  %r = vector.mask %mask { vector.reduction <add>, %v : vector<[4]xf32> into f32 } : vector<[4]xi1> -> f32
  return %r : f32
}
func.func @shapes(%s: tensor<?x8xf64, #sparse>, %t: tensor<2x6xi32>) -> tensor<2x2x3xi32> {
  sparse_tensor.foreach in %s : tensor<?x8xf64, #sparse> do {
  ^bb0(%i: index, %j: index, %x: f64):
    vector.print %x : f64
  }
  %b = arith.constant dense_resource<blob> : tensor<1xi32>
  %e = tensor.expand_shape %t [[0], [1, 2]] output_shape [2, 2, 3]
      : tensor<2x6xi32> into tensor<2x2x3xi32>
  %x = builtin.unrealized_conversion_cast %e : tensor<2x2x3xi32> to i8
  return %e : tensor<2x2x3xi32>
}
{-#
  dialect_resources: {
    builtin: {
      blob: "0x0400000001000000"
    }
  }
#-}
