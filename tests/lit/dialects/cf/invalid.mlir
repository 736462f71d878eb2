// RUN: pyopt %s --split-input-file --verify-diagnostics
// What the ops of cf refuse.

func.func @f(%x: i8) {
  // expected-error @+1 {{branch has 0 operands for successor #0, but target block has 1}}
  cf.br ^next
^next(%v: i8):
  return
}

// -----

func.func @f(%x: i8) {
  // expected-error @+1 {{type mismatch for bb argument #0 of successor #0}}
  cf.br ^next(%x : i8)
^next(%v: i16):
  return
}

// -----

func.func @f(%p: i1) {
  // expected-error @+1 {{branch weights cannot all be zero}}
  cf.cond_br %p weights([0, 0]), ^next, ^next
^next:
  return
}
