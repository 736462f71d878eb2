// RUN: pyopt %s --split-input-file --verify-diagnostics
// What the ops of index refuse.

func.func @f(%n: i8) {
  // expected-error @+1 {{operand type 'i8' and result type 'i32' are cast incompatible}}
  %0 = index.casts %n : i8 to i32
  return
}
