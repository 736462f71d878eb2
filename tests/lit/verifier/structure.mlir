// RUN: pyopt %s --split-input-file --verify-diagnostics
// Dominance, isolation, terminators and symbols.

func.func @f() {
  // expected-error @+1 {{operand #0 does not dominate this use}}
  "t.use"(%x) : (i1) -> ()
  // expected-note @+1 {{operand defined here (op in the same block)}}
  %x = "t.def"() : () -> i1
  return
}

// -----

func.func @f() {
  "t.branch"()[^a, ^b] : () -> ()
^a:
  // expected-note @+1 {{operand defined here (op in the same region)}}
  %x = "t.def"() : () -> i1
  "t.branch"()[^b] : () -> ()
^b:
  // expected-error @+1 {{operand #0 does not dominate this use}}
  "t.use"(%x) : (i1) -> ()
  return
}

// -----

// expected-error @+1 {{operand #0 does not dominate this use}}
"t.use"(%x) : (i1) -> ()
"t.holder"() ({
  // expected-note @+1 {{op in a child region}}
  %x = "t.def"() : () -> i1
}) : () -> ()

// -----

%x = "t.def"() : () -> i1
// expected-note @+1 {{required by region isolation constraints}}
func.func @f() {
  // expected-error @+1 {{using value defined outside the region}}
  "t.use"(%x) : (i1) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be the last operation in the parent block}}
  return
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{block with no terminator}}
  func.call @f() : () -> ()
}

// -----

// expected-error @+1 {{empty block: expect at least a terminator}}
func.func @f(%x: i1) {
}

// -----

// expected-error @+1 {{entry block of region may not have predecessors}}
func.func @f() {
^top:
  "t.branch"()[^top] : () -> ()
}

// -----

// expected-note @+1 {{see existing symbol definition here}}
func.func private @f()
// expected-error @+1 {{redefinition of symbol named 'f'}}
func.func private @f()

// -----

// expected-error @+1 {{can only contain attributes with dialect-prefixed names}}
module attributes {plain} {
}
