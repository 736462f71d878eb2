// RUN: pyopt %s --split-input-file --verify-diagnostics
// The rules of functions, calls and returns.

// expected-error @+1 {{symbol declaration cannot have public visibility}}
func.func @f()

// -----

// expected-error @+1 {{expected non-empty function body}}
func.func @f() {}

// -----

// expected-error @+1 {{arguments may only have dialect attributes}}
func.func private @f(i1 {plain})

// -----

// expected-error @+1 {{expected SSA identifier}}
func.func private @f(%a: i1, i1)

// -----

// expected-error @+1 {{entry block must have 1 arguments to match function signature}}
func.func @f(i1) {
  return
}

// -----

func.func @f() -> i1 {
  // expected-error @+1 {{has 0 operands, but enclosing function (@f) returns 1}}
  return
}

// -----

func.func @f(%a: i8) -> i1 {
  // expected-error @+1 {{type of return operand 0 ('i8') doesn't match function result type ('i1')}}
  return %a : i8
}

// -----

func.func @f() {
  // expected-error @+1 {{'g' does not reference a valid function}}
  call @g() : () -> ()
  return
}

// -----

func.func @f(%a: i1) {
  // expected-error @+1 {{incorrect number of operands for callee}}
  call @f() : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{reference to function with mismatched type}}
  %0 = constant @f : (i1) -> ()
  return
}

// -----

// expected-error @+1 {{expects parent op 'func.func'}}
func.return

// -----

// expected-error @+1 {{requires attribute 'callee'}}
"func.call"() : () -> ()
