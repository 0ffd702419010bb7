func.func @f(%a0: i1, %a1: !async.token, %a2: !async.value<i32>) {
  cf.cond_br %a0, ^bb1, ^bb2
^bb1:
  async.runtime.await %a1 : !async.token
  cf.br ^bb2
^bb2:
  async.runtime.set_available %a2 : !async.value<i32>
  return
}
