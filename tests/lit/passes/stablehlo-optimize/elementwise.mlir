// RUN: pyopt %s --stablehlo-aggressive-simplification | FileCheck %s --check-prefixes=CHECK,EXACT
// RUN: pyopt %s --stablehlo-aggressive-simplification=optimize-float | FileCheck %s --check-prefixes=CHECK,LOOSE

!i = tensor<2xi8>
!f = tensor<2xf32>
!p = tensor<2xi1>

// CHECK-LABEL: @integers
// CHECK-DAG:   %[[ONES:.*]] = stablehlo.constant dense<-1>
// CHECK-DAG:   %[[ZERO:.*]] = stablehlo.constant dense<0>
// CHECK:       %[[SUM:.*]] = stablehlo.add %arg0, %[[ONES]]
// CHECK-NEXT:  %[[GAP:.*]] = stablehlo.subtract %[[ZERO]], %arg0
// CHECK-NEXT:  return %arg0, %[[ONES]], %[[ZERO]], %[[SUM]], %[[GAP]] :
func.func @integers(%x: !i) -> (!i, !i, !i, !i, !i) {
  %zero = stablehlo.constant dense<0> : !i
  %ones = stablehlo.constant dense<-1> : !i
  %scalar = stablehlo.constant dense<1> : tensor<i8>
  %one = stablehlo.broadcast_in_dim %scalar, dims = [] : (tensor<i8>) -> !i
  %0 = stablehlo.add %zero, %x : !i
  %1 = stablehlo.multiply %0, %one : !i
  %2 = stablehlo.and %1, %ones : !i
  %3 = stablehlo.shift_left %2, %zero : !i
  %4 = stablehlo.maximum %3, %x : !i
  %5 = stablehlo.not %4 : !i
  %same = stablehlo.not %5 : !i
  %all = stablehlo.or %x, %ones : !i
  %none = stablehlo.xor %x, %x : !i
  %sum = stablehlo.add %ones, %x : !i
  %gap = stablehlo.subtract %zero, %x : !i
  return %same, %all, %none, %sum, %gap : !i, !i, !i, !i, !i
}

// -0.0 + 0.0 is 0.0, so only the negative zero is neutral.
// CHECK-LABEL: @floats
// EXACT:       %0 = stablehlo.add %arg0, %cst
// EXACT-NEXT:  %1 = stablehlo.subtract %arg0, %arg0
// EXACT-NEXT:  return %arg0, %0, %1 :
// LOOSE-NEXT:  %cst = stablehlo.constant dense<0.000000e+00>
// LOOSE-NEXT:  return %arg0, %arg0, %cst :
func.func @floats(%x: !f) -> (!f, !f, !f) {
  %zero = stablehlo.constant dense<0.0> : !f
  %negative = stablehlo.constant dense<-0.0> : !f
  %lowest = stablehlo.constant dense<0xFF800000> : !f
  %0 = stablehlo.add %x, %negative : !f
  %1 = stablehlo.subtract %0, %zero : !f
  %same = stablehlo.maximum %lowest, %1 : !f
  %sum = stablehlo.add %x, %zero : !f
  %gap = stablehlo.subtract %x, %x : !f
  return %same, %sum, %gap : !f, !f, !f
}

// CHECK-LABEL: @comparisons
// CHECK-DAG:   %[[FALSE:.*]] = stablehlo.constant dense<false>
// CHECK-DAG:   %[[TRUE:.*]] = stablehlo.constant dense<true>
// CHECK:       %[[MIRRORED:.*]] = stablehlo.compare GT, %arg0, %c
// CHECK-NEXT:  return %[[TRUE]], %[[FALSE]], %[[MIRRORED]] :
func.func @comparisons(%n: !i, %x: !f) -> (!p, !p, !p) {
  %three = stablehlo.constant dense<3> : !i
  %true = stablehlo.constant dense<true> : !p
  %always = stablehlo.compare GE, %n, %n : (!i, !i) -> !p
  %never = stablehlo.compare LT, %x, %x : (!f, !f) -> !p
  %0 = stablehlo.compare LT, %three, %n : (!i, !i) -> !p
  %above = stablehlo.compare EQ, %0, %true : (!p, !p) -> !p
  return %always, %never, %above : !p, !p, !p
}

// CHECK-LABEL: @choices
// CHECK-NEXT:  stablehlo.select %arg0, %arg2, %arg1
// CHECK-NEXT:  stablehlo.minimum %arg2, %arg1
// EXACT:       stablehlo.select %{{.*}}, %arg3, %arg4
// LOOSE-NEXT:  stablehlo.maximum %arg3, %arg4
func.func @choices(%p: !p, %a: !i, %b: !i, %x: !f, %y: !f) -> (!i, !i, !f) {
  %not = stablehlo.not %p : !p
  %swapped = stablehlo.select %not, %a, %b : !p, !i
  %0 = stablehlo.compare GT, %a, %b : (!i, !i) -> !p
  %least = stablehlo.select %0, %b, %a : !p, !i
  %1 = stablehlo.compare GT, %x, %y : (!f, !f) -> !p
  %most = stablehlo.select %1, %x, %y : !p, !f
  return %swapped, %least, %most : !i, !i, !f
}

// CHECK-LABEL: @conversions
// CHECK-NEXT:  %0 = stablehlo.convert %arg0 : (tensor<2xf32>) -> tensor<2xbf16>
// CHECK-NEXT:  %1 = stablehlo.convert %0
// CHECK-NEXT:  return %arg0, %1, %arg0 :
func.func @conversions(%x: !f, %y: !f) -> (!f, !f, !f) {
  %wide = stablehlo.convert %x : (!f) -> tensor<2xf64>
  %same = stablehlo.convert %wide : (tensor<2xf64>) -> !f
  %narrow = stablehlo.convert %x : (!f) -> tensor<2xbf16>
  %rounded = stablehlo.convert %narrow : (tensor<2xbf16>) -> !f
  %z = stablehlo.complex %y, %x : tensor<2xcomplex<f32>>
  %part = stablehlo.imag %z : (tensor<2xcomplex<f32>>) -> !f
  return %same, %rounded, %part : !f, !f, !f
}

// The op that stays takes over the attributes of the one that goes, unless the two disagree.
// CHECK-LABEL: @attributes
// CHECK-NEXT:  %0 = stablehlo.abs %arg0 {mhlo.sharding = "{replicated}"}
// CHECK-NEXT:  stablehlo.convert %0 {mhlo.sharding = "{maximal device=1}"}
func.func @attributes(%x: !f) -> !f {
  %0 = stablehlo.abs %x : !f
  %1 = stablehlo.convert %0 {mhlo.sharding = "{replicated}"} : !f
  %2 = stablehlo.convert %1 {mhlo.sharding = "{maximal device=1}"} : !f
  return %2 : !f
}
