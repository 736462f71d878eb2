// RUN: pyopt %s --split-input-file --verify-diagnostics --buffer-deallocation-pipeline | FileCheck %s

!m = memref<1xi32>
func.func private @free(%m: !m) {
  memref.dealloc %m : !m
  return
}
func.func private @apply(%f: (!m) -> (), %m: !m) {
  func.call_indirect %f(%m) : (!m) -> ()
  return
}
// CHECK-LABEL: @frees_through_a_value
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func @frees_through_a_value() {
  %m = memref.alloc() : !m
  %f = func.constant @free : (!m) -> ()
  call @apply(%f, %m) : ((!m) -> (), !m) -> ()
  return
}

// -----

!m = memref<1xi32>
func.func private @same(%m: !m) -> !m {
  return %m : !m
}
// CHECK-LABEL: @only_reads
// CHECK: %[[COPY:.*]] = call_indirect
// CHECK: memref.dealloc %[[COPY]]
func.func @only_reads(%c: i1, %other: (!m) -> !m, %m: !m, %i: index, %x: i32) -> i32 {
  %same = func.constant @same : (!m) -> !m
  %f = arith.select %c, %same, %other : (!m) -> !m
  %r = func.call_indirect %f(%m) : (!m) -> !m
  %v = memref.load %r[%i] : !m
  return %v : i32
}

// -----

!m = memref<1xi32>
func.func private @same(%m: !m) -> !m {
  return %m : !m
}
func.func @writes_the_result(%c: i1, %other: (!m) -> !m, %m: !m, %i: index, %x: i32) -> i32 {
  %same = func.constant @same : (!m) -> !m
  %f = arith.select %c, %same, %other : (!m) -> !m
  // expected-error @below {{may reach @same, which returns a buffer that is not its own}}
  %r = func.call_indirect %f(%m) : (!m) -> !m
  memref.store %x, %r[%i] : !m
  %v = memref.load %m[%i] : !m
  return %v : i32
}

// -----

!m = memref<1xi32>
func.func private @same(%m: !m) -> !m {
  return %m : !m
}
func.func @writes_the_original(%c: i1, %other: (!m) -> !m, %m: !m, %i: index, %x: i32) -> i32 {
  %same = func.constant @same : (!m) -> !m
  %f = arith.select %c, %same, %other : (!m) -> !m
  // expected-error @below {{may reach @same, which returns a buffer that is not its own}}
  %r = func.call_indirect %f(%m) : (!m) -> !m
  memref.store %x, %m[%i] : !m
  %v = memref.load %r[%i] : !m
  return %v : i32
}
