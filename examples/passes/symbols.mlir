func.func @main() {
  call @copy() : () -> ()
  return
}
func.func @original() {
  return
}
func.func @copy() {
  return
}
