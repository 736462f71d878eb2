// RUN: pyopt %s --split-input-file --verify-diagnostics --tfr-canonicalize=max-unrolled-ops=5
// A loop that is too large to unroll gets a remark.

func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  scf.for %i = %c0 to %c5 step %c1 {
    "t.fits"() : () -> ()
  }
  // expected-remark @+1 {{loop not unrolled: its 6 iterations would exceed max-unrolled-ops=5}}
  scf.for %i = %c0 to %c6 step %c1 {
    "t.too_many"() : () -> ()
  }
  return
}
