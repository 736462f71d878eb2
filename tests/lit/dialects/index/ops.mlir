// RUN: pyopt %s | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// Every op, and the form in which it is written back.

func.func @all(%a: index, %b: index, %n: i8) {
  %0 = index.constant -5
  %1 = index.bool.constant true
  %2 = index.add %a, %b
  %3 = index.sub %a, %b
  %4 = index.mul %a, %b
  %5 = index.divs %a, %b
  %6 = index.divu %a, %b
  %7 = index.ceildivs %a, %b
  %8 = index.ceildivu %a, %b
  %9 = index.floordivs %a, %b
  %10 = index.rems %a, %b
  %11 = index.remu %a, %b
  %12 = index.maxs %a, %b
  %13 = index.maxu %a, %b
  %14 = index.mins %a, %b
  %15 = index.minu %a, %b
  %16 = index.shl %a, %b
  %17 = index.shrs %a, %b
  %18 = index.shru %a, %b
  %19 = index.and %a, %b
  %20 = index.or %a, %b
  %21 = index.xor %a, %b
  %22 = index.casts %n : i8 to index
  %23 = index.castu %a : index to i8
  %24 = index.cmp ule(%a, %b)
  %25 = index.sizeof
  return
}
// CHECK-LABEL: func.func @all(
// CHECK-NEXT: %idx-5 = index.constant -5
// CHECK-NEXT: %true = index.bool.constant true
// CHECK-NEXT: %0 = index.add %arg0, %arg1
// CHECK-NEXT: %1 = index.sub %arg0, %arg1
// CHECK-NEXT: %2 = index.mul %arg0, %arg1
// CHECK-NEXT: %3 = index.divs %arg0, %arg1
// CHECK-NEXT: %4 = index.divu %arg0, %arg1
// CHECK-NEXT: %5 = index.ceildivs %arg0, %arg1
// CHECK-NEXT: %6 = index.ceildivu %arg0, %arg1
// CHECK-NEXT: %7 = index.floordivs %arg0, %arg1
// CHECK-NEXT: %8 = index.rems %arg0, %arg1
// CHECK-NEXT: %9 = index.remu %arg0, %arg1
// CHECK-NEXT: %10 = index.maxs %arg0, %arg1
// CHECK-NEXT: %11 = index.maxu %arg0, %arg1
// CHECK-NEXT: %12 = index.mins %arg0, %arg1
// CHECK-NEXT: %13 = index.minu %arg0, %arg1
// CHECK-NEXT: %14 = index.shl %arg0, %arg1
// CHECK-NEXT: %15 = index.shrs %arg0, %arg1
// CHECK-NEXT: %16 = index.shru %arg0, %arg1
// CHECK-NEXT: %17 = index.and %arg0, %arg1
// CHECK-NEXT: %18 = index.or %arg0, %arg1
// CHECK-NEXT: %19 = index.xor %arg0, %arg1
// CHECK-NEXT: %20 = index.casts %arg2 : i8 to index
// CHECK-NEXT: %21 = index.castu %arg0 : index to i8
// CHECK-NEXT: %22 = index.cmp ule(%arg0, %arg1)
// CHECK-NEXT: %23 = index.sizeof
// CHECK-NEXT: return
