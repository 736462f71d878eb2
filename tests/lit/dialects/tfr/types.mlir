// RUN: pyopt %s | FileCheck %s

// CHECK: tfr.func @tf__split_(!tfr.tensor<T>, !tfr.tensor_list<U>) -> !tfr.tensor_list<[N, T]>
tfr.func @tf__split_(!tfr.tensor<[T]>, !tfr.tensor_list< U >) -> !tfr.tensor_list<N,T> attributes {N, T, U}

// CHECK: tfr.get_element_type %arg0 -> !tfr.attr
func.func @element(%x: !tfr.tensor) -> !tfr.attr {
  %0 = tfr.get_element_type %x -> !tfr.attr
  return %0 : !tfr.attr
}
