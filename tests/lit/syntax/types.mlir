// RUN: pyopt %s | FileCheck %s
// Every builtin type, in odd spellings too.
"t.scalars"() : () -> (i0, i1, si7, ui1024, index, none, complex<i8>, complex<f80>)
"t.floats"() : () -> (f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E3M4, f8E4M3, f8E4M3FN, f8E4M3FNUZ, f8E4M3B11FNUZ)
"t.floats"() : () -> (f8E5M2, f8E5M2FNUZ, f8E8M0FNU, bf16, f16, tf32, f32, f64, f80, f128)
"t.tensors"() : () -> (tensor<f32>, tensor<* x i1>, tensor<0x0x?xf32>, tensor< 4 x vector<2xf16>, "enc" >)
"t.vectors"() : () -> (vector<f32>, vector<2x[4]xindex>, vector<[ 8 ] x 3 x i1>)
"t.memrefs"() : () -> (memref<*xf32, 3>, memref<2xf32, 0>, memref<2x?xf32, strided<[?, -1], offset: ?>, "far">)
"t.layouts"() : () -> (memref<2xf32, affine_map<(i) -> (i)>>, memref<2xf32, affine_map<(i) -> (i + 1)>, 1 : i32>)
"t.nested"() : () -> (tuple<>, tuple<i1, tuple<f32>>, () -> (), (i1) -> (() -> i1), (() -> ()) -> (i1, i2))
"t.foreign"() : () -> (!acme.bit, !acme<bit>, !acme<"a b">, !acme.box<[1, {x = (2)}] -> i1>, tensor<2x!acme.bit>)
"t.long"() : () -> tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1>

// CHECK: !tuple = tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1>
// CHECK-NEXT: #map = affine_map<(d0) -> (d0 + 1)>
// CHECK-NEXT: module {
// CHECK-NEXT:   %0:8 = "t.scalars"() : () -> (i0, i1, si7, ui1024, index, none, complex<i8>, complex<f80>)
// CHECK-NEXT:   %1:8 = "t.floats"() : () -> (f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E3M4, f8E4M3, f8E4M3FN, f8E4M3FNUZ, f8E4M3B11FNUZ)
// CHECK-NEXT:   %2:10 = "t.floats"() : () -> (f8E5M2, f8E5M2FNUZ, f8E8M0FNU, bf16, f16, tf32, f32, f64, f80, f128)
// CHECK-NEXT:   %3:4 = "t.tensors"() : () -> (tensor<f32>, tensor<*xi1>, tensor<0x0x?xf32>, tensor<4xvector<2xf16>, "enc">)
// CHECK-NEXT:   %4:3 = "t.vectors"() : () -> (vector<f32>, vector<2x[4]xindex>, vector<[8]x3xi1>)
// CHECK-NEXT:   %5:3 = "t.memrefs"() : () -> (memref<*xf32, 3>, memref<2xf32>, memref<2x?xf32, strided<[?, -1], offset: ?>, "far">)
// CHECK-NEXT:   %6:2 = "t.layouts"() : () -> (memref<2xf32>, memref<2xf32, #map, 1 : i32>)
// CHECK-NEXT:   %7:5 = "t.nested"() : () -> (tuple<>, tuple<i1, tuple<f32>>, () -> (), (i1) -> (() -> i1), (() -> ()) -> (i1, i2))
// CHECK-NEXT:   %8:5 = "t.foreign"() : () -> (!acme.bit, !acme.bit, !acme<"a b">, !acme.box<[1, {x = (2)}] -> i1>, tensor<2x!acme.bit>)
// CHECK-NEXT:   %9 = "t.long"() : () -> !tuple
// CHECK-NEXT: }
