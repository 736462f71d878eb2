// RUN: pyopt %s --inline | FileCheck %s
// A call stays where its callee's ops would lose their order, or take on the caller's promises about floats.

ml_program.global private mutable @count(0 : i32) : i32
func.func private @read() -> i32 {
  %old = ml_program.global_load @count : i32
  return %old : i32
}
func.func private @exchange(%new: i32) -> i32 {
  %old = ml_program.global_load @count : i32
  ml_program.global_store @count = %new : i32
  return %old : i32
}

// CHECK-LABEL: subgraph @graph
// CHECK-NEXT: global_load @count
// CHECK-NEXT: call @exchange
ml_program.subgraph @graph() -> i32 {
  %0 = func.call @read() : () -> i32
  %1 = func.call @exchange(%0) : (i32) -> i32
  ml_program.output %1 : i32
}

llvm.func @equal(%x: f32, %y: f32) -> i1 {
  %0 = llvm.fcmp "oeq" %x, %y : f32
  llvm.return %0 : i1
}

// CHECK-LABEL: @without_nans
// CHECK-NEXT: llvm.call @equal
llvm.func @without_nans(%x: f32, %y: f32) -> i1 attributes {no_nans_fp_math = true} {
  %0 = llvm.call @equal(%x, %y) : (f32, f32) -> i1
  llvm.return %0 : i1
}

// CHECK-LABEL: @passed_through
// CHECK-NEXT: llvm.call @equal
llvm.func @passed_through(%x: f32, %y: f32) -> i1 attributes {passthrough = [["no-nans-fp-math", "true"]]} {
  %0 = llvm.call @equal(%x, %y) : (f32, f32) -> i1
  llvm.return %0 : i1
}

// CHECK-LABEL: @plain
// CHECK-NEXT: llvm.fcmp
llvm.func @plain(%x: f32, %y: f32) -> i1 attributes {passthrough = ["nounwind"]} {
  %0 = llvm.call @equal(%x, %y) : (f32, f32) -> i1
  llvm.return %0 : i1
}
