// RUN: pyopt %s --canonicalize --cse | FileCheck %s

!m = !torch.vtensor<[2,3],f32>
!d = !torch.vtensor<[?,3],f32>
!l = !torch.list<int>

// CHECK-LABEL: @scalars
// CHECK-DAG: %[[Q:.*]] = torch.constant.int -4
// CHECK-DAG: %[[R:.*]] = torch.constant.int 1
// CHECK-DAG: %[[F:.*]] = torch.constant.float -3.5
// CHECK: %[[KEPT:.*]] = torch.aten.floordiv.int %arg0, %int0
// CHECK: return %[[Q]], %[[R]], %[[F]], %arg0, %[[KEPT]]
func.func @scalars(%n: !torch.int) -> (!torch.int, !torch.int, !torch.float, !torch.int, !torch.int) {
  %a = torch.constant.int -7
  %b = torch.constant.int 2
  %zero = torch.constant.int 0
  %0 = torch.aten.floordiv.int %a, %b : !torch.int, !torch.int -> !torch.int
  %1 = torch.aten.remainder.int %a, %b : !torch.int, !torch.int -> !torch.int
  %2 = torch.aten.div.int %a, %b : !torch.int, !torch.int -> !torch.float
  %3 = torch.aten.mul.int %1, %n : !torch.int, !torch.int -> !torch.int
  %4 = torch.aten.floordiv.int %n, %zero : !torch.int, !torch.int -> !torch.int
  return %0, %1, %2, %3, %4 : !torch.int, !torch.int, !torch.float, !torch.int, !torch.int
}

// CHECK-LABEL: @sizes
// CHECK: %[[ROWS:.*]] = torch.aten.size.int %arg0, %int0
// CHECK: %[[OPEN:.*]] = torch.aten.gt.int %[[ROWS]], %int0
// CHECK: return %[[ROWS]], %int3, %int2, %int6, %true, %[[OPEN]]
func.func @sizes(%x: !d) -> (!torch.int, !torch.int, !torch.int, !torch.int, !torch.bool, !torch.bool) {
  %zero = torch.constant.int 0
  %last = torch.constant.int -1
  %any = torch.tensor_static_info_cast %x : !d to !torch.vtensor
  %all = torch.aten.size %any : !torch.vtensor -> !l
  %0 = torch.aten.__getitem__.t %all, %zero : !l, !torch.int -> !torch.int
  %1 = torch.aten.size.int %any, %last : !torch.vtensor, !torch.int -> !torch.int
  %2 = torch.aten.len.t %all : !l -> !torch.int
  %3 = torch.prim.dtype %x : !d -> !torch.int
  %4 = torch.aten.ge.int %0, %zero : !torch.int, !torch.int -> !torch.bool
  %5 = torch.aten.gt.int %0, %zero : !torch.int, !torch.int -> !torch.bool
  return %0, %1, %2, %3, %4, %5 : !torch.int, !torch.int, !torch.int, !torch.int, !torch.bool, !torch.bool
}

// CHECK-LABEL: @lists
// CHECK-NEXT: return %arg1, %arg0, %arg1
func.func @lists(%a: !torch.int, %b: !torch.int) -> (!torch.int, !torch.int, !torch.int) {
  %one = torch.constant.int 1
  %none = torch.constant.none
  %0 = torch.prim.ListConstruct %a, %b : (!torch.int, !torch.int) -> !l
  %1 = torch.aten.add.t %0, %0 : !l, !l -> !l
  %2 = torch.aten.slice.t %1, %one, %none, %one : !l, !torch.int, !torch.none, !torch.int -> !l
  %3:3 = torch.prim.ListUnpack %2 : !l -> !torch.int, !torch.int, !torch.int
  %4 = torch.prim.TupleConstruct %3#0, %3#1 : !torch.int, !torch.int -> !torch.tuple<int, int>
  %5 = torch.prim.TupleIndex %4, %one : !torch.tuple<int, int>, !torch.int -> !torch.int
  return %3#0, %5, %3#2 : !torch.int, !torch.int, !torch.int
}

// A list that changes is neither merged with its twin nor read ahead of time.
// CHECK-LABEL: @changed_list
// CHECK: %[[LIST:.*]] = torch.prim.ListConstruct
// CHECK: %[[BEFORE:.*]] = torch.aten.len.t %[[LIST]]
// CHECK: torch.aten.append.t %[[LIST]]
// CHECK: %[[AFTER:.*]] = torch.aten.len.t %[[LIST]]
// CHECK: %[[TWIN:.*]] = torch.prim.ListConstruct
// CHECK: return %[[BEFORE]], %[[AFTER]], %[[TWIN]]
func.func @changed_list(%a: !torch.int) -> (!torch.int, !torch.int, !l) {
  %0 = torch.prim.ListConstruct %a : (!torch.int) -> !l
  %1 = torch.aten.len.t %0 : !l -> !torch.int
  %2 = torch.aten.append.t %0, %a : !l, !torch.int -> !l
  %3 = torch.aten.len.t %0 : !l -> !torch.int
  %4 = torch.prim.ListConstruct %a : (!torch.int) -> !l
  return %1, %3, %4 : !torch.int, !torch.int, !l
}

// CHECK-LABEL: @effects
// CHECK: %[[T:.*]] = torch.aten.tanh %arg0
// CHECK-NEXT: %[[A:.*]] = torch.aten.dropout %arg0, %{{.*}}, %true
// CHECK-NEXT: %[[B:.*]] = torch.aten.dropout %arg0, %{{.*}}, %true
// CHECK-NEXT: torch.aten.bernoulli %arg0
// CHECK-NEXT: torch.aten.relu_ %arg1
// CHECK-NEXT: torch.aten.of_another_release %arg0
// CHECK-NEXT: return %[[T]], %[[T]], %[[A]], %[[B]], %arg0
func.func @effects(%x: !m, %buffer: !torch.tensor) -> (!m, !m, !m, !m, !m) {
  %p = torch.constant.float 0.5
  %true = torch.constant.bool true
  %false = torch.constant.bool false
  %none = torch.constant.none
  %0 = torch.aten.tanh %x : !m -> !m
  %1 = torch.aten.tanh %x : !m -> !m
  %unused = torch.aten.exp %x : !m -> !m
  %2 = torch.aten.dropout %x, %p, %true : !m, !torch.float, !torch.bool -> !m
  %3 = torch.aten.dropout %x, %p, %true : !m, !torch.float, !torch.bool -> !m
  %4 = torch.aten.dropout %x, %p, %false : !m, !torch.float, !torch.bool -> !m
  %5 = torch.aten.bernoulli %x, %none : !m, !torch.none -> !m
  %6 = torch.aten.relu_ %buffer : !torch.tensor -> !torch.tensor
  %7 = torch.aten.of_another_release %x : !m -> !m
  return %0, %1, %2, %3, %4 : !m, !m, !m, !m, !m
}

// A clone of a mutable tensor is another tensor, -0 + 0 is +0, and two unknown sizes may trade places.
// CHECK-LABEL: @unchanged
// CHECK: %[[CLONE:.*]] = torch.aten.clone %arg1
// CHECK-NEXT: %[[SUM:.*]] = torch.aten.add.Scalar %arg0
// CHECK-NEXT: %[[VIEW:.*]] = torch.aten.view %arg2
// CHECK-NEXT: return %arg0, %[[CLONE]], %[[SUM]], %[[VIEW]]
func.func @unchanged(%x: !d, %t: !torch.tensor, %y: !torch.vtensor<[?,?],f32>, %sizes: !l)
    -> (!d, !torch.tensor, !d, !torch.vtensor<[?,?],f32>) {
  %none = torch.constant.none
  %zero = torch.constant.int 0
  %one = torch.constant.int 1
  %f32 = torch.constant.int 6
  torch.aten._assert_tensor_metadata %x, %none, %none, %f32, %none, %none
      : !d, !torch.none, !torch.none, !torch.int, !torch.none, !torch.none
  %0 = torch.aten.clone %x, %none : !d, !torch.none -> !d
  %1 = torch.aten.view %0, %sizes : !d, !l -> !d
  %2 = torch.prims.convert_element_type %1, %f32 : !d, !torch.int -> !d
  %3 = torch.aten.mul.Scalar %2, %one : !d, !torch.int -> !d
  %4 = torch.aten.clone %t, %none : !torch.tensor, !torch.none -> !torch.tensor
  %5 = torch.aten.add.Scalar %x, %zero, %one : !d, !torch.int, !torch.int -> !d
  %6 = torch.aten.view %y, %sizes : !torch.vtensor<[?,?],f32>, !l -> !torch.vtensor<[?,?],f32>
  return %3, %4, %5, %6 : !d, !torch.tensor, !d, !torch.vtensor<[?,?],f32>
}

// CHECK-LABEL: @literals
// CHECK-DAG: %[[SUM:.*]] = torch.vtensor.literal(dense<[7, 10]> : tensor<2xsi64>) : !torch.vtensor<[2],si64>
// CHECK-DAG: %[[TEN:.*]] = torch.constant.int 10
// CHECK: return %[[SUM]], %[[TEN]]
func.func @literals() -> (!torch.vtensor<[2],si64>, !torch.int) {
  %zero = torch.constant.int 0
  %one = torch.constant.int 1
  %two = torch.constant.int 2
  %0 = torch.vtensor.literal(dense<[3, 6]> : tensor<2xsi64>) : !torch.vtensor<[2],si64>
  %1 = torch.aten.add.Scalar %0, %two, %two : !torch.vtensor<[2],si64>, !torch.int, !torch.int -> !torch.vtensor<[2],si64>
  %2 = torch.aten.select.int %1, %zero, %one : !torch.vtensor<[2],si64>, !torch.int, !torch.int -> !torch.vtensor<[],si64>
  %3 = torch.aten.item %2 : !torch.vtensor<[],si64> -> !torch.int
  return %1, %3 : !torch.vtensor<[2],si64>, !torch.int
}

// CHECK-LABEL: @control
// CHECK-NEXT: %[[NONE:.*]] = torch.constant.none
// CHECK-NEXT: %[[OPEN:.*]] = torch.aten.__is__ %arg1, %[[NONE]]
// CHECK-NEXT: torch.runtime.assert %[[OPEN]], "stays"
// CHECK-NEXT: return %arg0
func.func @control(%n: !torch.int, %maybe: !torch.optional<int>) -> !torch.int {
  %none = torch.constant.none
  %zero = torch.constant.int 0
  %0 = torch.derefine %n : !torch.int to !torch.optional<int>
  %1 = torch.aten.__isnot__ %0, %none : !torch.optional<int>, !torch.none -> !torch.bool
  torch.runtime.assert %1, "goes"
  %2 = torch.aten.__is__ %maybe, %none : !torch.optional<int>, !torch.none -> !torch.bool
  torch.runtime.assert %2, "stays"
  %3 = torch.prim.If %1 -> (!torch.int) {
    %4 = torch.prim.unchecked_cast %0 : !torch.optional<int> -> !torch.int
    torch.prim.If.yield %4 : !torch.int
  } else {
    torch.prim.If.yield %zero : !torch.int
  }
  %5 = torch.prim.Loop %zero, %2, init(%3) {
  ^bb0(%i: !torch.int, %carried: !torch.int):
    torch.prim.Loop.condition %2, iter(%i : !torch.int)
  } : (!torch.int, !torch.bool, !torch.int) -> !torch.int
  return %5 : !torch.int
}

// CHECK-LABEL: @casts
// CHECK-NEXT: %[[FIVE:.*]] = arith.constant 5 : i64
// CHECK-NEXT: return %arg0, %[[FIVE]]
func.func @casts(%x: tensor<2x3xf32>) -> (tensor<2x3xf32>, i64) {
  %five = torch.constant.int 5
  %0 = torch_c.from_builtin_tensor %x : tensor<2x3xf32> -> !m
  %1 = torch_c.to_builtin_tensor %0 : !m -> tensor<2x3xf32>
  %2 = torch_c.to_i64 %five
  return %1, %2 : tensor<2x3xf32>, i64
}

// A step of -1, as torch-mlir's importer of ONNX writes it, keeps the shape and not the order.
// CHECK-LABEL: @parts
// CHECK: %[[TURNED:.*]] = torch.aten.slice.Tensor %arg0
// CHECK-NEXT: return %arg0, %arg1, %arg0, %[[TURNED]]
func.func @parts(%x: !m, %y: !m, %empty: !torch.vtensor<[0,3],f32>, %c: !torch.bool) -> (!m, !m, !m, !m) {
  %zero = torch.constant.int 0
  %back = torch.constant.int -1
  %none = torch.constant.none
  %never = torch.vtensor.literal(dense<false> : tensor<3xi1>) : !torch.vtensor<[3],i1>
  %list = torch.prim.ListConstruct %empty, %x : (!torch.vtensor<[0,3],f32>, !m) -> !torch.list<vtensor>
  %0 = torch.aten.cat %list, %zero : !torch.list<vtensor>, !torch.int -> !m
  %1 = torch.aten.where.self %never, %x, %y : !torch.vtensor<[3],i1>, !m, !m -> !m
  %2 = torch.prim.If %c -> (!m) {
    torch.prim.If.yield %x : !m
  } else {
    torch.prim.If.yield %x : !m
  }
  %3 = torch.aten.slice.Tensor %x, %zero, %none, %none, %back : !m, !torch.int, !torch.none, !torch.none, !torch.int -> !m
  return %0, %1, %2, %3 : !m, !m, !m, !m
}

// CHECK-LABEL: @boxed_numbers
// CHECK: %[[READ:.*]] = torch.aten.Int.Tensor
// CHECK: return %arg0, %arg0, %[[READ]]
func.func @boxed_numbers(%n: !torch.int) -> (!torch.int, !torch.int, !torch.int) {
  %value = torch.prim.NumToTensor.Scalar %n : !torch.int -> !torch.vtensor<[],si64>
  %0 = torch.aten.Int.Tensor %value : !torch.vtensor<[],si64> -> !torch.int
  %kept = torch.prim.NumToTensor.Scalar %n : !torch.int -> !torch.tensor<[],si64>
  %1 = torch.aten.Int.Tensor %kept : !torch.tensor<[],si64> -> !torch.int
  %written = torch.prim.NumToTensor.Scalar %n : !torch.int -> !torch.tensor<[],si64>
  %sum = torch.aten.add_.Scalar %written, %n, %n : !torch.tensor<[],si64>, !torch.int, !torch.int -> !torch.tensor<[],si64>
  %2 = torch.aten.Int.Tensor %written : !torch.tensor<[],si64> -> !torch.int
  return %0, %1, %2 : !torch.int, !torch.int, !torch.int
}

// CHECK-LABEL: @unknown_order
// CHECK: torch.aten.permute
func.func @unknown_order(%x: !torch.vtensor, %some: !torch.list<int>) -> !torch.vtensor {
  %dims = torch.aten.add.t %some, %some : !torch.list<int>, !torch.list<int> -> !torch.list<int>
  %0 = torch.aten.permute %x, %dims : !torch.vtensor, !torch.list<int> -> !torch.vtensor
  return %0 : !torch.vtensor
}
