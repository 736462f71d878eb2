// RUN: pyopt %s --duplicate-function-elimination | filecheck %s
// The linker may replace a weak function by another, so it neither stands for its twin nor gives way to it.

llvm.func weak unnamed_addr @weak() { llvm.return }
llvm.func weak unnamed_addr @also_weak() { llvm.return }
llvm.func internal unnamed_addr @own() { llvm.return }
llvm.func internal unnamed_addr @also_own() { llvm.return }

// CHECK-LABEL: llvm.func @main
// CHECK-NEXT: llvm.call @also_weak()
// CHECK-NEXT: llvm.call @own()
llvm.func @main() {
  llvm.call @also_weak() : () -> ()
  llvm.call @also_own() : () -> ()
  llvm.return
}
