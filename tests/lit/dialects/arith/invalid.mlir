// RUN: pyopt %s --split-input-file --verify-diagnostics
// What the ops of arith refuse.

func.func @f(%x: i32) {
  // expected-error @+1 {{custom op 'arith.addii' is unknown; did you mean 'arith.addi'?}}
  %0 = arith.addii %x, %x : i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{operand #0 must be signless-integer-like, but got 'f32'}}
  %0 = arith.addi %x, %x : f32
  return
}

// -----

func.func @f(%x: i8, %y: i16) {
  // expected-error @+1 {{requires the same type for all operands and results}}
  %0 = "arith.xori"(%x, %y) : (i8, i16) -> i8
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{operand type 'i32' and result type 'i8' are cast incompatible}}
  %0 = arith.extsi %x : i32 to i8
  return
}

// -----

func.func @f(%x: vector<2xi8>) {
  // expected-error @+1 {{requires the same shape for all operands and results}}
  %0 = arith.sitofp %x : vector<2xi8> to vector<3xf32>
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{one of the following enum values for attribute 'predicate'}}
  %0 = arith.cmpi olt, %x, %x : i32
  return
}

// -----

func.func @f(%p: vector<3xi1>, %x: vector<2xi8>) {
  // expected-error @+1 {{condition is signless i1 or has matching shape}}
  %0 = arith.select %p, %x, %x : vector<3xi1>, vector<2xi8>
  return
}

// -----

// expected-error @+1 {{integer return type must be signless}}
%0 = arith.constant 1 : ui8

// -----

// expected-error @+1 {{failed to verify that all of {value, result} have same type}}
%0 = "arith.constant"() {value = 1 : i8} : () -> i16
