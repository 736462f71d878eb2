func.func @scale(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %four = arith.constant 4 : i32
  %eight = arith.muli %two, %four : i32
  %scaled = arith.muli %x, %eight : i32
  %again = arith.muli %x, %eight : i32
  %sum = arith.addi %scaled, %again : i32
  return %sum : i32
}
