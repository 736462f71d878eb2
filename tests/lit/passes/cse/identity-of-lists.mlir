// RUN: pyopt %s --cse --canonicalize --run=main | FileCheck %s
// Equal lists are two objects, which `is` can tell.

// CHECK: {{[Ff]}}alse
func.func @main() -> !torch.bool {
  %one = torch.constant.int 1
  %a = torch.prim.ListConstruct %one : (!torch.int) -> !torch.list<int>
  %b = torch.prim.ListConstruct %one : (!torch.int) -> !torch.list<int>
  %same = torch.aten.__is__ %a, %b : !torch.list<int>, !torch.list<int> -> !torch.bool
  return %same : !torch.bool
}
