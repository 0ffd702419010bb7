#rows = affine_map<(d0, d1) -> (d0)>
#both = affine_map<(d0, d1) -> (d0, d1)>
#even = affine_set<(d0) : (d0 mod 2 == 0, d0 - 1 >= 0)>
!tile = vector<4x2xf32>
module attributes {gpu.container_module, transform.with_named_sequence} {
  memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 8 : i64}
  llvm.mlir.global internal constant @text("a { %b") {addr_space = 0 : i32}
  llvm.func @puts(!llvm.ptr) -> i32
  llvm.func @count(%n: i32 {llvm.noundef}, %p: !llvm.ptr) -> i32 attributes {no_inline} {
    %zero = llvm.mlir.constant(0 : i32) : i32
    %one = llvm.mlir.constant(1 : i32) : i32
    llvm.br ^loop(%zero : i32)
  ^done:
    %s = llvm.mlir.addressof @text : !llvm.ptr
    %r = llvm.call @puts(%s) : (!llvm.ptr) -> i32
    llvm.switch %r : i32, ^out [
      0: ^out,
      1: ^loop(%next : i32)
    ]
  ^loop(%i: i32):
    %next = llvm.add %i, %one overflow<nsw> : i32
    %q = llvm.getelementptr %p[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    llvm.store %next, %q : i32, !llvm.ptr
    %more = llvm.icmp "slt" %next, %n : i32
    llvm.cond_br %more,
      ^loop(%next : i32),
      ^done
  ^out:
    llvm.return %next : i32
  }
  gpu.module @kernels {
    gpu.func @scale(%m: memref<8xf32>) workgroup(%w: memref<8xf32, 3>) kernel {
      %t = gpu.thread_id x
      %x = memref.load %m[%t] : memref<8xf32>
      memref.store %x, %w[%t] : memref<8xf32, 3>
      gpu.barrier
      gpu.return
    }
  }
  module @inner {
    func.func private @other(i8) -> i8
    func.func private @same(%x: i8) -> i8 {
      %y = call @other(%x) : (i8) -> i8
      return %y : i8
    }
  }
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %g = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.tile_using_for %g tile_sizes [2]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.apply_patterns to %loop {
      transform.apply_patterns.canonicalization
    } : !transform.any_op
    transform.yield
  }
  func.func @launch(%m: memref<8xf32>, %n: index) {
    gpu.launch_func @kernels::@scale blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : memref<8xf32>)
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n)
               threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
      %x = memref.load %m[%tx] : memref<8xf32>
      %sum = gpu.all_reduce add %x {} : (f32) -> f32
      memref.store %sum, %m[%bx] : memref<8xf32>
      gpu.terminator
    }
    return
  }
  func.func @tensors(%a: tensor<4x8xf32>, %b: tensor<4xf32>, %x: f32) -> (tensor<4xf32>, tensor<6x8xf32>, tensor<4xi1>) {
    %sum = linalg.generic {indexing_maps = [#both, #rows], // a comment with a } in it
                           iterator_types = ["parallel", "reduction"]}
        ins(%a : tensor<4x8xf32>)
        outs(%b : tensor<4xf32>) {
    ^bb0(%in: f32, %out: f32):
      %e = math.exp %in : f32
      %s = arith.addf %e, %out : f32
      linalg.yield %s : f32
    } -> tensor<4xf32>
    %max = linalg.reduce ins(%a : tensor<4x8xf32>) outs(%sum : tensor<4xf32>) dimensions = [1]
      (%in: f32, %init: f32) {
        %m = arith.maximumf %in, %init : f32
        linalg.yield %m : f32
      }
    %twice = linalg.map { arith.addf } ins(%max, %max : tensor<4xf32>, tensor<4xf32>) outs(%b : tensor<4xf32>)
    %padded = tensor.pad %a low[1, 0] high[1, 0] {
    ^bb0(%i: index, %j: index):
      tensor.yield %x : f32
    } : tensor<4x8xf32> to tensor<6x8xf32>
    %abs = tosa.abs %twice : (tensor<4xf32>) -> tensor<4xf32>
    %less = arith.cmpf olt, %abs, %b : tensor<4xf32>
    %picked = arith.select %less, %abs, %b : tensor<4xi1>, tensor<4xf32>
    %all = scf.forall (%i) in (4) shared_outs(%o = %picked) -> (tensor<4xf32>) {
      %part = tensor.extract_slice %b[%i] [1] [1] : tensor<4xf32> to tensor<1xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %part into %o[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
      }
    }
    return %all, %padded, %less : tensor<4xf32>, tensor<6x8xf32>, tensor<4xi1>
  }
  func.func @loops(%n: index, %x: f32) -> f32 {
    %m = memref.alloc() {alignment = 64 : i64} : memref<16x16xf32>
    %r:2 = affine.for %i = 0 to %n step 2 iter_args(%p = %x, %q = %x) -> (f32, f32) {
      affine.if #even(%i) {
        affine.store %p, %m[%i, symbol(%n) floordiv 2] : memref<16x16xf32>
      } else {
        affine.for %j = 0 to 4 {}
      }
      %y = affine.load %m[%i, %i + 1] : memref<16x16xf32>
      affine.yield %q, %y : f32, f32
    }
    %v = vector.transfer_read %m[%n, %n], %r#1 {in_bounds = [true, false]} : memref<16x16xf32>, !tile
    %t = vector.transpose %v, [1, 0] : !tile to vector<2x4xf32>
    %e = vector.extract %t[1, 2] : f32 from vector<2x4xf32>
    %h = arith.truncf %e to_nearest_even : f32 to f16
    %k = scf.index_switch %n -> f32
    case 2 { %w = arith.extf %h : f16 to f32 scf.yield %w : f32 }
    default {
      scf.yield %r#0 : f32
    }
    scf.for %i = %n to %n step %n {
      vector.print str "%i"
    } {note = "kept"}
    %token, %value = async.execute -> !async.value<f32> { async.yield %k : f32 }
    async.execute [%token] (%value as %got: !async.value<f32>) {
      vector.print %got : f32
      async.yield
    }
    return %k : f32
  }
}
