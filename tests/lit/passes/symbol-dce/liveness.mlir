// RUN: pyopt %s --split-input-file --symbol-dce | FileCheck %s
// A private symbol stays only if something live refers to it.

func.func @root() {
  "t.op"() {f = [#tf_type.func<@in_attribute, {}>]} : () -> ()
  acme.call @in_carried_op()
  return
}
func.func private @in_attribute()
func.func private @in_carried_op()
func.func private @cycle_a() {
  call @cycle_b() : () -> ()
  return
}
func.func private @cycle_b() {
  call @cycle_a() : () -> ()
  return
}
// CHECK-LABEL: func.func @root() {
// CHECK-NEXT:    "t.op"() {f = [#tf_type.func<@in_attribute, {}>]} : () -> ()
// CHECK-NEXT:    acme.call @in_carried_op()
// CHECK-NEXT:    return
// CHECK-NEXT:  }
// CHECK-NEXT:  func.func private @in_attribute()
// CHECK-NEXT:  func.func private @in_carried_op()

// -----

module @inner {
  func.func nested @reached()
  func.func nested @not_reached()
}
"t.op"() {f = @inner::@reached} : () -> ()
// CHECK:       module @inner {
// CHECK-NEXT:    func.func nested @reached()
// CHECK-NEXT:  }
// CHECK-NEXT:  "t.op"() {f = @inner::@reached} : () -> ()

// -----

acme.library @lib {
  func.func private @found_by_other_means()
}
// CHECK:       acme.library @lib {
// CHECK-NEXT:    func.func private @found_by_other_means()
// CHECK-NEXT:  }
