// RUN: pyopt %s --split-input-file --inline | FileCheck %s
// What is inlined, and what is erased afterwards.

func.func @chain(%x: i32) -> i32 {
  %0 = call @twice(%x) : (i32) -> i32
  return %0 : i32
}
func.func private @twice(%x: i32) -> i32 {
  %0 = call @square(%x) : (i32) -> i32
  %1 = call @square(%0) : (i32) -> i32
  return %1 : i32
}
func.func @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}
// CHECK-LABEL: func.func @chain(%arg0: i32) -> i32 {
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg0 : i32
// CHECK-NEXT:    %1 = arith.muli %0, %0 : i32
// CHECK-NEXT:    return %1 : i32
// CHECK-NEXT:  }
// CHECK-NEXT:  func.func @square(%arg0: i32) -> i32 {
// CHECK-NEXT:    %0 = arith.muli %arg0, %arg0 : i32
// CHECK-NEXT:    return %0 : i32
// CHECK-NEXT:  }

// -----

// Several blocks fit in a function, but not in an scf.if.
func.func @blocks(%p: i1) {
  call @maybe(%p) : (i1) -> ()
  scf.if %p {
    func.call @maybe(%p) : (i1) -> ()
  }
  return
}
func.func private @maybe(%p: i1) {
  cf.cond_br %p, ^yes, ^no
^yes:
  func.call @outside() : () -> ()
  cf.br ^no
^no:
  return
}
func.func private @outside()
// CHECK-LABEL: func.func @blocks(%arg0: i1) {
// CHECK-NEXT:    %true = arith.constant true
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @outside() : () -> ()
// CHECK-NEXT:    cf.br ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    scf.if %arg0 {
// CHECK-NEXT:      func.call @maybe(%true) : (i1) -> ()
// CHECK-NEXT:    }
// CHECK-NEXT:    return
// CHECK-NEXT:  }
// CHECK-NEXT:  func.func private @maybe(%arg0: i1) {
// CHECK-NEXT:    cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT:  ^bb1:
// CHECK-NEXT:    call @outside() : () -> ()
// CHECK-NEXT:    cf.br ^bb2
// CHECK-NEXT:  ^bb2:
// CHECK-NEXT:    return
// CHECK-NEXT:  }
// CHECK-NEXT:  func.func private @outside()

// -----

func.func @left_alone() {
  call @recursive() : () -> ()
  call @marked() : () -> ()
  return
}
func.func private @recursive() {
  call @recursive() : () -> ()
  return
}
func.func private @marked() attributes {no_inline} {
  return
}
// CHECK-LABEL: func.func @left_alone() {
// CHECK-NEXT:    call @recursive() : () -> ()
// CHECK-NEXT:    call @marked() : () -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  }
// CHECK-NEXT:  func.func private @recursive() {
// CHECK-NEXT:    call @recursive() : () -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  }
// CHECK-NEXT:  func.func private @marked() attributes {no_inline} {
// CHECK-NEXT:    return
// CHECK-NEXT:  }

// -----

// An unknown op may belong to its function, so that function stays. One that holds none is inlined into any op.
func.func @unknown_ops(%p: i1) {
  call @log(%p) : (i1) -> ()
  return
}
acme.kernel @k(%p: i1) {
  func.call @check(%p) : (i1) -> ()
}
func.func private @log(%p: i1) {
  acme.log %p : i1
  return
}
func.func private @check(%p: i1) {
  cf.assert %p, "no"
  return
}
// CHECK-LABEL: func.func @unknown_ops(%arg0: i1) {
// CHECK-NEXT:    call @log(%arg0) : (i1) -> ()
// CHECK-NEXT:    return
// CHECK-NEXT:  }
// CHECK-NEXT:  acme.kernel @k(%p: i1) {
// CHECK-NEXT:    cf.assert %p, "no"
// CHECK-NEXT:  }
// CHECK-NEXT:  func.func private @log(%arg0: i1) {
// CHECK-NOT:   @check

// -----

func.func @still_referenced() {
  call @callback() : () -> ()
  acme.register @callback
  return
}
func.func private @callback() {
  return
}
// CHECK-LABEL: func.func @still_referenced() {
// CHECK-NEXT:    acme.register @callback
// CHECK-NEXT:    return
// CHECK-NEXT:  }
// CHECK-NEXT:  func.func private @callback() {
// CHECK-NEXT:    return
// CHECK-NEXT:  }
