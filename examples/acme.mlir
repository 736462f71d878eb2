func.func @f(%x: i8) {
  %once = acme.flip %x : i8
  %twice = acme.flip %once : i8
  %a = acme.widen %twice by 2 : i16
  %b = acme.widen %x by 2 : i16
  acme.send %a, %b to "port 1"
  return
}
