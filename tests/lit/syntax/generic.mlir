// RUN: pyopt %s --mlir-print-op-generic | FileCheck %s
// In generic form no number is used twice, and inherent attributes are properties.
func.func @a(%x: i32 {t.note}) -> i32 attributes {t.tag = affine_map<(i) -> (i)>} {
  %0 = "func.call"(%x) {callee = @b, t.other = 1} : (i32) -> i32
  return %0 : i32
}
"func.func"() ({
^bb0(%y: i32):
  %1 = "t.id"(%y) {m = affine_map<(i) -> (0)>} : (i32) -> i32
  func.return %1 : i32
}) {sym_name = "b", function_type = (i32) -> i32} : () -> ()

// CHECK: #map = affine_map<(d0) -> (d0)>
// CHECK-NEXT: #map1 = affine_map<(d0) -> (0)>
// CHECK-NEXT: "builtin.module"() ({
// CHECK-NEXT:   "func.func"() <{arg_attrs = [{t.note}], function_type = (i32) -> i32, sym_name = "a"}> ({
// CHECK-NEXT:   ^bb0(%arg1: i32):
// CHECK-NEXT:     %1 = "func.call"(%arg1) <{callee = @b}> {t.other = 1 : i64} : (i32) -> i32
// CHECK-NEXT:     "func.return"(%1) : (i32) -> ()
// CHECK-NEXT:   }) {t.tag = #map} : () -> ()
// CHECK-NEXT:   "func.func"() <{function_type = (i32) -> i32, sym_name = "b"}> ({
// CHECK-NEXT:   ^bb0(%arg0: i32):
// CHECK-NEXT:     %0 = "t.id"(%arg0) {m = #map1} : (i32) -> i32
// CHECK-NEXT:     "func.return"(%0) : (i32) -> ()
// CHECK-NEXT:   }) : () -> ()
// CHECK-NEXT: }) : () -> ()
