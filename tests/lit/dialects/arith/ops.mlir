// RUN: pyopt %s | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// Every op, in the form in which it is written back.

func.func @all(%a: i32, %b: i32, %x: f32, %y: f32, %h: f16, %c: i1, %i: index, %t: tensor<2xf32>, %m: tensor<2xi1>) {
  // CHECK: arith.addi %arg0, %arg1 : i32
  %0 = arith.addi %a, %b : i32
  // CHECK: arith.subi %arg0, %arg1 : i32
  %1 = arith.subi %a, %b : i32
  // CHECK: arith.muli %arg0, %arg1 : i32
  %2 = arith.muli %a, %b : i32
  // CHECK: arith.divsi %arg0, %arg1 : i32
  %3 = arith.divsi %a, %b : i32
  // CHECK: arith.divui %arg0, %arg1 : i32
  %4 = arith.divui %a, %b : i32
  // CHECK: arith.ceildivsi %arg0, %arg1 : i32
  %5 = arith.ceildivsi %a, %b : i32
  // CHECK: arith.ceildivui %arg0, %arg1 : i32
  %6 = arith.ceildivui %a, %b : i32
  // CHECK: arith.floordivsi %arg0, %arg1 : i32
  %7 = arith.floordivsi %a, %b : i32
  // CHECK: arith.remsi %arg0, %arg1 : i32
  %8 = arith.remsi %a, %b : i32
  // CHECK: arith.remui %arg0, %arg1 : i32
  %9 = arith.remui %a, %b : i32
  // CHECK: arith.shli %arg0, %arg1 : i32
  %10 = arith.shli %a, %b : i32
  // CHECK: arith.shrsi %arg0, %arg1 : i32
  %11 = arith.shrsi %a, %b : i32
  // CHECK: arith.shrui %arg0, %arg1 : i32
  %12 = arith.shrui %a, %b : i32
  // CHECK: arith.andi %arg0, %arg1 : i32
  %13 = arith.andi %a, %b : i32
  // CHECK: arith.ori %arg0, %arg1 : i32
  %14 = arith.ori %a, %b : i32
  // CHECK: arith.xori %arg0, %arg1 : i32
  %15 = arith.xori %a, %b : i32
  // CHECK: arith.maxsi %arg0, %arg1 : i32
  %16 = arith.maxsi %a, %b : i32
  // CHECK: arith.maxui %arg0, %arg1 : i32
  %17 = arith.maxui %a, %b : i32
  // CHECK: arith.minsi %arg0, %arg1 : i32
  %18 = arith.minsi %a, %b : i32
  // CHECK: arith.minui %arg0, %arg1 : i32
  %19 = arith.minui %a, %b : i32
  // CHECK: arith.addf %arg2, %arg3 : f32
  %20 = arith.addf %x, %y : f32
  // CHECK: arith.subf %arg2, %arg3 : f32
  %21 = arith.subf %x, %y : f32
  // CHECK: arith.mulf %arg2, %arg3 : f32
  %22 = arith.mulf %x, %y : f32
  // CHECK: arith.divf %arg2, %arg3 : f32
  %23 = arith.divf %x, %y : f32
  // CHECK: arith.remf %arg2, %arg3 : f32
  %24 = arith.remf %x, %y : f32
  // CHECK: arith.maximumf %arg2, %arg3 : f32
  %25 = arith.maximumf %x, %y : f32
  // CHECK: arith.minimumf %arg2, %arg3 : f32
  %26 = arith.minimumf %x, %y : f32
  // CHECK: arith.maxnumf %arg2, %arg3 : f32
  %27 = arith.maxnumf %x, %y : f32
  // CHECK: arith.minnumf %arg2, %arg3 : f32
  %28 = arith.minnumf %x, %y : f32
  // CHECK: arith.maximumnumf %arg2, %arg3 : f32
  %29 = arith.maximumnumf %x, %y : f32
  // CHECK: arith.minimumnumf %arg2, %arg3 : f32
  %30 = arith.minimumnumf %x, %y : f32
  // CHECK: arith.addui_extended %arg0, %arg1 : i32, i1
  %31:2 = arith.addui_extended %a, %b : i32, i1
  // CHECK: arith.subui_extended %arg0, %arg1 : i32, i1
  %32:2 = arith.subui_extended %a, %b : i32, i1
  // CHECK: arith.mulsi_extended %arg0, %arg1 : i32
  %33:2 = arith.mulsi_extended %a, %b : i32
  // CHECK: arith.mului_extended %arg0, %arg1 : i32
  %34:2 = arith.mului_extended %a, %b : i32
  // CHECK: arith.negf %arg2 : f32
  %35 = arith.negf %x : f32
  // CHECK: arith.flush_denormals %arg2 : f32
  %36 = arith.flush_denormals %x : f32
  // CHECK: arith.cmpi slt, %arg0, %arg1 : i32
  %37 = arith.cmpi slt, %a, %b : i32
  // CHECK: arith.cmpf olt, %arg2, %arg3 : f32
  %38 = arith.cmpf olt, %x, %y : f32
  // CHECK: arith.select %arg5, %arg7, %arg7 : tensor<2xf32>
  %39 = arith.select %c, %t, %t : tensor<2xf32>
  // CHECK: arith.select %arg8, %arg7, %arg7 : tensor<2xi1>, tensor<2xf32>
  %40 = arith.select %m, %t, %t : tensor<2xi1>, tensor<2xf32>
  // CHECK: arith.extsi %arg0 : i32 to i64
  %41 = arith.extsi %a : i32 to i64
  // CHECK: arith.extui %arg0 nneg : i32 to i64
  %42 = arith.extui %a nneg : i32 to i64
  // CHECK: arith.trunci %arg0 overflow<nsw> : i32 to i8
  %43 = arith.trunci %a overflow<nsw> : i32 to i8
  // CHECK: arith.extf %arg4 : f16 to f32
  %44 = arith.extf %h : f16 to f32
  // CHECK: arith.truncf %arg2 upward : f32 to f16
  %45 = arith.truncf %x upward : f32 to f16
  // CHECK: arith.convertf %arg4 : f16 to bf16
  %46 = arith.convertf %h : f16 to bf16
  // CHECK: arith.scaling_extf %arg4, %arg4 : f16, f16 to f32
  %47 = arith.scaling_extf %h, %h : f16, f16 to f32
  // CHECK: arith.scaling_truncf %arg2, %arg3 : f32, f32 to f16
  %48 = arith.scaling_truncf %x, %y : f32, f32 to f16
  // CHECK: arith.sitofp %arg0 : i32 to f32
  %49 = arith.sitofp %a : i32 to f32
  // CHECK: arith.uitofp %arg0 : i32 to f32
  %50 = arith.uitofp %a : i32 to f32
  // CHECK: arith.fptosi %arg2 : f32 to i32
  %51 = arith.fptosi %x : f32 to i32
  // CHECK: arith.fptoui %arg2 : f32 to i32
  %52 = arith.fptoui %x : f32 to i32
  // CHECK: arith.index_cast %arg6 : index to i32
  %53 = arith.index_cast %i : index to i32
  // CHECK: arith.index_castui %arg0 : i32 to index
  %54 = arith.index_castui %a : i32 to index
  // CHECK: arith.bitcast %arg2 : f32 to i32
  %55 = arith.bitcast %x : f32 to i32
  // CHECK: arith.constant 1 : i32
  %56 = arith.constant 1 : i32
  return
}
