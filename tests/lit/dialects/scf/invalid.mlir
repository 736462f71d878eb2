// RUN: pyopt %s --split-input-file --verify-diagnostics
// What the ops of scf refuse.

func.func @f(%p: i1) {
  // expected-error @+1 {{must have an else block if defining values}}
  %0 = scf.if %p -> i1 {
    scf.yield %p : i1
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{mismatch in number of loop-carried values and defined values}}
  %0:2 = scf.for %i = %n to %n step %n iter_args(%v = %n) -> (index, index) {
    scf.yield %v : index
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has duplicate case value: 1}}
  scf.index_switch %n
  case 1 { scf.yield }
  case 1 { scf.yield }
  default { scf.yield }
  return
}

// -----

func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  // expected-error @+1 {{constant step operand must be positive}}
  scf.parallel (%i) = (%n) to (%n) step (%zero) {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expects parent op to be one of}}
  scf.yield
}

// -----

func.func @parallel_without_a_block(%n: index) {
  // expected-error @+1 {{region with 1 blocks}}
  "scf.parallel"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({}) : (index, index, index) -> ()
  return
}

// -----

func.func @in_parallel_without_a_block() {
  scf.forall (%i) in (4) {
    // expected-error @+1 {{region with 1 blocks}}
    "scf.forall.in_parallel"() ({}) : () -> ()
  }
  return
}
