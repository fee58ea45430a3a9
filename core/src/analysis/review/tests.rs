use super::WarningKind::{BiasScale, ChangedScale, RedundantPair, StrandedFloat};
use super::*;
use crate::syntax::parse_text;

const TYPES: &str = "!f = tensor<2xf32>
!a = tensor<2x!quant.uniform<i8:f32, 0.5:3>>
!b = tensor<2x!quant.uniform<i8:f32, 0.25:-1>>
!ua = tensor<2x!quant.uniform<u8:f32, 0.5:3>>
!ub = tensor<2x!quant.uniform<u8:f32, 0.25:1>>
!w = tensor<2x2x!quant.uniform<i8<-127:127>:f32:0, {0.1, 0.2}>>
!bias = tensor<2x!quant.uniform<i32:f32:0, {0.05, 0.1}>>
!off = tensor<2x!quant.uniform<i32:f32:0, {0.05, 0.3}>>
";

/// A function of `%f`, `%a` and so on, whose ops are given as `name operands -> type`, with results `%0`, `%1`….
fn function(ops: &[&str]) -> String {
    let arguments = ["f", "a", "b", "ua", "ub", "w", "bias", "off"];
    let mut text =
        format!("{TYPES}func.func @main({}) {{\n", arguments.map(|name| format!("%{name}: !{name}")).join(", "));
    let mut types = Vec::new();
    for op in ops {
        let (words, ty) = op.split_once(" -> ").unwrap();
        let words: Vec<&str> = words.split(' ').collect();
        let type_of = |name: &&str| format!("!{}", name.parse().map_or(*name, |result: usize| types[result]));
        let operand_types = words[1..].iter().map(type_of).collect::<Vec<_>>().join(", ");
        let operands = words[1..].iter().map(|name| format!("%{name}")).collect::<Vec<_>>().join(", ");
        text += &format!("%{} = \"{}\"({operands}) : ({operand_types}) -> !{ty}\n", types.len(), words[0]);
        types.push(ty);
    }
    text + "return\n}"
}

/// The warnings, each with the number of its op.
fn warned(ops: &[&str]) -> Vec<(usize, WarningKind)> {
    let module = parse_text(&function(ops)).unwrap();
    Review::of(&module).warnings().iter().map(|warning| (warning.op.index() - 2, warning.kind)).collect()
}

#[test]
fn only_float_ops_between_quantized_values_are_stranded() {
    let ops = ["tfl.dequantize a -> f", "tfl.sin 0 -> f", "tfl.add 1 f -> f", "tfl.quantize 2 -> b", "tfl.cos 1 -> f"];
    assert_eq!(warned(&ops), [(1, StrandedFloat), (2, StrandedFloat)]);
}

#[test]
fn simulated_and_weight_only_quantization_are_left_alone() {
    let pair = ["tfl.quantize f -> a", "tfl.dequantize 0 -> f"];
    assert_eq!(warned(&[pair[0], pair[1], "tfl.sin 1 -> f", "tfl.quantize 2 -> b", "tfl.dequantize 3 -> f"]), []);
    assert_eq!(
        warned(&["tfl.pseudo_qconst -> a", "tfl.dequantize 0 -> f", "tfl.add f 1 -> f", "tfl.quantize 2 -> b"]),
        []
    );
}

#[test]
fn conversions_that_undo_each_other_are_redundant() {
    assert_eq!(warned(&["tfl.dequantize a -> f", "tfl.quantize 0 -> a"]), [(1, RedundantPair)]);
    assert_eq!(
        warned(&["stablehlo.uniform_dequantize a -> f", "stablehlo.uniform_quantize 0 -> b"]),
        [(1, RedundantPair)]
    );
    assert_eq!(warned(&["tfl.quantize a -> a", "tfl.quantize a -> b", "tfl.quantize a -> ua"]), [(0, RedundantPair)]);
    assert_eq!(warned(&["tfl.add a a -> b", "tfl.quantize f -> a", "tfl.dequantize 1 -> f"]), [(1, RedundantPair)]);
}

#[test]
fn a_bias_scale_is_checked_in_each_channel() {
    assert_eq!(
        warned(&["tfl.conv_2d a w bias -> b", "tfl.transpose_conv f w a bias -> b", "tfl.conv_2d a w -> b"]),
        []
    );
    assert_eq!(warned(&["stablehlo.dot_general a w -> bias", "stablehlo.add 0 off -> bias"]), [(1, BiasScale)]);
    let module = parse_text(&function(&["tfl.fully_connected a w off -> b"])).unwrap();
    assert_eq!(
        Review::of(&module).warnings_at(OpId::new(2))[0].message,
        "the bias scale is 0.3, but input scale × weight scale is 0.5 × 0.2 = 0.1 in channel 1 (1 of 2 channels differ)"
    );
}

#[test]
fn ops_that_move_integers_keep_their_scale() {
    let ops = ["tfl.reshape a -> b", "tfl.concatenation a b -> a", "vhlo.transpose_v1 a -> b"];
    assert_eq!(warned(&ops), [(0, ChangedScale), (1, ChangedScale), (2, ChangedScale)]);
    assert_eq!(
        warned(&["tfl.reshape a -> a", "tfl.concatenation ua ub -> ua", "tfl.add a b -> a", "tfl.pad -> a"]),
        []
    );
}

const CALIBRATED: &str = r#"func.func @"=1+1"(%x: tensor<2xf32>) {
  %0 = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 90.0]> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tfl.quantize"(%0) : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8<-127:127>:f32, 0.5:3>> loc("a,b; @SUM(1)")
  %2:2 = "tf.CustomAggregator"(%x) {min = 0.0 : f32, max = 2.0 : f32} : (tensor<2xf32>) -> (tensor<2xf32>, tensor<f32>)
  return
}"#;

#[test]
fn the_observed_range_stands_beside_what_the_type_can_hold() {
    let review = Review::of(&parse_text(CALIBRATED).unwrap());
    let text = |range: Option<RealRange>| range.map(|range| range.to_string()).unwrap_or_default();
    let rows: Vec<_> = review.entries().iter().map(|entry| [text(entry.real), text(entry.observed)]).collect();
    assert_eq!(rows, [["", "-1 … 90"], ["-65 … 62", "-1 … 90"], ["", "0 … 2"]]);
    assert_eq!(review.entries().iter().map(QuantEntry::clips).collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn csv_keeps_names_from_becoming_formulas() {
    let module = parse_text(CALIBRATED).unwrap();
    let review = Review::of(&module);
    let mut out = Vec::new();
    review.write_csv(&module, review.entries(), &mut out).unwrap();
    let row = r#"'=1+1,%1,tfl.quantize,3,"a,b; '@SUM(1)",i8<-127:127>,,1,0.5,0.5,3,3,-65,62,-1,90,"#;
    assert_eq!(String::from_utf8(out).unwrap().lines().nth(2), Some(row));
}
