// RUN: pyopt %s | FileCheck %s

// CHECK: @subtypes(tensor<*x!tf_type.resource>, tensor<!tf_type.resource<tensor<2xf32>, tensor<*xi32>>>, tensor<!tf_type.variant>, tensor<!tf_type.variant<tensor<!tf_type.variant<tensor<f32>>>>>)
func.func private @subtypes(tensor<*x!tf_type.resource>, tensor<!tf_type.resource< tensor<2xf32>,tensor<*xi32> >>,
                            tensor<!tf_type.variant>, tensor<!tf_type.variant<tensor<!tf_type.variant<tensor<f32>>>>>)

// CHECK: @plain(!tf_type.string, !tf_type.qint8,
func.func private @plain(
  !tf_type.string, !tf_type.qint8, !tf_type.qint16, !tf_type.qint32, !tf_type.quint8,
  !tf_type.quint16, !tf_type.stringref, !tf_type.qint8ref, !tf_type.qint16ref, !tf_type.qint32ref,
  !tf_type.quint8ref, !tf_type.quint16ref, !tf_type.resourceref, !tf_type.variantref, !tf_type.boolref,
  !tf_type.halfref, !tf_type.bfloat16ref, !tf_type.f32ref, !tf_type.f64ref, !tf_type.complex64ref,
  !tf_type.complex128ref, !tf_type.int2ref, !tf_type.int4ref, !tf_type.int8ref, !tf_type.int16ref,
  !tf_type.int32ref, !tf_type.int64ref, !tf_type.uint2ref, !tf_type.uint4ref, !tf_type.uint8ref,
  !tf_type.uint16ref, !tf_type.uint32ref, !tf_type.uint64ref, !tf_type.float8e4m3fnref, !tf_type.float8e5m2ref,
  !tf_type.float8e4m3fnuzref, !tf_type.float8e4m3b11fnuzref, !tf_type.float8e5m2fnuzref)

// CHECK: @others(!tf_type.newer<1>, !tf.resource) attributes {shape = #tf_type.shape<2x?>}
func.func private @others(!tf_type.newer<1>, !tf.resource) attributes {shape = #tf_type.shape<2x?>}
