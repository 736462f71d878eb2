flow.executable private @a {
  flow.executable.export public @square
  builtin.module {
    func.func @square(%x: f32) -> f32 {
      %0 = arith.mulf %x, %x : f32
      return %0 : f32
    }
  }
}
flow.executable private @b {
  flow.executable.export public @power
  builtin.module {
    func.func @power(%x: f32) -> f32 {
      %0 = arith.mulf %x, %x : f32
      return %0 : f32
    }
  }
}
util.func public @main(%x: f32) {
  %0 = flow.dispatch @b::@power(%x) : (f32) -> f32
  util.return
}
