func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c2 {
    "tf.Use"(%i) : (index) -> ()
  }
  return
}
