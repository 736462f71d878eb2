// RUN: pyopt %s | FileCheck %s
// The builtin attributes other than constant tensors.
"t.ints"() {a = 255 : i8, b = 255 : ui8, c = -128 : si8, d = 1 : i1, e = 0x10, f = 340282366920938463463374607431768211455 : ui128} : () -> ()
"t.floats"() {a = 1., b = -0.0 : f32, c = 0x7FC00001 : f32, d = 0xFC00 : f16, e = 1.5 : f80, f = 0x7FFF8000000000000000000000000001 : f128} : () -> ()
"t.tiny"() {a = 6.0 : f4E2M1FN, b = 0.25 : f8E8M0FNU, c = 0x80 : f8E4M3FNUZ, d = 448.0 : f8E4M3FN, e = 0.1 : tf32} : () -> ()
"t.arrays"() {a = [1, 2 : i32, 3.0, 4.0 : f32, 0x7FF0000000000000 : f64, unit, [], i8], b = array<i8>, c = array<f32: 1.0, -2.5>, d = array<i16: -1, 0x10>} : () -> ()
"t.names"() {z, "quoted key" = @a::@"b c"::@d, typed = "s" : i8, nested = {b = {}, a = unit}} : () -> ()
"t.distinct"() {a = distinct[7]<>, b = distinct[3]<42 : i8>, c = distinct[7]<>, d = distinct[4]<42 : i8>} : () -> ()
"t.maps"() {a = affine_map<(i, j)[n] -> (2 + j + i, 3 * (n + i) * 2, i - (i floordiv 4) * 4, (i * 8 + j) mod 4, (i * 6) ceildiv 3)>} : () -> ()
"t.sets"() {a = affine_set<(i)[n] : (i >= 0, i <= n - 1, i mod 2 == 0)>, b = affine_set<() : ()>} : () -> ()
"t.bare"() <42 : i8> : () -> ()

// CHECK: #distinct = distinct[0]<42 : i8>
// CHECK-NEXT: #distinct1 = distinct[1]<42 : i8>
// CHECK-NEXT: #map = affine_map<(d0, d1)[s0] -> (d0 + d1 + 2, (d0 + s0) * 6, d0 mod 4, d1 mod 4, d0 * 2)>
// CHECK-NEXT: #set = affine_set<(d0)[s0] : (d0 >= 0, -d0 + s0 - 1 >= 0, d0 mod 2 == 0)>
// CHECK-NEXT: #set1 = affine_set<() : (0 == 0)>
// CHECK-NEXT: module {
// CHECK-NEXT:   "t.ints"() {a = -1 : i8, b = 255 : ui8, c = -128 : si8, d = true, e = 16 : i64, f = 340282366920938463463374607431768211455 : ui128} : () -> ()
// CHECK-NEXT:   "t.floats"() {a = 1.000000e+00 : f64, b = -0.000000e+00 : f32, c = 0x7FC00001 : f32, d = 0xFC00 : f16, e = 1.500000e+00 : f80, f = 0x7FFF8000000000000000000000000001 : f128} : () -> ()
// CHECK-NEXT:   "t.tiny"() {a = 6.000000e+00 : f4E2M1FN, b = 2.500000e-01 : f8E8M0FNU, c = 0x80 : f8E4M3FNUZ, d = 4.480000e+02 : f8E4M3FN, e = 9.997550e-02 : tf32} : () -> ()
// CHECK-NEXT:   "t.arrays"() {a = [1, 2 : i32, 3.000000e+00, 4.000000e+00 : f32, 0x7FF0000000000000 : f64, unit, [], i8], b = array<i8>, c = array<f32: 1.000000e+00, -2.500000e+00>, d = array<i16: -1, 16>} : () -> ()
// CHECK-NEXT:   "t.names"() {nested = {a, b = {}}, "quoted key" = @a::@"b c"::@d, typed = "s" : i8, z} : () -> ()
// CHECK-NEXT:   "t.distinct"() {a = distinct[2]<>, b = #distinct, c = distinct[2]<>, d = #distinct1} : () -> ()
// CHECK-NEXT:   "t.maps"() {a = #map} : () -> ()
// CHECK-NEXT:   "t.sets"() {a = #set, b = #set1} : () -> ()
// CHECK-NEXT:   "t.bare"() <42 : i8> : () -> ()
// CHECK-NEXT: }
