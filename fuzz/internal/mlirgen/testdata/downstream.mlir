!queue = !acme.queue<depth = 4>
#fast = #acme.mode<fast>
acme.device @chip attributes {mode = #fast} {
  acme.buffer @weights : tensor<16x8xf32>
  acme.kernel @step(%in: tensor<16x8xf32>, %q: !queue) -> tensor<16x8xf32> {
    %w = acme.read @weights : tensor<16x8xf32> loc("model.py":3:1)
    %sum = acme.blend %in, %w mode(#fast) {scale = 2 : i32} : tensor<16x8xf32> loc(#line)
    acme.repeat %i upto 12 {
      %t = acme.rotate %sum by %i : tensor<16x8xf32>
      acme.push %t into %q : tensor<16x8xf32>, !queue
    }
    acme.return %sum : tensor<16x8xf32>
  }
}
#line = loc("model.py":4:1)
