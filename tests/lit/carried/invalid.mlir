// RUN: pyopt %s --split-input-file --verify-diagnostics
// What cannot be read with confidence is refused.

// expected-error @+1 {{use of undeclared SSA value name}}
acme.use %nothing : i32

// -----

// expected-error @+1 {{undefined symbol alias id 'missing'}}
acme.op #missing

// -----

// expected-error @+1 {{expected ']' in custom op 'acme.op'}}
acme.op [1, 2)

// -----

// expected-error @+1 {{unbalanced ')'}}
acme.op 1)

// -----

// expected-error @+1 {{expected '>'}}
%0 = acme.op : tensor<4xf32

// -----

// expected-error @+1 {{is cut short}}
%0 = acme.op :

// -----

// expected-error @+1 {{unexpected character}}
os.system('ls')

// -----

func.func @f(%a: i1) {
  // expected-error @+1 {{operand #0 does not dominate this use}}
  %0 = acme.late %1
  // expected-note @+1 {{operand defined here}}
  %1 = acme.op
  return
}

// -----

acme.wrap {
  func.func @f() -> i1 {
    // expected-error @+1 {{has 0 operands, but enclosing function}}
    return
  }
}

// -----

// expected-note @+1 {{the outer one is defined here}}
%x = acme.op
acme.wrap {
  acme.use %x
  // expected-error @+1 {{cannot tell which '%x'}}
  %x = acme.op
}

// -----

// expected-note @+1 {{prior use here}}
%x = acme.op
"t.use"(%x) : (i1) -> ()
// expected-error @+1 {{expects different type than prior uses}}
"t.use"(%x) : (i8) -> ()

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{block with no terminator, has 'math.exp' as its last operation}}
  %0 = math.exp %x : f32
}

// -----

// expected-error @+1 {{custom op 'acme.op' is cut short}}
acme.op <

// -----

// Text that fits a definition as far as it goes is cut short, and is no newer syntax.
func.func @f(%x: tensor<4xf32>) {
  // expected-error @+1 {{expected}}
  %0 = flow.tensor.transfer %x : tensor<4xf32> to
  %1 = flow.tensor.clone %0 : tensor<4xf32>
  return
}
