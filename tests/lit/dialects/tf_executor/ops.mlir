// RUN: pyopt %s --split-input-file | FileCheck %s
// Each form of custom syntax prints back.

func.func @loop(%x: tensor<f32>, %i: tensor<i32>) -> tensor<f32> {
  %result = tf_executor.graph {
    %next:3 = tf_executor.NextIteration.Source : tensor<f32>
    %in:2 = tf_executor.Enter %x frame "loop" parallel_iterations 4 constant : tensor<f32>
    %merged:3 = tf_executor.Merge %in#0, %next#0 : tensor<f32>
    %test:2 = tf_executor.island(%in#1) wraps "tf.IsFinite"(%merged#0) : (tensor<f32>) -> tensor<i1>
    %go:2 = tf_executor.LoopCond %test#0 : tensor<i1>
    %split:3 = tf_executor.Switch %merged#0, %go#0 : tensor<f32>
    %step:2 = tf_executor.island {
      %0 = "tf.Square"(%split#1) : (tensor<f32>) -> tensor<f32>
      %1 = "tf.Neg"(%0) : (tensor<f32>) -> tensor<f32>
      tf_executor.yield %1 : tensor<f32>
    }
    tf_executor.NextIteration.Sink [%next#1] %step#0 : tensor<f32>
    %out:2 = tf_executor.Exit %split#0 : tensor<f32> {device = ""}
    %cases:3 = tf_executor._SwitchN %out#0, %i of 2 (%out#1) : tensor<f32>
    %all = tf_executor.ControlTrigger %out#1, %cases#2
    tf_executor.fetch %cases#0, %all : tensor<f32>, !tf_executor.control
  }
  return %result : tensor<f32>
}
// CHECK-LABEL: func.func @loop(%arg0: tensor<f32>, %arg1: tensor<i32>) -> tensor<f32> {
// CHECK-NEXT:    %0 = tf_executor.graph {
// CHECK-NEXT:      %output, %token, %control = tf_executor.NextIteration.Source : tensor<f32>
// CHECK-NEXT:      %output_0, %control_1 = tf_executor.Enter %arg0 frame "loop" parallel_iterations 4 constant : tensor<f32>
// CHECK-NEXT:      %output_2, %value_index, %control_3 = tf_executor.Merge %output_0, %output : tensor<f32>
// CHECK-NEXT:      %outputs, %control_4 = tf_executor.island(%control_1) wraps "tf.IsFinite"(%output_2) : (tensor<f32>) -> tensor<i1>
// CHECK-NEXT:      %output_5, %control_6 = tf_executor.LoopCond %outputs : tensor<i1>
// CHECK-NEXT:      %falseOutput, %trueOutput, %control_7 = tf_executor.Switch %output_2, %output_5 : tensor<f32>
// CHECK-NEXT:      %outputs_8, %control_9 = tf_executor.island {
// CHECK-NEXT:        %2 = "tf.Square"(%trueOutput) : (tensor<f32>) -> tensor<f32>
// CHECK-NEXT:        %3 = "tf.Neg"(%2) : (tensor<f32>) -> tensor<f32>
// CHECK-NEXT:        tf_executor.yield %3 : tensor<f32>
// CHECK-NEXT:      }
// CHECK-NEXT:      tf_executor.NextIteration.Sink[%token] %outputs_8 : tensor<f32>
// CHECK-NEXT:      %output_10, %control_11 = tf_executor.Exit %falseOutput : tensor<f32> {device = ""}
// CHECK-NEXT:      %outputs_12:2, %control_13 = tf_executor._SwitchN %output_10, %arg1 of 2 (%control_11) : tensor<f32>
// CHECK-NEXT:      %1 = tf_executor.ControlTrigger %control_11, %control_13
// CHECK-NEXT:      tf_executor.fetch %outputs_12#0, %1 : tensor<f32>, !tf_executor.control
// CHECK-NEXT:    }
// CHECK-NEXT:    return %0 : tensor<f32>
// CHECK-NEXT:  }
