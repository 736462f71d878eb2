// RUN: pyopt %s | FileCheck %s

// No release reads both spellings of a policy, so each stays as it is.
// CHECK: util.global private @older {inlining_policy = #util.inline.never} = 1 : i32
// CHECK: util.global private @newer <inlining_policy = #util.inline.never> = 1 : i32
util.global private @older {inlining_policy = #util.inline.never} : i32 = 1 : i32
util.global private @newer <inlining_policy = #util.inline.never> = 1 : i32

// CHECK: util.func private @unnamed(%arg0: i32, %arg1: f32) -> (i32, f32)
util.func private @unnamed(i32, f32) -> i32, f32

// CHECK: util.func private @gives_a_function() -> ((i32) -> i32)
util.func private @gives_a_function() -> ((i32) -> i32)

// CHECK: util.func public @tied(%arg0: i32, %arg1: i32) -> %arg1 {
util.func @tied(%a: i32, %b: i32) -> (%b as i32) {
  util.return %b : i32
}
