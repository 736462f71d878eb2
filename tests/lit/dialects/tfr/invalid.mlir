// RUN: pyopt %s --split-input-file --verify-diagnostics
// What the ops and types of tfr refuse.

// expected-error @+1 {{unknown tfr type}}
func.func private @f(!tfr.matrix)

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{input and output should have the same scalar types}}
  %0 = "tfr.constant_tensor"(%x) : (f32) -> tensor<i32>
  return
}

// -----

func.func @f(%x: vector<2xf32>) {
  // expected-error @+1 {{output type should be static and ranked}}
  %0 = "tfr.constant_tensor"(%x) : (vector<2xf32>) -> tensor<?xf32>
  return
}

// -----

// expected-error @+1 {{tfr.tensor argument should be before tfr.tensor_list argument}}
tfr.func @tf__op(!tfr.tensor_list<N>, !tfr.tensor) -> !tfr.tensor

// -----

// expected-error @+1 {{1 attribute argument doesn't have a tfr.name attribute}}
tfr.func @tf__op(!tfr.tensor, i32) -> !tfr.tensor
