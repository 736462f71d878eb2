// RUN: pyopt %s --split-input-file --canonicalize --cse | FileCheck %s
// What pyopt does not know is neither removed, merged nor moved across.

func.func @effects(%x: i32) {
  %a = "t.read"(%x) : (i32) -> i32
  %b = "t.read"(%x) : (i32) -> i32
  %c = acme.read %x : i32
  %d = acme.read %x : i32
  return
}
// CHECK-LABEL: func.func @effects(%arg0: i32) {
// CHECK-NEXT:    %0 = "t.read"(%arg0) : (i32) -> i32
// CHECK-NEXT:    %1 = "t.read"(%arg0) : (i32) -> i32
// CHECK-NEXT:    %c = acme.read %arg0 : i32
// CHECK-NEXT:    %d = acme.read %arg0 : i32
// CHECK-NEXT:    return
// CHECK-NEXT:  }

// -----

func.func @boundaries() {
  %outer = arith.constant 3 : i32
  acme.launch %outer {
    %one = arith.constant 1 : i32
    %two = arith.constant 2 : i32
    %inner = arith.addi %one, %two : i32
    acme.use %inner
  }
  return
}
// CHECK-LABEL: func.func @boundaries() {
// CHECK-NEXT:    %c3_i32 = arith.constant 3 : i32
// CHECK-NEXT:    acme.launch %c3_i32 {
// CHECK-NEXT:      %c3_i32_0 = arith.constant 3 : i32
// CHECK-NEXT:      acme.use %c3_i32_0
// CHECK-NEXT:    }
// CHECK-NEXT:    return
// CHECK-NEXT:  }

// -----

func.func @known_to_be_pure(%x: tensor<2xf32>) -> tensor<2xf32> {
  %a = stablehlo.negate %x : tensor<2xf32>
  %b = stablehlo.negate   %x : tensor<2xf32>
  %unused = math.exp %x : tensor<2xf32>
  %constant = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %c = acme.custom_call @log(%a) : (tensor<2xf32>) -> tensor<2xf32>
  %sum = stablehlo.add %a, %b : tensor<2xf32>
  return %sum : tensor<2xf32>
}
// CHECK-LABEL: func.func @known_to_be_pure(%arg0: tensor<2xf32>) -> tensor<2xf32> {
// CHECK-NEXT:    %0 = stablehlo.negate %arg0 : tensor<2xf32>
// CHECK-NEXT:    %c = acme.custom_call @log(%0) : (tensor<2xf32>) -> tensor<2xf32>
// CHECK-NEXT:    %1 = stablehlo.add %0, %0 : tensor<2xf32>
// CHECK-NEXT:    return %1 : tensor<2xf32>
// CHECK-NEXT:  }

// -----

func.func private @g()
func.func @casts_and_indirect_calls(%x: i32) -> i32 {
  %f = constant @g : () -> ()
  call_indirect %f() : () -> ()
  %0 = builtin.unrealized_conversion_cast %x : i32 to f32
  %1 = builtin.unrealized_conversion_cast %0 : f32 to i32
  return %1 : i32
}
// CHECK-LABEL: func.func private @g()
// CHECK-NEXT:  func.func @casts_and_indirect_calls(%arg0: i32) -> i32 {
// CHECK-NEXT:    call @g() : () -> ()
// CHECK-NEXT:    return %arg0 : i32
// CHECK-NEXT:  }

// -----

// A block that is never reached may still be part of an unknown op's structure.
acme.loop {
  acme.branch ^merge
^continue:
  acme.branch ^merge
^merge:
  acme.merge
}
// CHECK:      acme.branch ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT:   acme.branch ^bb2
