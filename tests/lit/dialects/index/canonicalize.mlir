// RUN: pyopt %s --canonicalize=test-convergence | FileCheck %s

// What would differ between targets of 32 and of 64 bits stays.
func.func @constants() -> (index, index, index, index, index, i1, index) {
  %zero = index.constant 0
  %two = index.constant 2
  %minus = index.constant -7
  %large = index.constant 4294967296
  %0 = index.floordivs %minus, %two
  %1 = index.add %large, %two
  %2 = index.divu %large, %two
  %3 = index.remu %two, %zero
  %4 = index.shru %minus, %two
  %5 = index.cmp eq(%large, %zero)
  %6 = index.sizeof
  return %0, %1, %2, %3, %4, %5, %6 : index, index, index, index, index, i1, index
}
// CHECK-LABEL: func.func @constants(
// CHECK-NEXT: %idx0 = index.constant 0
// CHECK-NEXT: %idx2 = index.constant 2
// CHECK-NEXT: %idx-7 = index.constant -7
// CHECK-NEXT: %idx4294967296 = index.constant 4294967296
// CHECK-NEXT: %idx-4 = index.constant -4
// CHECK-NEXT: %idx4294967298 = index.constant 4294967298
// CHECK-NEXT: %0 = index.divu %idx4294967296, %idx2
// CHECK-NEXT: %1 = index.remu %idx2, %idx0
// CHECK-NEXT: %2 = index.shru %idx-7, %idx2
// CHECK-NEXT: %3 = index.cmp eq(%idx4294967296, %idx0)
// CHECK-NEXT: %4 = index.sizeof
// CHECK-NEXT: return %idx-4, %idx4294967298, %0, %1, %2, %3, %4 : index, index, index, index, index, i1, index

func.func @casts() -> (index, index) {
  %byte = arith.constant -2 : i8
  %0 = index.casts %byte : i8 to index
  %1 = index.castu %byte : i8 to index
  return %0, %1 : index, index
}
// CHECK-LABEL: func.func @casts(
// CHECK-NEXT: %idx-2 = index.constant -2
// CHECK-NEXT: %idx254 = index.constant 254
// CHECK-NEXT: return %idx-2, %idx254 : index, index

func.func @identities(%x: index) -> (index, index) {
  %zero = index.constant 0
  %one = index.constant 1
  %0 = index.add %one, %x
  %1 = index.add %0, %one
  %2 = index.mul %1, %one
  %3 = index.sub %2, %zero
  %4 = index.sub %zero, %x
  return %3, %4 : index, index
}
// CHECK-LABEL: func.func @identities(
// CHECK-NEXT: %idx0 = index.constant 0
// CHECK-NEXT: %idx2 = index.constant 2
// CHECK-NEXT: %0 = index.add %arg0, %idx2
// CHECK-NEXT: %1 = index.sub %idx0, %arg0
// CHECK-NEXT: return %0, %1 : index, index

// x - y may wrap, so its sign does not order x and y.
func.func @comparisons(%x: index, %y: index) -> (i1, i1, i1, i1, i1, i1) {
  %zero = index.constant 0
  %one = index.constant 1
  %gap = index.sub %x, %y
  %0 = index.cmp ne(%gap, %zero)
  %1 = index.cmp slt(%gap, %zero)
  %2 = index.cmp uge(%x, %x)
  %positive = index.maxs %x, %one
  %3 = index.cmp eq(%positive, %zero)
  %4 = index.cmp sge(%positive, %one)
  %5 = index.cmp sgt(%positive, %one)
  return %0, %1, %2, %3, %4, %5 : i1, i1, i1, i1, i1, i1
}
// CHECK-LABEL: func.func @comparisons(
// CHECK-NEXT: %false = index.bool.constant false
// CHECK-NEXT: %true = index.bool.constant true
// CHECK-NEXT: %idx0 = index.constant 0
// CHECK-NEXT: %idx1 = index.constant 1
// CHECK-NEXT: %0 = index.sub %arg0, %arg1
// CHECK-NEXT: %1 = index.cmp ne(%arg0, %arg1)
// CHECK-NEXT: %2 = index.cmp slt(%0, %idx0)
// CHECK-NEXT: %3 = index.maxs %arg0, %idx1
// CHECK-NEXT: %4 = index.cmp sgt(%3, %idx1)
// CHECK-NEXT: return %1, %2, %true, %false, %true, %4 : i1, i1, i1, i1, i1, i1
