// RUN: pyopt %s --buffer-results-to-out-params --check-passes --check-runs=2 2>/dev/null | filecheck %s

memref.global "private" @state : memref<i32> = dense<1>

// CHECK-LABEL: func.func private @written_by_a_callee() -> memref<i32>
func.func private @written_by_a_callee() -> memref<i32> {
  %m = memref.get_global @state : memref<i32>
  return %m : memref<i32>
}
func.func private @put(%x: i32) {
  %m = memref.get_global @state : memref<i32>
  memref.store %x, %m[] : memref<i32>
  return
}
func.func @through_a_global(%x: i32) -> i32 {
  %r = call @written_by_a_callee() : () -> memref<i32>
  call @put(%x) : (i32) -> ()
  %v = memref.load %r[] : memref<i32>
  return %v : i32
}

// CHECK-LABEL: func.func private @written_by_another_name(%arg0: memref<i32>) -> memref<i32>
func.func private @written_by_another_name(%m: memref<i32>) -> memref<i32> {
  return %m : memref<i32>
}
func.func @through_an_argument(%a: memref<i32>, %maybe_a: memref<i32>, %x: i32) -> i32 {
  %r = call @written_by_another_name(%a) : (memref<i32>) -> memref<i32>
  memref.store %x, %maybe_a[] : memref<i32>
  %v = memref.load %r[] : memref<i32>
  return %v : i32
}

// CHECK-LABEL: func.func private @inner(%arg0: memref<i32>) -> memref<i32>
func.func private @inner(%m: memref<i32>) -> memref<i32> {
  return %m : memref<i32>
}
// CHECK-LABEL: func.func private @outer(%arg0: memref<i32>) -> memref<i32>
func.func private @outer(%m: memref<i32>) -> memref<i32> {
  %r = call @inner(%m) : (memref<i32>) -> memref<i32>
  return %r : memref<i32>
}
func.func @through_two_calls(%m: memref<i32>, %x: i32) {
  %r = call @outer(%m) : (memref<i32>) -> memref<i32>
  memref.store %x, %r[] : memref<i32>
  return
}

// CHECK-LABEL: func.func private @only_read(%arg0: memref<i32>, %arg1: memref<i32>) {
func.func private @only_read(%m: memref<i32>) -> memref<i32> {
  return %m : memref<i32>
}
func.func private @aligned(%x: i32) -> memref<i32> {
  %m = memref.alloc() {alignment = 256} : memref<i32>
  %promised = memref.assume_alignment %m, 256 : memref<i32>
  memref.store %x, %promised[] : memref<i32>
  return %m : memref<i32>
}
// CHECK-LABEL: func.func @copies_serve
// CHECK-NEXT: memref.alloc() {alignment = 256 : i64}
func.func @copies_serve(%x: i32) -> i32 {
  %m = call @aligned(%x) : (i32) -> memref<i32>
  %r = call @only_read(%m) : (memref<i32>) -> memref<i32>
  %v = memref.load %r[] : memref<i32>
  return %v : i32
}
