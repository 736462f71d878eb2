// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-op-generic=false | grep . > %t
// RUN: grep '^[^/]' %s | diff - %t
// Every op, type and attribute of quant comes back from generic form as it is written here,
// which is how iree-opt writes it.

module {
  func.func private @per_tensor(!quant.uniform<i8:f32, 5.000000e-01>, !quant.uniform<u4:bf16, 0.123456789:3>, !quant.uniform<ui8:f32, 1.000000e+07:128>, !quant.uniform<i8<-127:127>:f64, 2.000000e+00:-1>)
  func.func private @per_axis(tensor<2x3x!quant.uniform<i8:f32:0, {5.000000e-01:1,2.500000e-01}>>)
  func.func private @per_block(tensor<2x4x!quant.uniform<i8:f32:{0:1, 1:2}, {{1.000000e+00, 2.000000e+00:1}, {3.000000e+00, 4.000000e+00}}>>)
  func.func private @stored_as_floats(!quant.uniform<f8E5M2:f32, 5.000000e-01>)
  func.func private @kept_as_text(!quant.any<i8:f32>)
}
