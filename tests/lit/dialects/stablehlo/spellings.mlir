// RUN: pyopt %s --split-input-file --verify-diagnostics | FileCheck %s

// What is read in another spelling than it is written in, and what keeps a longer form so that nothing is lost.

// CHECK-LABEL: func.func private @attributes(tensor<?xf32, #stablehlo.bounds<3>>)
// CHECK-SAME:    a = #stablehlo.conv<[b, f]x[o, i]->[f, b]>
// CHECK-SAME:    b = #stablehlo.conv<raw input_batch_dimension = 2, input_feature_dimension = 0,
// CHECK-SAME:    c = #stablehlo.gather<offset_dims = [1]>
func.func private @attributes(tensor<?xf32, #stablehlo.type_extensions<bounds = [3]>>) attributes {
  a = #stablehlo.conv<raw input_feature_dimension = 1, kernel_input_feature_dimension = 1, output_batch_dimension = 1>,
  b = #stablehlo.conv<raw input_batch_dimension = 2>,
  c = #stablehlo.gather<index_vector_dim = 0, start_index_map = [], offset_dims = [1],>
}

func.func @ops(%x: tensor<4xf32>, %s: tensor<f32>, %t: !stablehlo.token, %p: tensor<i1>) {
  // CHECK: stablehlo.slice %arg0 [0:2] :
  %0 = stablehlo.slice %x [0:2:1] : (tensor<4xf32>) -> tensor<2xf32>
  // CHECK: stablehlo.after_all %arg2 : !stablehlo.token
  %1 = stablehlo.after_all %t : (!stablehlo.token) -> !stablehlo.token
  // CHECK: "stablehlo.dynamic_slice"(%arg1)
  %2 = stablehlo.dynamic_slice %s, , sizes = [] : (tensor<f32>) -> tensor<f32>
  // CHECK: reducer(
  // CHECK-NEXT: stablehlo.add {{.*}} {t.kept}
  %3 = stablehlo.reduce(%x init: %s) across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
   reducer(%a: tensor<f32>, %b: tensor<f32>) {
    %sum = stablehlo.add %a, %b {t.kept} : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }
  // CHECK: "stablehlo.while"(%arg0)
  %4 = "stablehlo.while"(%x) ({
  ^bb0(%a: tensor<?xf32>):
    stablehlo.return %p : tensor<i1>
  }, {
  ^bb0(%a: tensor<?xf32>):
    stablehlo.return %a : tensor<?xf32>
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @applies(%x: tensor<4xf32>, %s: tensor<f32>) {
  // expected-error @+1 {{expected 'applies' to name one of}}
  %0 = stablehlo.reduce(%x init: %s) applies stablehlo.subtract across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return
}

// -----

// expected-error @+1 {{expected 'b', 'f' and spatial dimensions from 0 up, each once}}
func.func private @layout() attributes {a = #stablehlo.conv<[b, 1, f]x[0, i, o]->[b, 0, f]>}
