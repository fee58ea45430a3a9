use super::effects::Access;
use super::{Effect, Family};
use crate::ir::{Module, Op};
use crate::syntax::parse_text;

const VARIABLE: &str = "tensor<!tf_type.resource<tensor<10x4xf32>>>";

/// A module whose last op but the `return` has this name, and a function's arguments of these types as its operands.
fn applied(name: &str, types: &[&str], attrs: &str, result: &str) -> Module {
    let names: Vec<String> = (0..types.len()).map(|index| format!("%a{index}")).collect();
    let arguments: Vec<String> = names.iter().zip(types).map(|(name, ty)| format!("{name}: {ty}")).collect();
    let [names, arguments, types] = [names.join(", "), arguments.join(", "), types.join(", ")];
    let named = if result.is_empty() { "" } else { "%r = " };
    let op = format!(r#"{named}"{name}"({names}) {{{attrs}}} : ({types}) -> ({result})"#);
    parse_text(&format!("func.func @f({arguments}) {{\n{op}\nreturn\n}}")).unwrap()
}

fn subject(module: &Module) -> Op<'_> {
    module.ops().nth_back(1).unwrap()
}

fn family(name: &str) -> Family {
    subject(&applied(name, &[], "", "f32")).family()
}

#[test]
fn a_name_holds_in_every_dialect_unless_one_has_its_own_row() {
    for name in ["tf.AddV2", "tfl.add", "vhlo.add_v1", "onnx.Add", "shape.max"] {
        assert_eq!(family(name), Family::Elementwise, "{name}");
    }
    assert_eq!(family("tf.Max"), Family::Reduction);
    assert_eq!(family("torch.vtensor.literal"), Family::Constant);
    assert_eq!(family("made.up"), Family::Other);
}

#[test]
fn effects_tell_reads_from_writes() {
    let of = |name, types: &[&str], attrs, result| {
        let module = applied(name, types, attrs, result);
        let op = subject(&module);
        (op.effect(), op.accesses().map(|Access { operand, writes, .. }| (operand, writes)).collect::<Vec<_>>())
    };
    let buffer = "memref<4xf32>";
    assert_eq!(of("tf.ReadVariableOp", &[VARIABLE], "", "f32"), (Effect::Reads, vec![(0, false)]));
    assert_eq!(of("memref.store", &["f32", buffer], "", ""), (Effect::Writes, vec![(1, true)]));
    assert_eq!(of("memref.copy", &[buffer; 2], "", ""), (Effect::Writes, vec![(0, false), (1, true)]));
    assert_eq!(of("linalg.add", &[buffer; 3], "", ""), (Effect::Writes, vec![(0, false), (1, false), (2, true)]));
    assert_eq!(of("linalg.add", &["tensor<4xf32>"; 3], "", "tensor<4xf32>"), (Effect::None, vec![]));
    assert_eq!(of("memref.dim", &[buffer], "", "index"), (Effect::None, vec![]));
    assert_eq!(of("made.up", &[buffer], "", "f32"), (Effect::Unknown, vec![(0, true)]));
    assert_eq!(of("made.up", &["f32"], "", "").0, Effect::Unknown);
    assert_eq!(of("stablehlo.custom_call", &[], "has_side_effect = true", "f32").0, Effect::Unknown);
    assert_eq!(of("stablehlo.outfeed", &["f32"], "", "!stablehlo.token").0, Effect::Sends);
    assert_eq!(of("tf.RandomUniform", &[], "", "f32").0, Effect::Random);
    assert_eq!(of("tf.StatelessRandomUniform", &[], "", "f32").0, Effect::None);
}

#[test]
fn indices_know_their_limits() {
    let of = |name, types: &[&str], attrs, result| {
        let found = subject(&applied(name, types, attrs, result)).index_operands();
        found.into_iter().map(|index| (index.operand, index.axes, index.limit)).collect::<Vec<_>>()
    };
    let table = "tensor<10x4xf32>";
    let scalar = "tensor<i32>";
    assert_eq!(of("tfl.gather", &[table, scalar], "axis = -1 : i32", "f32"), [(1, vec![1], Some(4))]);
    assert_eq!(of("tf.GatherV2", &[table, scalar, scalar], "", "f32"), [(1, vec![], None)]);
    assert_eq!(of("tfl.embedding_lookup", &[scalar, table], "", "f32"), [(0, vec![0], Some(10))]);
    assert_eq!(of("tf.ResourceGather", &[VARIABLE, scalar], "", "f32"), [(1, vec![0], Some(10))]);
    assert_eq!(of("tf.GatherNd", &[table, "tensor<7x2xi32>"], "", "f32"), [(1, vec![0, 1], Some(4))]);
    assert_eq!(
        of("stablehlo.dynamic_slice", &[table, scalar, scalar], "", "tensor<3x4xf32>"),
        [(1, vec![0], Some(8)), (2, vec![1], Some(1))]
    );
    let numbers = "dimension_numbers = #stablehlo.gather<start_index_map = [0]>, slice_sizes = array<i64: 2, 4>";
    assert_eq!(of("stablehlo.gather", &[table, scalar], numbers, "f32"), [(1, vec![0], Some(9))]);
    let one_hot = r#"%depth = "tf.Const"() {value = dense<5> : tensor<i32>} : () -> tensor<i32>
        %hot = "tf.OneHot"(%x, %depth) : (tensor<3xi32>, tensor<i32>) -> tensor<3x5xf32>"#;
    assert_eq!(parse_text(one_hot).unwrap().ops().next_back().unwrap().index_operands()[0].limit, Some(5));
}

#[test]
fn layer_names_are_found_inside_the_importers_wrapper() {
    let module = parse_text(
        r#"%0:2 = "tfl.split"() : () -> (f32, f32) loc(fused<"tflite.subgraph=0.op=3:SPLIT">["left", "right"])
        %1:2 = "tf.Split"() : () -> (f32, f32) loc(fused["Split:", "a/split", "a/other"])
        %2 = "tfl.no_value"() : () -> none loc("tflite.subgraph=0.tensor=1:CONST")"#,
    )
    .unwrap();
    let names: Vec<_> = module.values().map(|value| value.layer_name().unwrap_or_default()).collect();
    assert_eq!(names, ["left", "right", "a/split", "a/split", ""]);
}

#[test]
fn both_kinds_of_wrapper_are_seen_through() {
    let module = parse_text(
        r#"%a, %c = tf_executor.island wraps "tf.Const"() : () -> tensor<f32>
        %b, %d = tfl.control_node controls "tfl.abs"(%a) : (tensor<f32>) -> tensor<f32>"#,
    )
    .unwrap();
    for (wrapper, name) in module.root().children().zip(["tf.Const", "tfl.abs"]) {
        assert_eq!(wrapper.unwrapped().name(), name);
        assert_eq!(wrapper.unwrapped().wrapper(), Some(wrapper));
        assert_eq!(wrapper.result(0).unwrap().unwrapped().producer(), wrapper.wrapped());
    }
}
