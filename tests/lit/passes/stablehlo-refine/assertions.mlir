// RUN: pyopt %s --split-input-file --verify-diagnostics --stablehlo-check-shape-assertions | FileCheck %s
// RUN: not pyopt %s --split-input-file --stablehlo-check-shape-assertions=enable-shape-assertions=false | FileCheck %s --check-prefix=UNCHECKED

func.func @holds(%x: tensor<i32>) {
  %yes = stablehlo.constant dense<true> : tensor<i1>
  stablehlo.custom_call @shape_assertion(%yes, %x) {error_message = "{0}", has_side_effect = true} : (tensor<i1>, tensor<i32>) -> ()
  stablehlo.custom_call @another_check(%yes) {has_side_effect = true} : (tensor<i1>) -> ()
  return
}
// CHECK:      stablehlo.constant
// CHECK-NEXT: stablehlo.custom_call @another_check

// -----

func.func @fails() {
  %no = stablehlo.constant dense<false> : tensor<i1>
  %a = stablehlo.constant dense<-7> : tensor<i32>
  %b = stablehlo.constant dense<9> : tensor<i64>
  // expected-error @+1 {{9 is not -7, in \1}}
  stablehlo.custom_call @shape_assertion(%no, %a, %b) {error_message = "{1} is not {0}, in \\1", has_side_effect = true} : (tensor<i1>, tensor<i32>, tensor<i64>) -> ()
  return
}

// -----

// UNCHECKED:      func.func @fails
// UNCHECKED:      func.func @undecided
// UNCHECKED-NEXT: return
func.func @undecided(%p: tensor<i1>) {
  // expected-error @+1 {{expects static assert_what (operand #0)}}
  stablehlo.custom_call @shape_assertion(%p) {error_message = "", has_side_effect = true} : (tensor<i1>) -> ()
  return
}

// -----

func.func @malformed(%p: tensor<i1>) {
  // expected-error @+1 {{error_message_input index less than 0}}
  stablehlo.custom_call @shape_assertion(%p) {error_message = "{0}", has_side_effect = true} : (tensor<i1>) -> ()
  return
}
