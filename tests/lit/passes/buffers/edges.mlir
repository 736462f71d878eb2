// RUN: pyopt %s --one-shot-bufferize=bufferize-function-boundaries --canonicalize --check-passes --check-runs=2 2>&1 >%t | filecheck %s --check-prefix=ERR
// RUN: filecheck %s <%t
// ERR: 8 of 8 functions ran and kept their results

// An empty part starts at the end of the whole, which a static offset cannot say.
// CHECK-LABEL: func.func @empty_parts
func.func @empty_parts(%none: tensor<0x3xf32>, %some: tensor<2x3xf32>, %x: f32) -> (tensor<2x3xf32>, tensor<2x3xf32>, tensor<0x6xf32>) {
  %last = tensor.concat dim(0) %some, %none : (tensor<2x3xf32>, tensor<0x3xf32>) -> tensor<2x3xf32>
  %border = tensor.pad %none low[2, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<0x3xf32> to tensor<2x3xf32>
  %wide = tensor.concat dim(1) %none, %none : (tensor<0x3xf32>, tensor<0x3xf32>) -> tensor<0x6xf32>
  return %last, %border, %wide : tensor<2x3xf32>, tensor<2x3xf32>, tensor<0x6xf32>
}

// CHECK-LABEL: func.func @outlasts_its_scope
// CHECK: memref.copy %alloca, %alloc
func.func @outlasts_its_scope(%x: i32) -> i32 {
  %t = memref.alloca_scope -> tensor<i32> {
    %m = memref.alloca() : memref<i32>
    memref.store %x, %m[] : memref<i32>
    %u = bufferization.to_tensor %m restrict : memref<i32> to tensor<i32>
    memref.alloca_scope.return %u : tensor<i32>
  }
  %y = tensor.extract %t[] : tensor<i32>
  return %y : i32
}

// CHECK-LABEL: func.func @outlasts_its_function
// CHECK: memref.copy %alloca, %alloc
// CHECK-NEXT: return %alloc :
func.func @outlasts_its_function(%x: i32) -> tensor<i32> {
  %m = memref.alloca() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %u = bufferization.to_tensor %m restrict : memref<i32> to tensor<i32>
  return %u : tensor<i32>
}

// CHECK-LABEL: func.func @starts_as_poison
// CHECK-NEXT: memref.alloc()
// CHECK-NEXT: memref.store
func.func @starts_as_poison(%x: i32) -> tensor<i32> {
  %p = ub.poison : tensor<i32>
  %t = tensor.insert %x into %p[] : tensor<i32>
  return %t : tensor<i32>
}

func.func private @both(%x: i32) -> (tensor<i32>, memref<i32>) {
  %m = memref.alloc() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %t = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  return %t, %m : tensor<i32>, memref<i32>
}

// CHECK-LABEL: func.func private @both
// CHECK: memref.copy
func.func @caller_writes_the_buffer(%x: i32, %y: i32) -> tensor<i32> {
  %t, %m = call @both(%x) : (i32) -> (tensor<i32>, memref<i32>)
  memref.store %y, %m[] : memref<i32>
  return %t : tensor<i32>
}

// CHECK-LABEL: func.func @body_writes_the_buffer
// CHECK: memref.copy %arg0
func.func @body_writes_the_buffer(%m: memref<2xi32>, %init: tensor<2xi32>) -> tensor<2xi32> {
  %c1 = arith.constant 1 : index
  %t = bufferization.to_tensor %m : memref<2xi32> to tensor<2xi32>
  %r = linalg.map ins(%t : tensor<2xi32>) outs(%init : tensor<2xi32>) (%in: i32, %out: i32) {
    memref.store %in, %m[%c1] : memref<2xi32>
    linalg.yield %in : i32
  }
  return %r : tensor<2xi32>
}

// CHECK-LABEL: func.func @stride_may_be_zero
// CHECK: memref.alloc()
func.func @stride_may_be_zero(%t: tensor<4xi32>, %u: tensor<3xi32>, %moves: i1) -> tensor<3xi32> {
  %stride = arith.index_castui %moves : i1 to index
  %s = tensor.extract_slice %t[1] [3] [%stride] : tensor<4xi32> to tensor<3xi32>
  %r = linalg.add ins(%s, %u : tensor<3xi32>, tensor<3xi32>) outs(%s : tensor<3xi32>) -> tensor<3xi32>
  return %r : tensor<3xi32>
}
