#m = affine_map<(d0)[s0] -> (d0 + s0)>
module @top attributes {a.b = 1} {
func.func private @ext(i32 {foo.bar}) -> (i32, f32)
func.func @f(%a: i32, %i: index, %m: memref<4xi32>, %x: f32, %t: !async.token, %g: !async.group, %vv: !async.value<i32>) -> i32 attributes {x.y} {
  %c = arith.constant 1.5 : f32
  %v = arith.constant dense<3> : vector<2xi8>
  %b = arith.constant true
  %s = arith.addi %a, %a : i32
  %f = arith.addf %x, %c fastmath<nnan,ninf> : f32
  %fc = arith.cmpf olt, %x, %c : f32
  %k = arith.cmpi ult, %a, %s : i32
  %e = arith.extsi %a : i32 to i64
  %t1 = arith.trunci %a : i32 to i8
  %sh = arith.shrui %a, %a : i32
  %lo, %hi = arith.addui_extended %a, %a : i32, i1
  %ap = affine.apply #m(%i)[%i]
  %al = memref.alloca() : memref<2x2xi8>
  %l = memref.load %m[%i] : memref<4xi32>
  %r:2 = func.call @ext(%a) : (i32) -> (i32, f32)
  %tok = async.runtime.create : !async.token
  %gr = async.runtime.create_group %i : !async.group
  %rank = async.runtime.add_to_group %tok, %gr : !async.token
  async.runtime.add_ref %t {count = 1 : i64} : !async.token
  async.runtime.await %t : !async.token
  async.runtime.store %a, %vv : !async.value<i32>
  %ld = async.runtime.load %vv : !async.value<i32>
  %er = async.runtime.is_error %t : !async.token
  %z = scf.for %j = %i to %i step %i iter_args(%q = %a) -> (i32) { scf.yield %q : i32 }
  scf.if %k { memref.store %a, %m[%i] : memref<4xi32> }
  cf.switch %a : i32, [ default: ^a(%a : i32), 4: ^b, -5: ^a(%s : i32) ]
^a(%p: i32):
  cf.cond_br %k, ^a(%p : i32), ^b
^b:
  return %a : i32
}}
