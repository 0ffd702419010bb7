// RUN: mlir-opt-22 --async-runtime-ref-counting < %s
// A miscompile in 16, 22: A live value is dropped on an edge that was split for another.
// Tracker: none found
func.func @f(%a0: i1, %a1: !async.token, %a2: !async.value<i32>) {
  cf.cond_br %a0, ^bb1, ^bb2
^bb1:
  async.runtime.await %a1 : !async.token
  cf.br ^bb2
^bb2:
  async.runtime.set_available %a2 : !async.value<i32>
  return
}
