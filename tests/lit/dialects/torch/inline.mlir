// RUN: pyopt %s --inline | FileCheck %s

func.func private @negated(%x: !torch.bool) -> !torch.bool {
  %0 = torch.aten.__not__ %x : !torch.bool -> !torch.bool
  return %0 : !torch.bool
}

func.func private @sets_its_own(%x: !torch.bool) {
  torch.prim.Store "flag", %x : !torch.bool
  return
}

// Inlined, the callee's variable would overwrite the caller's of that name.
// CHECK-LABEL: func.func @main
// CHECK: torch.aten.__not__
// CHECK-NEXT: call @sets_its_own
// CHECK-NEXT: torch.prim.Load "flag"
func.func @main(%x: !torch.bool) -> !torch.bool {
  torch.prim.Store "flag", %x : !torch.bool
  %0 = call @negated(%x) : (!torch.bool) -> !torch.bool
  call @sets_its_own(%0) : (!torch.bool) -> ()
  %1 = torch.prim.Load "flag" : !torch.bool
  return %1 : !torch.bool
}
