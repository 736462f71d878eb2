func.func @sum(%count: i32, %scale: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %r:2 = scf.for %i = %zero to %count step %one iter_args(%total = %zero, %unit = %one) -> (i32, i32) : i32 {
    %square = arith.muli %scale, %scale : i32
    %part = arith.remsi %square, %count : i32
    %more = arith.addi %total, %part : i32
    %same = arith.muli %unit, %unit : i32
    scf.yield %more, %same : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}
