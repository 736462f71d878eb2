// RUN: pyopt %s --split-input-file --sccp | FileCheck %s

// A value that is constant only on the first trip is not folded into its users; one that is on every trip is.

func.func @walk(%table: tensor<8xi32>, %end: index) -> (index, i32, i32) {
  %start = arith.constant 0 : index
  %one = arith.constant 1 : index
  %six = arith.constant 6 : i32
  cf.br ^loop(%start, %six : index, i32)
^loop(%at: index, %fixed: i32):
  %offset = affine.apply affine_map<(d0) -> (d0 * 2 + 1)>(%at)
  %capped = affine.min affine_map<(d0)[s0] -> (d0, s0)>(%offset)[%end]
  %entry = tensor.extract %table[%capped] : tensor<8xi32>
  %square = arith.muli %fixed, %fixed : i32
  %next = arith.addi %at, %one : index
  %more = arith.cmpi ult, %next, %end : index
  cf.cond_br %more, ^loop(%next, %fixed : index, i32), ^done
^done:
  return %offset, %entry, %square : index, i32, i32
}

// CHECK: %[[SQUARE:[a-z0-9_]+]] = arith.constant 36 : i32
// CHECK: ^{{[a-z0-9_]+}}(%[[AT:[a-z0-9_]+]]: index
// CHECK: %[[OFFSET:[a-z0-9_]+]] = affine.apply {{.*}}%[[AT]]{{[])]}}
// CHECK: %[[CAPPED:[a-z0-9_]+]] = affine.min {{.*}}%[[OFFSET]]{{[]),]}}
// CHECK: %[[ENTRY:[a-z0-9_]+]] = tensor.extract %{{[a-z0-9_]+}}[%[[CAPPED]]]
// CHECK: return %[[OFFSET]], %[[ENTRY]], %[[SQUARE]] :
// CHECK-LABEL: {{^// -+$}}

// -----

// A branch that is never taken gives no value, and a loop that runs once does not feed itself.

func.func @paths(%x: i32, %n: index) -> (i32, i32, i32, i32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : i32
  %picked = scf.index_switch %one -> i32
  case 1 {
    scf.yield %three : i32
  }
  default {
    scf.yield %x : i32
  }
  %once = scf.for %i = %zero to %one step %one iter_args(%a = %three) -> i32 {
    %b = arith.muli %a, %picked : i32
    scf.yield %b : i32
  }
  %often = scf.for %i = %zero to %n step %one iter_args(%a = %three) -> i32 {
    %b = arith.muli %a, %picked : i32
    scf.yield %b : i32
  }
  cf.switch %once : i32, [default: ^end(%x : i32), 9: ^end(%three : i32)]
^end(%passed: i32):
  return %picked, %once, %often, %passed : i32, i32, i32, i32
}

// CHECK: %[[OFTEN:[0-9]+]] = scf.for
// CHECK: return %c3_i32, %c9_i32, %[[OFTEN]], %c3_i32 :
// CHECK-LABEL: {{^// -+$}}

// -----

// An argument is constant only if every use of the function is a call in sight.

func.func private @hidden(%x: i32) -> i32 {
  return %x : i32
}
func.func private @named(%x: i32) -> i32 {
  return %x : i32
}
func.func private @leaves(%x: i32) -> i32 {
  %four = arith.constant 4 : i32
  acme.maybe {
    acme.return_from_function %x
  }
  return %four : i32
}
func.func @main() -> (i32, i32, i32) {
  %two = arith.constant 2 : i32
  %0 = call @hidden(%two) : (i32) -> i32
  %1 = call @named(%two) : (i32) -> i32
  %2 = call @leaves(%two) : (i32) -> i32
  acme.register @named
  return %0, %1, %2 : i32, i32, i32
}

// CHECK: return %c2_i32 : i32
// CHECK: return %arg0 : i32
// CHECK: return %c2_i32, %1, %2 :
