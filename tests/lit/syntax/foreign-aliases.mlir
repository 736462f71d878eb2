// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s --check-prefix=LOCAL
// Aliases of other dialects' attributes keep their names, and those used in kept text stay defined.
#unused = #acme.never
#tiles = affine_map<(i) -> (i * 2)>
#size = 64 : i32
#core = #acme.core<#size, layout = #tiles>
#device = #acme.device<[#core]> : !acme.handle
"t.op"() {device = #device} : () -> ()
%0 = "t.op"() : () -> !acme.pair<i1,i8>
"t.op"(%0) : (!acme.pair<i1, i8>) -> ()

{-#
  external_resources: { acme: { note: "kept", fast: true } }
#-}

// CHECK-NOT:  #unused
// CHECK:      #map = affine_map<(d0) -> (d0 * 2)>
// CHECK-NEXT: #size = 64 : i32
// CHECK-NEXT: #core = #acme.core<#size, layout = #map>
// CHECK-NEXT: #device = #acme.device<[#core]> : !acme.handle
// CHECK:      "t.op"() {device = #device}
// CHECK:      "t.op"(%0) : (!acme.pair<i1,i8>) -> ()
// CHECK:      external_resources: {
// CHECK-NEXT:   acme: {
// CHECK-NEXT:     note: "kept",
// CHECK-NEXT:     fast: true

// LOCAL: {device = #acme.device<[#acme.core<64 : i32, layout = affine_map<(d0) -> (d0 * 2)>>]> : !acme.handle}
