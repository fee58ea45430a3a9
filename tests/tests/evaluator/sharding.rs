//! `shard_map` in each of its forms, and `jax.debug.print`.

use mlirscope_core::eval::NoteKind;

use super::{results, run};

const MESH: &str = r#"<["a"=2, "b"=2]>"#;

/// `@body` adds ten times its device's number to a 1×2 part, and `@main` gives `%y`, which `middle` makes of `%x`.
fn module(attributes: &str, middle: &str) -> String {
    format!(
        r#"module attributes {{{attributes}}} {{
          sdy.mesh @declared = {MESH}
          func.func private @body(%part: tensor<1x2xi32>) -> tensor<1x2xi32> {{
            %id = stablehlo.partition_id : tensor<ui32>
            %signed = stablehlo.convert %id : (tensor<ui32>) -> tensor<i32>
            %ten = stablehlo.constant dense<10> : tensor<i32>
            %tens = stablehlo.multiply %signed, %ten : tensor<i32>
            %spread = stablehlo.broadcast_in_dim %tens, dims = [] : (tensor<i32>) -> tensor<1x2xi32>
            %sum = stablehlo.add %part, %spread : tensor<1x2xi32>
            return %sum : tensor<1x2xi32>
          }}
          func.func @main() -> tensor<2x4xi32> {{
            %x = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi32>
            {middle}
            return %y : tensor<2x4xi32>
          }}
        }}"#
    )
}

#[track_caller]
fn assert_gives(text: &str, expected: &str) {
    let machine = run(text);
    assert_eq!(machine.notes().next(), None);
    assert_eq!(results(&machine), [expected]);
}

/// Rows go along "b" and columns along "a", so device 1 has the lower left part. The parts come back transposed.
const TRANSPOSED: &str = "[1, 2, 15, 16, 23, 24, 37, 38]";

#[test]
fn a_manual_computation_runs_on_each_device() {
    let middle = r#"%y = sdy.manual_computation(%x) in_shardings=[<@declared, [{"b"}, {"a"}]>]
          out_shardings=[<@declared, [{"a"}, {"b"}]>] manual_axes={"a", "b"} (%part: tensor<1x2xi32>) {
        %0 = func.call @body(%part) : (tensor<1x2xi32>) -> tensor<1x2xi32>
        sdy.return %0 : tensor<1x2xi32>
      } : (tensor<2x4xi32>) -> tensor<2x4xi32>"#;
    assert_gives(&module("", middle), TRANSPOSED);
}

#[test]
fn shardys_custom_calls_mean_the_same() {
    let escaped = |text: &str| text.replace('"', r"\22");
    let attributes = |name: &str, dimensions: &str| {
        format!(
            r##"mhlo.frontend_attributes = {{xla.sdy.{name} = "#sdy.sharding_per_value<[<@mesh, {}>]>",
                xla.sdy.manual_axes = "#sdy<manual_axes{{\22a\22, \22b\22}}>"}}"##,
            escaped(dimensions)
        )
    };
    let middle = format!(
        "%0 = stablehlo.custom_call @xla.sdy.GlobalToLocalShape(%x) {{{}}} : (tensor<2x4xi32>) -> tuple<tensor<1x2xi32>>
         %1 = stablehlo.get_tuple_element %0[0] : (tuple<tensor<1x2xi32>>) -> tensor<1x2xi32>
         %2 = call @body(%1) : (tensor<1x2xi32>) -> tensor<1x2xi32>
         %y = stablehlo.custom_call @xla.sdy.LocalToGlobalShape(%2) {{{}}} : (tensor<1x2xi32>) -> tensor<2x4xi32>",
        attributes("in_shardings", r#"[{"b"}, {"a"}]"#),
        attributes("out_shardings", r#"[{"a"}, {"b"}]"#),
    );
    let meshes = format!(r#"mhlo.frontend_attributes = {{xla.sdy.meshes = "{{mesh = #sdy.mesh{}}}"}}"#, escaped(MESH));
    assert_gives(&module(&meshes, &middle), TRANSPOSED);
}

fn through_xla(before: &str, after: &str) -> String {
    let middle = format!(
        r#"%0 = mhlo.copy %x {{mhlo.sharding = "{before}"}} : tensor<2x4xi32>
           %1 = stablehlo.custom_call @SPMDFullToShardShape(%0) {{mhlo.sharding = "{{manual}}"}} : (tensor<2x4xi32>) -> tensor<1x2xi32>
           %2 = call @body(%1) {{mhlo.sharding = "{{manual}}"}} : (tensor<1x2xi32>) -> tensor<1x2xi32>
           %y = stablehlo.custom_call @SPMDShardToFullShape(%2) {{mhlo.sharding = "{after}"}} : (tensor<1x2xi32>) -> tensor<2x4xi32>"#
    );
    module("", &middle)
}

#[test]
fn xlas_shardings_mean_the_same() {
    for before in ["{devices=[2,2]<=[2,2]T(1,0)}", "{devices=[2,2]0,2,1,3}"] {
        assert_gives(&through_xla(before, "{devices=[2,2]<=[4]}"), TRANSPOSED);
    }
}

#[test]
fn a_sharding_that_cannot_be_read_leaves_the_result_unknown() {
    for after in ["{devices=[2,2]0,1,1,3}", "{devices=[2,2]<=[3]}", "{devices=[2,2]<=[2,2]T(1,1)}", "{unknown}"] {
        let machine = run(&through_xla("{devices=[2,2]<=[4]}", after));
        assert_eq!(results(&machine), ["unknown"], "{after}");
        assert!(machine.notes().any(|note| note.kind == NoteKind::Unsupported && note.message.contains(after)));
    }
}

/// The devices along "b" each add their own number to a term of the sum.
#[test]
fn an_unreduced_value_is_the_sum_of_its_terms() {
    let middle = r#"%0 = sdy.manual_computation(%x) in_shardings=[<@declared, [{"a"}, {}], unreduced={"b"}>]
          out_shardings=[<@declared, [{"a"}, {}], unreduced={"b"}>] manual_axes={"a", "b"} (%row: tensor<1x4xi32>) {
        %left = stablehlo.slice %row [0:1, 0:2] : (tensor<1x4xi32>) -> tensor<1x2xi32>
        %marked = func.call @body(%left) : (tensor<1x2xi32>) -> tensor<1x2xi32>
        %both = stablehlo.concatenate %left, %marked, dim = 1 : (tensor<1x2xi32>, tensor<1x2xi32>) -> tensor<1x4xi32>
        sdy.return %both : tensor<1x4xi32>
      } : (tensor<2x4xi32>) -> tensor<2x4xi32>
      %y = sdy.all_reduce {"b"} %0 out_sharding=<@declared, [{"a"}, {}]> : tensor<2x4xi32>"#;
    assert_gives(&module("", middle), "[1, 2, 11, 12, 5, 6, 55, 56]");
}

#[test]
fn a_print_is_passed_over_and_a_callback_with_results_is_not() {
    let callback = |results: &str, name: &str| {
        format!(
            "%token = stablehlo.create_token : !stablehlo.token
             {name} stablehlo.custom_call @xla_ffi_python_cpu_callback(%token, %x) {{has_side_effect = true}}
               : (!stablehlo.token, tensor<2x4xi32>) -> {results}
             %y = stablehlo.negate %x : tensor<2x4xi32>"
        )
    };
    for (results, name) in [("()", ""), ("tuple<>", "%0 ="), ("!stablehlo.token", "%0 =")] {
        assert_gives(&module("", &callback(results, name)), "[-1, -2, -3, -4, -5, -6, -7, -8]");
    }
    let machine = run(&module("", &callback("tensor<i32>", "%0 =")));
    assert!(machine.notes().any(|note| note.kind == NoteKind::Unsupported));
}
