func.func @main(%x: i32) -> i32 {
  %once = call @square(%x) : (i32) -> i32
  %twice = call @square(%once) : (i32) -> i32
  return %twice : i32
}
func.func private @square(%x: i32) -> i32 {
  %product = arith.muli %x, %x : i32
  return %product : i32
}
