#place = loc("in.c":3:1)
#set = affine_set<(d0) : (d0 - 2 >= 0)>
!cell = memref<?xf32, strided<[2]>>
"memref.global"() {sym_name = "table", type = memref<2xi8>, initial_value = dense<[1, 2]> : tensor<2xi8>} : () -> ()
%self = arith.addi %self, %later {note} : i8
%later = arith.constant -1 : i8 loc(#place)
module @inner {
  func.func @"odd name"(%a: i1 {my.note = "a, }"}) -> (i1 {my.result}) {
    return %a : i1
  }
  "llvm.func"() ({
  ^bb0(%x: i32, %c: i1):
    "llvm.br"(%x)[^bb1] : (i32) -> ()
  ^bb1(%y: i32):
    "llvm.return"() : () -> ()
  }) {function_type = !llvm.func<void (i32, i1)>, sym_name = "low"} : () -> ()
}
func.func @mixed(%t: tensor<2xf16>, %i: index loc("in.c":1:1), %m: !cell, %n: i32) -> (tensor<2xf16>, i32) {
  %sum = arith.addf %t, %t : tensor<2xf16>
  %tenth = arith.constant 0.1 : f16
  %nan = arith.constant 0x7FC00001 : f32
  %lanes = arith.constant dense<[true, false]> : vector<2xi1>
  "affine.if"(%i) ({
    "memref.store"(%nan, %m, %i) : (f32, !cell, index) -> ()
    "affine.yield"() : () -> ()
  }, {
  }) {condition = #set} : (index) -> ()
  %r:2 = scf.while (%k = %n) : (i32) -> (i32, i32) {
    %more = arith.cmpi sgt, %k, %n : i32
    %lo, %hi = arith.mului_extended %k, %n : i32
    scf.condition(%more) %lo, %hi : i32, i32
  } do {
  ^body(%p: i32, %q: i32):
    %less = arith.subi %p, %q overflow<nsw, nuw> : i32
    %exact = arith.divsi %less, %q exact : i32
    scf.yield %exact : i32
  }
  scf.for %j = %n to %r#0 step %r#1 : i32 {
  }
  return %sum, %r#1 : tensor<2xf16>, i32
}
