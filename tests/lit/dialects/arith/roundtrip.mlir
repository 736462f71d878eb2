// RUN: pyopt %s --split-input-file | FileCheck %s
// Each form of custom syntax prints back.

func.func @forms(%i: i32, %f: vector<[4]xf32>, %t: tensor<?xi8>, %mask: tensor<?xi1>, %m: memref<2xi32>) {
  %0 = arith.shli %i, %i overflow<nuw, nsw> {note} : i32
  %1 = arith.divui %i, %i exact : i32
  %2 = arith.mulf %f, %f fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : vector<[4]xf32>
  %3 = arith.cmpf "uno", %f, %f : vector<[4]xf32>
  %4 = arith.truncf %f toward_zero : vector<[4]xf32> to vector<[4]xbf16>
  %5 = arith.select %mask, %t, %t : tensor<?xi1>, tensor<?xi8>
  %6 = arith.index_cast %m : memref<2xi32> to memref<2xindex>
  %7:2 = arith.addui_extended %t, %t : tensor<?xi8>, tensor<?xi1>
  %8 = "arith.constant"() {value = -3 : index} : () -> index
  return
}
// CHECK-LABEL: func.func @forms(%arg0: i32, %arg1: vector<[4]xf32>, %arg2: tensor<?xi8>, %arg3: tensor<?xi1>, %arg4: memref<2xi32>) {
// CHECK-NEXT:    %0 = arith.shli %arg0, %arg0 overflow<nsw, nuw> {note} : i32
// CHECK-NEXT:    %1 = arith.divui %arg0, %arg0 exact : i32
// CHECK-NEXT:    %2 = arith.mulf %arg1, %arg1 fastmath<fast> : vector<[4]xf32>
// CHECK-NEXT:    %3 = arith.cmpf uno, %arg1, %arg1 : vector<[4]xf32>
// CHECK-NEXT:    %4 = arith.truncf %arg1 toward_zero : vector<[4]xf32> to vector<[4]xbf16>
// CHECK-NEXT:    %5 = arith.select %arg3, %arg2, %arg2 : tensor<?xi1>, tensor<?xi8>
// CHECK-NEXT:    %6 = arith.index_cast %arg4 : memref<2xi32> to memref<2xindex>
// CHECK-NEXT:    %sum, %overflow = arith.addui_extended %arg2, %arg2 : tensor<?xi8>, tensor<?xi1>
// CHECK-NEXT:    %c-3 = arith.constant -3 : index
// CHECK-NEXT:    return
// CHECK-NEXT:  }

// -----

func.func @of_llvm_24(%i: i8, %f: f16) {
  %0 = arith.extui %i nneg : i8 to i32
  %1 = arith.convertf %f : f16 to bf16
  %2 = arith.addf %f, %f upward : f16
  return
}
// CHECK-LABEL: func.func @of_llvm_24(%arg0: i8, %arg1: f16) {
// CHECK-NEXT:    %0 = arith.extui %arg0 nneg : i8 to i32
// CHECK-NEXT:    %1 = arith.convertf %arg1 : f16 to bf16
// CHECK-NEXT:    %2 = arith.addf %arg1, %arg1 upward : f16
// CHECK-NEXT:    return
// CHECK-NEXT:  }
