// RUN: pyopt %s --split-input-file --verify-diagnostics -o /dev/null

func.func @f(%t: tensor<?xf32>) {
  // expected-error @+1 {{value set has 1 dynamic dimensions but only 0 dimension values are attached}}
  %0 = flow.tensor.clone %t : tensor<?xf32>
  return
}

// -----

func.func @f(%s: tensor<4xf32>, %t: tensor<?xf32>, %i: index) {
  // expected-error @+1 {{value set has 0 dynamic dimensions but only 1}}
  flow.dispatch @e::@f(%s, %t) : (tensor<4xf32>{%i}, tensor<?xf32>) -> ()
  return
}

// -----

func.func @f(%s: tensor<4xf32>, %i: index) {
  // expected-error @+1 {{tied operand not found for result reference %i}}
  %0 = flow.dispatch @e::@f[%i](%s) : (tensor<4xf32>) -> %i
  return
}

// -----

func.func @f(%s: tensor<4xf32>) {
  // expected-error @+1 {{result #0 tied to invalid operand index 1}}
  %0 = "flow.dispatch"(%s) <{entry_points = [@e::@f], operandSegmentSizes = array<i32: 0, 1, 0, 0>, tied_operands = [1 : index]}> : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{at least one entry point reference is required}}
  "flow.dispatch"() <{entry_points = [], operandSegmentSizes = array<i32: 0, 0, 0, 0>}> : () -> ()
  return
}

// -----

flow.executable @e {
  flow.executable.export @f workgroups(%n: index) -> (index, index, index) {
    flow.return %n, %n, %n : index, index, index
  }
}
// expected-error @+1 {{entry point expects 1 arguments but dispatch provides 0}}
flow.dispatch @e::@f() : () -> ()

// -----

// expected-error @+1 {{expects parent op 'flow.executable'}}
flow.executable.export @f

// -----

// expected-error @+1 {{must return the XYZ dimension counts}}
flow.executable @e { flow.executable.export @f workgroups(%n: index) -> (index, index, index) { flow.return %n : index } }

// -----

// expected-error @+1 {{must return the XYZ dimension counts}}
flow.executable @e { flow.executable.export @f workgroups(%n: index) -> index { flow.return %n : index } }

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{workload operands and workgroup count args mismatch (2 vs 1)}}
  flow.dispatch.workgroups[%i, %i]() : () -> () = () { flow.return } count(%n: index) -> (index, index, index) { flow.return %n, %n, %n : index, index, index }
  return
}

// -----

func.func @f(%t: tensor<2xindex>) {
  // expected-error @+1 {{index types must not cross the dispatch boundary}}
  flow.dispatch.workgroups(%t) : (tensor<2xindex>) -> () = () { flow.return }
  return
}

// -----

func.func @f(%s: tensor<4xf32>) {
  // expected-error @+1 {{number of results (1) does not match number of returned values (0)}}
  %0 = flow.dispatch.region -> (tensor<4xf32>) { flow.return }
  return
}

// -----

func.func @f(%s: tensor<4xf32>) {
  // expected-error @+1 {{operand types do not match with parent results}}
  %0 = flow.dispatch.region -> (tensor<2xf32>) { flow.return %s : tensor<4xf32> }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{only ranked tensor results are allowed}}
  %0 = flow.dispatch.region -> (index) { flow.return %i : index }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{expected a body}}
  %0 = flow.dispatch.region -> (tensor<f32>) {}
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{dimension 3 out of bounds of dispatch dimensions}}
  %0 = flow.dispatch.workgroup.id[3] : index
  return
}

// -----

func.func @f(%s: tensor<4xf32>) {
  // expected-error @+1 {{all of {source, result} have same element type}}
  %0 = flow.tensor.reshape %s : tensor<4xf32> -> tensor<4xi32>
  return
}

// -----

func.func @f(%s: tensor<4xf32>) {
  // expected-error @+1 {{the operand shape and result shape are not compatible}}
  %0 = flow.tensor.encode %s : tensor<4xf32> -> tensor<3xf32>
  return
}

// -----

func.func @f(%s: tensor<4xf32>, %i: index) {
  // expected-error @+1 {{all of {source, result} have same rank}}
  %0 = flow.tensor.slice %s[%i for %i] : tensor<4xf32> -> tensor<1x1xf32>
  return
}

// -----

func.func @f(%s: tensor<4xf32>, %u: tensor<2xi32>, %i: index) {
  // expected-error @+1 {{have same element type}}
  %0 = flow.tensor.update %u, %s[%i] : tensor<2xi32> -> %s as tensor<4xf32>
  return
}

// -----

// expected-error @+1 {{undefined external call: g}}
flow.call @g() : () -> ()

// -----

flow.func private @g(%a: i32)
// expected-error @+1 {{function type mismatch; expected '() -> ()' but callee is '(i32) -> ()'}}
flow.call @g() : () -> ()
