//! `mlirscope compare`.

mod cure;
mod samples;

use mlirscope_core::tensor::{DType, Tensor, write_npy};
use mlirscope_tests::{Reply, Scratch, mlirscope};
use serde_json::Value;

fn example(name: &str) -> &'static str {
    mlirscope_assets::example(name).expect("a bundled example").text()
}

fn compare(models: &[&str], flags: &[&str]) -> Reply {
    let scratch = Scratch::default();
    let paths: Vec<String> =
        (0..).zip(models).map(|(index, text)| scratch.file(&format!("{index}.mlir"), text)).collect();
    let words = ["compare"].into_iter().chain(paths.iter().map(String::as_str)).chain(flags.iter().copied());
    mlirscope(&words.collect::<Vec<_>>())
}

fn row<'a>(report: &'a Value, value: &str) -> &'a Value {
    let rows = report["tensors"].as_array().unwrap();
    rows.iter().find(|row| row["value"] == value).unwrap_or_else(|| panic!("no row for {value} in {report:#}"))
}

fn number(row: &Value, part: &str, figure: &str) -> f64 {
    row[part][figure].as_f64().unwrap_or_else(|| panic!("no {part} {figure} in {row:#}"))
}

fn without_locations(text: &str) -> String {
    let mut parts = text.split(" loc(\"");
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| text + part.split_once("\")").unwrap().1)
}

#[test]
fn a_narrowed_layer_ranks_first_and_later_ones_only_inherit_its_error() {
    let (float, sound) = (example("convnet-float"), example("convnet-int8"));
    let narrowed = sound.replace("0.031085964292287827:-37", "0.004:-37");
    assert_ne!(narrowed, sound);
    let (bare_float, bare_narrowed) = (without_locations(float), without_locations(&narrowed));
    for (models, paired_by) in
        [(&[float, &narrowed][..], "location"), (&[&bare_float, &bare_narrowed], "structure"), (&[&narrowed], "itself")]
    {
        let report = compare(models, &["--json"]).json();
        let worst = &report["tensors"][0];
        assert_eq!((&worst["value"], &worst["paired_by"]), (&"%residual".into(), &paired_by.into()), "{report:#}");
        assert!(worst["clipped"].as_f64().unwrap() > 0.1, "{worst:#}");
        let next = row(&report, "%pooled");
        assert!(number(next, "added", "sqnr_db") > number(next, "inherited", "sqnr_db") + 15.0, "{next:#}");
        assert!(report["tensors"].as_array().unwrap().iter().all(|row| !row["total"].is_null()), "{report:#}");
    }
    assert_eq!(compare(&[float, &narrowed], &["--min-sqnr", "20"]).status, 1);
    assert_eq!(compare(&[float, sound], &["--min-sqnr", "20"]).status, 0);
}

#[test]
fn a_sound_layer_adds_about_a_rounding_error() {
    let report = compare(&[example("convnet-int8")], &["--json"]).json();
    let steps = number(row(&report, "%project"), "added", "rmse_over_scale");
    assert!((0.25..0.35).contains(&steps), "{steps}");
    assert_eq!(number(row(&report, "%output"), "added", "rmse"), 0.0);
}

/// A dense layer as TensorFlow has it, in a function of its own.
const UNFUSED: &str = r#"func.func @main(%x: tensor<8x2xf32>) -> tensor<8x2xf32> {
  %r = "tf.PartitionedCall"(%x) {f = @layer} : (tensor<8x2xf32>) -> tensor<*xf32>
  %y = "tf.Neg"(%r) : (tensor<*xf32>) -> tensor<8x2xf32>
  return %y : tensor<8x2xf32>
}
func.func private @layer(%x: tensor<8x2xf32>) -> tensor<*xf32> {
  %w = "tf.Const"() {value = dense<[[1.0, 0.25], [-0.5, 0.75]]> : tensor<2x2xf32>} : () -> tensor<2x2xf32>
  %b = "tf.Const"() {value = dense<[0.25, -0.125]> : tensor<2xf32>} : () -> tensor<2xf32>
  %product = "tf.MatMul"(%x, %w) : (tensor<8x2xf32>, tensor<2x2xf32>) -> tensor<*xf32>
  %sum = "tf.BiasAdd"(%product, %b) : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xf32>
  %relu = "tf.Relu"(%sum) : (tensor<*xf32>) -> tensor<*xf32>
  return %relu : tensor<*xf32>
}"#;

const FUSED: &str = r#"!x = tensor<8x2x!quant.uniform<i8:f32, 0.0078125>>
!w = tensor<2x2x!quant.uniform<i8:f32, 0.015625>>
!b = tensor<2x!quant.uniform<i32:f32, 0.0001220703125>>
!y = tensor<8x2x!quant.uniform<i8:f32, 0.008:-128>>
func.func @main(%x: !x) -> tensor<8x2xf32> {
  %w = "tfl.pseudo_qconst"() {qtype = !w, value = dense<[[64, -32], [16, 48]]> : tensor<2x2xi8>} : () -> !w
  %b = "tfl.pseudo_qconst"() {qtype = !b, value = dense<[2048, -1024]> : tensor<2xi32>} : () -> !b
  %dense = "tfl.fully_connected"(%x, %w, %b) {fused_activation_function = "RELU", keep_num_dims = false,
    weights_format = "DEFAULT"} : (!x, !w, !b) -> !y
  %real = "tfl.dequantize"(%dense) : (!y) -> tensor<8x2xf32>
  %y = "tfl.neg"(%real) : (tensor<8x2xf32>) -> tensor<8x2xf32>
  return %y : tensor<8x2xf32>
}"#;

#[test]
fn a_fused_op_is_paired_with_the_last_of_its_parts_or_with_nothing() {
    for (quantized, total) in [(FUSED, 30.0..60.0), (&FUSED.replace("0.008:-128", "0.0005:-128"), 0.0..10.0)] {
        let report = compare(&[UNFUSED, quantized], &["--json"]).json();
        let dense = row(&report, "%dense");
        assert_eq!((&dense["float_line"], &dense["paired_by"]), (&11.into(), &"value".into()), "{report:#}");
        assert!(total.contains(&number(dense, "total", "sqnr_db")), "{dense:#}");
    }
    let report = compare(&[&UNFUSED.replace("[[1.0, 0.25]", "[[-1.0, 0.9]"), FUSED], &["--json"]).json();
    assert!(row(&report, "%dense")["float_line"].is_null(), "{report:#}");
}

/// Steps of 0.5, from -64 to 63.5.
const HALVES: &str = r#"!q = !quant.uniform<i8:f32, 0.5>
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %q = stablehlo.uniform_quantize %x : (tensor<4xf32>) -> tensor<4x!q> loc("=cmd()")
  %y = stablehlo.uniform_dequantize %q : (tensor<4x!q>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}"#;

fn inputs(scratch: &Scratch, literal: &str) -> String {
    let mut bytes = Vec::new();
    write_npy(&Tensor::parse(literal, DType::F32).unwrap(), &mut bytes).unwrap();
    scratch.file("in.npy", bytes)
}

#[test]
fn the_figures_are_those_worked_out_by_hand() {
    let scratch = Scratch::default();
    let reply = compare(&[HALVES], &["--json", "--inputs", &inputs(&scratch, "[1, 2.125, -3, 65.5]")]);
    let report = reply.json();
    let (quantize, squares) = (row(&report, "%q"), 0.125f64.powi(2) + 2f64.powi(2));
    let signal = 1.0 + 2.125f64.powi(2) + 9.0 + 65.5f64.powi(2);
    assert_eq!((number(quantize, "added", "max_error"), quantize["clipped"].as_f64()), (2.0, Some(0.25)));
    assert!((number(quantize, "added", "sqnr_db") - 10.0 * (signal / squares).log10()).abs() < 1e-9);
    assert!((number(quantize, "added", "rmse_over_scale") - (squares / 4.0).sqrt() / 0.5).abs() < 1e-9);
    assert_eq!(number(row(&report, "%y"), "inherited", "max_error"), 2.0);
    assert_eq!((reply.status, &*reply.err), (0, ""));
    assert!(compare(&[HALVES], &[]).err.contains("arg0 is made up"));
}

#[test]
fn a_loop_is_measured_over_all_its_iterations_and_is_not_blamed_for_them() {
    let model = |body: &str| {
        format!(
            r#"!q = !quant.uniform<i8:f32, 1.0>
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {{
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %loop:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, tensor<4xf32> cond {{
    %three = stablehlo.constant dense<3> : tensor<i32>
    %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  }} do {{
    %one = stablehlo.constant dense<1> : tensor<i32>
    %j = stablehlo.add %i, %one : tensor<i32>
    {body}
    stablehlo.return %j, %w : tensor<i32>, tensor<4xf32>
  }}
  return %loop#1 : tensor<4xf32>
}}"#
        )
    };
    let quantized = model(
        "%twice = stablehlo.add %v, %v : tensor<4xf32>
    %q = stablehlo.uniform_quantize %twice : (tensor<4xf32>) -> tensor<4x!q>
    %w = stablehlo.uniform_dequantize %q : (tensor<4x!q>) -> tensor<4xf32>",
    );
    let (float, scratch) = (model("%w = stablehlo.add %v, %v : tensor<4xf32>"), Scratch::default());
    let report = compare(&[&float, &quantized], &["--json", "--inputs", &inputs(&scratch, "[0, 0, 0, 20]")]).json();
    // Only the third doubling, to 160, passes 127.
    assert_eq!(row(&report, "%q")["clipped"].as_f64(), Some(1.0 / 12.0));
    assert_eq!(number(row(&report, "%q"), "total", "max_error"), 33.0);
    assert!(row(&report, "%loop#1")["added"].is_null());
    assert_eq!(number(row(&report, "%loop#1"), "total", "max_error"), 33.0);
}

#[test]
fn the_csv_keeps_names_as_text_and_never_replaces_an_input() {
    let scratch = Scratch::default();
    let (model, csv) = (scratch.file("model.mlir", HALVES), scratch.path("errors.csv"));
    assert_eq!(mlirscope(&["compare", &model, "--csv", &csv]).status, 0);
    let written = std::fs::read_to_string(&csv).unwrap();
    assert!(written.lines().nth(1).unwrap().starts_with("main,%q,stablehlo.uniform_quantize,3,'=cmd(),"), "{written}");
    let refused = mlirscope(&["compare", &model, "--csv", &model]);
    assert_eq!((refused.status, &*std::fs::read_to_string(&model).unwrap()), (2, HALVES));
}

#[test]
fn models_that_do_not_go_together_are_refused_or_flagged() {
    let (float, int8) = (example("convnet-float"), example("convnet-int8"));
    let unsupported = HALVES.replace("stablehlo.uniform_dequantize %q", "\"mystery.op\"(%q)");
    for (models, flags, cause) in [
        (&[int8, float][..], &[][..], "swap them"),
        (&[float], &[], "no quantized value"),
        (&[float, HALVES], &[], "image: expected tensor<1x16x16x3xf32>, but the value is 4 f32"),
        (&[&unsupported], &[], "mystery.op at line 4"),
        (&[int8], &["--max-steps", "3"], "raise it with --max-steps"),
    ] {
        let reply = compare(models, flags);
        assert!(reply.status == 2 && reply.err.contains(cause), "{cause}: {reply:?}");
    }
    let (before, rest) = float.split_once("%stem_bias = ").unwrap();
    let (start, end) = (rest.find("dense<").unwrap(), rest.find(" : tensor<8xf32>").unwrap());
    let other = format!("{before}%stem_bias = {}dense<-3.0>{}", &rest[..start], &rest[end..]);
    assert!(compare(&[&other, int8], &[]).err.contains("are these the same model?"));
}
