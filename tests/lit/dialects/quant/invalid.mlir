// RUN: pyopt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{illegal scale}}
func.func private @f(!quant.uniform<i8:f32, -0.5>)

// -----

// expected-error @+1 {{illegal storage min and storage max: (-129:127)}}
func.func private @f(!quant.uniform<i8<-129:127>:f32, 0.5>)

// -----

// expected-error @+1 {{expecting float type}}
func.func private @f(!quant.uniform<i8:i32, 0.5>)

// -----

// expected-error @+1 {{expected scales in braces if, and only if, a quantized dimension is given}}
func.func private @f(!quant.uniform<i8:f32, {0.5, 0.25}>)
