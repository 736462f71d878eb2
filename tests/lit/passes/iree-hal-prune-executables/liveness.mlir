// RUN: pyopt %s --split-input-file --iree-hal-prune-executables | FileCheck %s

#l = #hal.pipeline.layout<bindings = []>

// CHECK-LABEL: module {
// CHECK-NEXT: hal.executable public @public {
// CHECK-NEXT: variant public @v
// CHECK-NEXT: export public @e ordinal(7)
// CHECK: hal.executable private @used {
// CHECK-NEXT: variant public @cpu
// CHECK-NEXT: export public @main ordinal(0) layout
// CHECK: fallback(@slow)
// CHECK-NEXT: export public @slow ordinal(1) layout
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: util.func public @f
hal.executable public @public {
  hal.executable.variant public @v target(<"a", "b">) {
    hal.executable.export public @e ordinal(7) layout(#l)
  }
}
hal.executable private @dead attributes {acme.needs = @needed_by_dead} {}
hal.executable private @needed_by_dead {}
hal.executable private @used {
  hal.executable.variant public @gpu target(<"a", "b">) {
    hal.executable.export public @main ordinal(0) layout(#l)
  }
  hal.executable.variant public @cpu target(<"a", "b">) {
    hal.executable.export public @spare ordinal(0) layout(#l)
    hal.executable.export public @main ordinal(1) layout(#l) condition(%d: !hal.device) -> i1 {
      %yes = arith.constant true
      hal.return %yes : i1
    } fallback(@slow)
    hal.executable.export public @slow layout(#l)
  }
}
util.func public @f() {
  %0 = hal.executable.export.ordinal target(@used::@cpu::@main) : index
  util.return
}

// -----

// What is used without naming anything in it is entered by number, so nothing in it may change.

#l = #hal.pipeline.layout<bindings = []>

// CHECK-LABEL: hal.executable private @by_number
// CHECK: export public @a ordinal(1)
// CHECK-NEXT: export public @b ordinal(0)
hal.executable private @by_number {
  hal.executable.variant public @v target(<"a", "b">) {
    hal.executable.export public @a ordinal(1) layout(#l)
    hal.executable.export public @b ordinal(0) layout(#l)
  }
}
util.func public @f(%d: !hal.device) {
  %0 = hal.executable.lookup device(%d : !hal.device) executable(@by_number) : !hal.executable
  util.return
}

// -----

// A reference may leave the variant open.

// CHECK: sym_name = "any_variant"
// CHECK-NEXT: sym_name = "v"
// CHECK-NEXT: <{ordinal = 0 : index, sym_name = "b"}>
// CHECK-NEXT: "hal.executable.variant_end"
"hal.executable"() <{sym_name = "any_variant", sym_visibility = "private"}> ({
  "hal.executable.variant"() <{sym_name = "v"}> ({
    "hal.executable.export"() <{ordinal = 0 : index, sym_name = "a"}> : () -> ()
    "hal.executable.export"() <{ordinal = 1 : index, sym_name = "b"}> : () -> ()
    "hal.executable.variant_end"() : () -> ()
  }) : () -> ()
}) : () -> ()
"acme.launch"() {entry = @any_variant::@b} : () -> ()
