// RUN: pyopt %s --canonicalize | FileCheck %s

!t = tensor<2x3xf32>
!i = tensor<2x3xi32>
!one = tensor<1x1xf32>

// CHECK-LABEL: @neutral
// CHECK-NEXT: return %arg0, %arg1
func.func @neutral(%x: !t, %n: !i) -> (!t, !i) {
  %zero = "tosa.const"() <{values = dense<0.0> : !one}> : () -> !one
  %negative = "tosa.const"() <{values = dense<-0.0> : !one}> : () -> !one
  %eight = "tosa.const"() <{values = dense<8> : !i}> : () -> !i
  %shift = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.sub %x, %zero : (!t, !one) -> !t
  %1 = tosa.add %negative, %0 : (!one, !t) -> !t
  %2 = tosa.clamp %1 {min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32} : (!t) -> !t
  %3 = tosa.cast %2 : (!t) -> !t
  %4 = tosa.mul %eight, %n, %shift : (!i, !i, tensor<1xi8>) -> !i
  %5 = tosa.bitwise_not %4 : (!i) -> !i
  %6 = tosa.bitwise_not %5 : (!i) -> !i
  return %3, %6 : !t, !i
}

// Each of these would change a sign of zero, a NaN, or a size that is only known when it runs.
// CHECK-LABEL: @not_neutral
// CHECK: tosa.add
// CHECK: tosa.mul
// CHECK: tosa.clamp
// CHECK: tosa.select
// CHECK: tosa.equal
func.func @not_neutral(%x: !t, %a: tensor<?xf32>, %p: tensor<?xi1>) -> (!t, tensor<?xf32>, tensor<2x3xi1>) {
  %zero = "tosa.const"() <{values = dense<0.0> : !one}> : () -> !one
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.add %x, %zero : (!t, !one) -> !t
  %1 = tosa.mul %0, %zero, %shift : (!t, !one, tensor<1xi8>) -> !t
  %2 = tosa.clamp %1 {min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32, nan_mode = IGNORE} : (!t) -> !t
  %3 = tosa.select %p, %a, %a : (tensor<?xi1>, tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %4 = tosa.equal %x, %x : (!t, !t) -> tensor<2x3xi1>
  return %2, %3, %4 : !t, tensor<?xf32>, tensor<2x3xi1>
}

// CHECK-LABEL: @choices
// CHECK-NEXT: tosa.select %arg0, %arg2, %arg1
// CHECK-NEXT: tosa.clamp %0 {max_val = 4.000000e+00 : f32, min_val = 1.000000e+00 : f32}
// CHECK-NEXT: return
func.func @choices(%p: tensor<2x3xi1>, %x: !t, %y: !t) -> !t {
  %no = "tosa.const"() <{values = dense<false> : tensor<1x1xi1>}> : () -> tensor<1x1xi1>
  %0 = tosa.logical_not %p : (tensor<2x3xi1>) -> tensor<2x3xi1>
  %1 = tosa.select %0, %x, %y : (tensor<2x3xi1>, !t, !t) -> !t
  %2 = tosa.select %no, %x, %1 : (tensor<1x1xi1>, !t, !t) -> !t
  %3 = tosa.clamp %2 {min_val = 1.0 : f32, max_val = 6.0 : f32} : (!t) -> !t
  %4 = tosa.clamp %3 {min_val = 0.0 : f32, max_val = 4.0 : f32} : (!t) -> !t
  return %4 : !t
}

// CHECK-LABEL: @layout
// CHECK-NEXT: return %arg1
func.func @layout(%x: !t, %y: !t) -> !t {
  %start = tosa.const_shape {values = dense<[2, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %column = tosa.const_shape {values = dense<[6, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.concat %x, %y {axis = 0 : i32} : (!t, !t) -> tensor<4x3xf32>
  %1 = tosa.concat %0, %x {axis = 0 : i32} : (tensor<4x3xf32>, !t) -> tensor<6x3xf32>
  %2 = tosa.slice %1, %start, %size : (tensor<6x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> !t
  %3 = tosa.transpose %2 {perms = array<i32: 1, 0>} : (!t) -> tensor<3x2xf32>
  %4 = tosa.transpose %3 {perms = array<i32: 1, 0>} : (tensor<3x2xf32>) -> !t
  %5 = tosa.reshape %4, %column : (!t, !tosa.shape<2>) -> tensor<6x1xf32>
  %6 = tosa.reduce_max %5 {axis = 1 : i32} : (tensor<6x1xf32>) -> tensor<6x1xf32>
  %7 = tosa.transpose %6 {perms = array<i32: 1, 0>} : (tensor<6x1xf32>) -> tensor<1x6xf32>
  %8 = tosa.reshape %7, %size : (tensor<1x6xf32>, !tosa.shape<2>) -> !t
  return %8 : !t
}

// CHECK-LABEL: @sums_of_one
// CHECK-NEXT: %[[SUM:.*]] = tosa.reduce_sum %arg0
// CHECK-NEXT: return %[[SUM]], %arg1
func.func @sums_of_one(%x: !one, %n: tensor<1xi32>) -> (!one, tensor<1xi32>) {
  // A float stays, since the sum of -0.0 alone is 0.0.
  %0 = tosa.reduce_sum %x {axis = 0 : i32} : (!one) -> !one
  %1 = tosa.reduce_sum %n {axis = 0 : i32} : (tensor<1xi32>) -> tensor<1xi32>
  return %0, %1 : !one, tensor<1xi32>
}

// CHECK-LABEL: @constants
// CHECK-DAG: dense<[6, 2]> : tensor<2xindex>
// CHECK-DAG: dense<{{\[}}[11, 21], [12, 22]]> : tensor<2x2xi32>
// CHECK-DAG: dense<4.000000e+00> : tensor<4096x4096xf32>
// CHECK-NOT: tosa
// CHECK: return
func.func @constants(%x: !t) -> (!tosa.shape<2>, tensor<2x2xi32>, tensor<4096x4096xf32>) {
  %rows = tosa.dim %x {axis = 0 : i32} : (!t) -> !tosa.shape<1>
  %columns = tosa.dim %x {axis = 1 : i32} : (!t) -> !tosa.shape<1>
  %all = tosa.mul_shape %rows, %columns : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %0 = tosa.concat_shape %all, %rows : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %a = "tosa.const"() <{values = dense<[[1], [2]]> : tensor<2x1xi32>}> : () -> tensor<2x1xi32>
  %b = "tosa.const"() <{values = dense<[[10, 20]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %1 = tosa.add %a, %b : (tensor<2x1xi32>, tensor<1x2xi32>) -> tensor<2x2xi32>
  %quarter = "tosa.const"() <{values = dense<0.25> : tensor<4096x4096xf32>}> : () -> tensor<4096x4096xf32>
  %2 = tosa.reciprocal %quarter : (tensor<4096x4096xf32>) -> tensor<4096x4096xf32>
  return %0, %1, %2 : !tosa.shape<2>, tensor<2x2xi32>, tensor<4096x4096xf32>
}

// CHECK-LABEL: @effects
// CHECK-NEXT: tosa.variable_write
// CHECK-NEXT: tosa.custom
// CHECK-NEXT: return
func.func @effects(%x: !t, %n: !i) {
  %0 = tosa.intdiv %n, %n : (!i, !i) -> !i
  %1 = tosa.variable_read @state : !t
  tosa.variable_write @state, %x : !t
  %2 = tosa.custom %x {domain_name = "acme", implementation_attrs = "", operator_name = "log"} : (!t) -> !t
  return
}
tosa.variable @state : !t
