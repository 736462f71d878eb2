// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-op-generic=false | FileCheck %s
// RUN: pyopt %s '--stablehlo-refine-arguments=types=tensor<2xi8>' --stablehlo-refine-shapes --inline --symbol-dce | FileCheck %s --check-prefix=STATIC
// RUN: pyopt %s --run --input='dense<[1, 2]> : tensor<2xi8>' | FileCheck %s --check-prefix=RESULT

"sdy.mesh"() <{mesh = #sdy.mesh<["x"=2]>, sym_name = "a"}> : () -> ()
"sdy.mesh"() <{mesh = #sdy.mesh<["x"=2]>, sym_name = "b"}> : () -> ()

// CHECK:      %0 = sdy.sharding_constraint %arg0 <@a, [{"x", ?}p1]> : tensor<?xi8>
// CHECK-NEXT: %1 = sdy.sharding_constraint %0 <@b, [{"x", ?}p1]> : tensor<?xi8>
// CHECK-NEXT: %2 = sdy.reshard %1 <mesh<["y"=2]>, [{}], replicated={"y"}> {note} : tensor<?xi8>
func.func private @spread(%x: tensor<?xi8>) -> tensor<?xi8> {
  %0 = sdy.sharding_constraint %x <@a, [{"x", ?}p1]> : tensor<?xi8>
  %1 = sdy.sharding_constraint %0 <@b, [{"x", ?}p1]> : tensor<?xi8>
  %2 = sdy.reshard %1 <mesh<["y"=2]>, [{}], replicated={"y"}> {note} : tensor<?xi8>
  return %2 : tensor<?xi8>
}

// STATIC:         func.func @main(%arg0: tensor<2xi8>) -> tensor<2xi8>
// STATIC-COUNT-2: sdy.sharding_constraint {{.*}} : tensor<2xi8>
// STATIC-NEXT:    sdy.reshard {{.*}} : tensor<2xi8>
// STATIC-NEXT:    stablehlo.negate %2 : tensor<2xi8>
// STATIC-NEXT:    sdy.sharding_constraint %3 <@a, [{}]> : tensor<2xi8>
// RESULT: dense<[-1, -2]> : tensor<2xi8>
func.func @main(%x: tensor<?xi8>) -> tensor<?xi8> {
  %0 = call @spread(%x) : (tensor<?xi8>) -> tensor<?xi8>
  %1 = stablehlo.negate %0 : tensor<?xi8>
  %unused = sdy.sharding_constraint %1 <@a, [{}]> : tensor<?xi8>
  return %1 : tensor<?xi8>
}
