// RUN: pyopt %s --emit-llvm --split-input-file --verify-diagnostics

// expected-error @+1 {{'func.func' cannot be written as LLVM IR: it is not of the 'llvm' dialect}}
func.func private @f()

// -----
llvm.func @f(%list: !llvm.ptr) {
  // expected-error @+1 {{'llvm.intr.vastart' cannot be written as LLVM IR: pyopt has no definition of it}}
  llvm.intr.vastart %list : !llvm.ptr
  llvm.return
}

// -----
llvm.func @f(%x: i8) {
  // expected-error @+1 {{it cannot make a 'i32' of a 'i8'}}
  %0 = llvm.trunc %x : i8 to i32
  llvm.return
}

// -----
// expected-error @+1 {{"a\00b" cannot be a name there}}
llvm.func @"a\00b"()

// -----
// expected-error @+1 {{pyopt knows no counterpart of 'llvm.novel = unit'}}
llvm.func @f(i32 {llvm.novel})

// -----
// expected-error @+1 {{it would take a list of 4000000000 values}}
llvm.mlir.global @g(dense<1> : tensor<4000000000xi8>) : !llvm.array<4000000000 x i8>

// -----
// expected-error @+1 {{its elements do not fill a '!llvm.array<3 x i8>'}}
llvm.mlir.global @g(dense<[1, 2]> : tensor<2xi8>) : !llvm.array<3 x i8>

// -----
// expected-error @+1 {{the resource "__elided__" does not hold its 8 bytes}}
llvm.mlir.global @g(dense_resource<__elided__> : tensor<2xf32>) : !llvm.array<2 x f32>

// -----
llvm.mlir.global @g() : i64 {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
  // expected-error @+1 {{'llvm.mul' cannot be written as LLVM IR: it is no constant}}
  %2 = llvm.mul %1, %1 : i64
  llvm.return %2 : i64
}

// -----
// expected-error @+1 {{LLVM keeps its name for an intrinsic}}
llvm.func @llvm.mine() {
  llvm.return
}

// -----
// expected-error @+1 {{LLVM keeps its name for a list}}
llvm.mlir.global private @llvm.used(1 : i32) : i32
