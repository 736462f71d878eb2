// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s | pyopt | FileCheck %s
// The kinds of custom syntax, in a dialect that pyopt has never heard of. Numbered values are renumbered,
// which shows that each was understood.
#tile = affine_map<(i) -> (i floordiv 4)>
func.func @forms(%p: i32, %q: i32) {
  %17 = acme.add %p, %q : i32  // A comment goes.
  %sum, %carry = acme.add_extended %17, %q : i32, i1
  %30:2 = acme.pair "100%q" <tag = -1> #tile(%sum)[%carry]
  acme.sizes %30#1 : !acme.buffer<?x?>{%p, %30#0} {tags = {@a, @b}, acme.unit}
  %40 = acme.map { arith.addi } ins(%p,
                                    // Between lines too.
                                    %q : i32, i32)
        into = %17
  %50 = acme.loop(%it = %40) : i32
   cond {
    acme.yield %it
  } do {
    %51 = "t.next"(%it) : (i32) -> i32
    acme.yield %51
  } attributes {
    acme.flag
  }
  acme.grid (%i, %j) in (4, 4) capture(%50 as %arg9: i32) {
    %60 = "t.sum"(%i, %j, %arg9) : (index, index, i32) -> i32
    yield %60
  }
  acme.branch %carry, ^then(%50 : i32),
                      ^done
^then(%x: i32):
  acme.jump ^done
^done:
  return
}

// CHECK:      #map = affine_map<(d0) -> (d0 floordiv 4)>
// CHECK:      func.func @forms(%arg0: i32, %arg1: i32) {
// CHECK-NEXT:   %0 = acme.add %arg0, %arg1 : i32{{$}}
// CHECK-NEXT:   %sum, %carry = acme.add_extended %0, %arg1 : i32, i1
// CHECK-NEXT:   %1:2 = acme.pair "100%q" <tag = -1> #map(%sum)[%carry]
// CHECK-NEXT:   acme.sizes %1#1 : !acme.buffer<?x?>{%arg0, %1#0} {tags = {@a, @b}, acme.unit}
// CHECK-NEXT:   %2 = acme.map { arith.addi } ins(%arg0,
// CHECK-NEXT:     %arg1 : i32, i32)
// CHECK-NEXT:     into = %0
// CHECK-NEXT:   %3 = acme.loop(%it = %2) : i32
// CHECK-NEXT:   cond {
// CHECK-NEXT:     acme.yield %it
// CHECK-NEXT:   } do {
// CHECK-NEXT:     %5 = "t.next"(%it) : (i32) -> i32
// CHECK-NEXT:     acme.yield %5
// CHECK-NEXT:   } attributes {
// CHECK-NEXT:     acme.flag
// CHECK-NEXT:   }
// CHECK-NEXT:   acme.grid (%i, %j) in (4, 4) capture(%3 as %arg2: i32) {
// CHECK-NEXT:     %5 = "t.sum"(%i, %j, %arg2) : (index, index, i32) -> i32
// CHECK-NEXT:     yield %5
// CHECK-NEXT:   }
// CHECK-NEXT:   acme.branch %carry, ^bb1(%3 : i32),
// CHECK-NEXT:     ^bb2
// CHECK-NEXT: ^bb1(%4: i32): // pred: ^bb0
// CHECK-NEXT:   acme.jump ^bb2
// CHECK-NEXT: ^bb2: // 2 preds: ^bb0, ^bb1

// -----

// A value that gets a longer name does not run into the text after it.
// CHECK: acme.load [%arg0 -1] %arg0 -> i1
func.func @f(%0: index) {
  acme.load [%0-1] %0-> i1
  return
}
