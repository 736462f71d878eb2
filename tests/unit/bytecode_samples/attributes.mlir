"t.scalars"() {
  a = [unit, true, -1 : i8, 255 : ui8, -3 : si4, 0 : i0, -9223372036854775808, 18446744073709551615 : ui64, 7 : index, -2 : i100],
  b = [1.5 : f16, -0.0 : bf16, 0x7FC00001 : f32, 2.5, 1.0 : f80, 3.0 : f128, 0.5 : f8E5M2, 2.0 : tf32],
  "c d" = ["", "caf\C3\A9\00\FF", "typed" : i8, @a, @a::@"b c"::@d, {}, #t.mine<[1, @a]> : f32]
} : () -> () loc(fused<"why">["f":1:2 to 3:4, "f":1:2 to :9, "name"("g":5:6)])
"t.tensors"() {
  a = [array<i1: true, false>, array<i32>, array<f32: 1.5>, dense<[1, -2]> : tensor<2xi4>, dense<(1.0, 2.0)> : tensor<3xcomplex<f32>>],
  b = [dense<true> : tensor<11xi1>, dense<false> : tensor<3xi1>, dense<[true, false, false]> : tensor<3xi1>, dense<> : tensor<0xi1>],
  c = [dense<[true, true, true, true, true, true, true, true, false]> : tensor<9xi1>, dense<true> : tensor<i1>],
  d = [dense<["x", "y"]> : tensor<2x!t.text>, dense<"z"> : tensor<2x!t.text>, sparse<[[0, 1]], [5]> : tensor<2x2xi8>],
  e = [dense_resource<weights> : tensor<2xi32>, dense_resource<absent> : tensor<1xi8>]
} : () -> () loc(callsite("callee" at fused["f":1:1, "f":2:1]))
"t.shapes"() {
  a = [affine_map<(d0, d1)[s0] -> (d0 + s0 * 2, d1 floordiv 3, d0 mod 2, d1 ceildiv 4)>, affine_map<(d0, d1) -> (d1, d0)>],
  b = [affine_map<(d0, d1) -> (d1)>, affine_set<(d0) : (d0 - 1 >= 0, d0 == 0)>, distinct[0]<"x">, distinct[1]<"x">, distinct[0]<"x">],
  c = [tensor<?x2xf32, "sparse">, tensor<*xi1>, vector<2x[4]xi8>, vector<f32>, tuple<none, index>, (i1) -> (() -> ())],
  d = [memref<2x?xf32>, memref<4xf32, strided<[?], offset: 2>, 1>, memref<*xf32>, memref<*xf32, "far">]
} : () -> () loc(unknown)

{-#
  dialect_resources: { builtin: { weights: "0x080000000100000002000000" } },
  external_resources: { notes: { flag: true, text: "hello", data: "0x04000000AABB" } }
#-}
