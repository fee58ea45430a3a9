//! The effect of each op, why it hurts, and what to keep in float.

use mlirscope_core::tensor::{DType, Tensor, write_npy};
use mlirscope_tests::{Reply, Scratch, mlirscope};
use serde_json::{Value, json};

use crate::{HALVES, compare, inputs, row};

/// Compares the bundled transformer with its float twin, or with `is_alone` with itself.
fn encoder(is_alone: bool, flags: &[&str]) -> Reply {
    let scratch = Scratch::default();
    let int8 = mlirscope_assets::example("encoder-int8").unwrap();
    let (name, bytes) = int8.samples().unwrap();
    let models = [int8.float_twin().unwrap(), int8].map(|model| scratch.file(model.file_name, model.bytes));
    let models = models[usize::from(is_alone)..].iter().map(String::as_str);
    let samples = scratch.file(name, bytes);
    mlirscope(&Vec::from_iter(["compare", "--inputs", &samples].into_iter().chain(models).chain(flags.iter().copied())))
}

#[test]
fn ops_in_float_give_what_the_converter_gives_for_their_names() {
    // From TensorFlow 2.21's `mlir_quantize` with these names as `denylisted_nodes`, run on the reference kernels.
    for (query, cosine, agreement) in [
        ("loc:attention/", 0.99981968, 0.96875),
        ("loc:attention/m", 0.75331819, 0.40625),
        ("op:fully_connected", 0.69615259, 0.46875),
        ("op:add", 0.69393931, 0.4375),
    ] {
        let mix = &encoder(false, &["--json", "--effort", "0", "--in-float", query]).json()["in_float"];
        assert!((mix["cosine"].as_f64().unwrap() - cosine).abs() < 1e-6, "{query}: {mix:#}");
        assert_eq!(mix["outputs"][0]["top1_agreement"], agreement, "{query}");
    }
}

#[test]
fn the_last_op_is_listed_by_the_name_that_it_had_before_quantization() {
    for is_alone in [false, true] {
        let report = encoder(is_alone, &["--json", "--effort", "0", "--in-float", "op:fully_connected"]).json();
        assert_eq!(report["in_float"]["names"][5], "Identity");
    }
}

#[test]
fn an_op_has_its_effect_though_a_function_returns_its_integers() {
    const FINE: &str = "tensor<4x!quant.uniform<i8:f32, 0.01>>";
    const COARSE: &str = "tensor<4x!quant.uniform<i8:f32, 4.0>>";
    let text = format!(
        "func.func @main(%x: {FINE}) -> {COARSE} {{
          %y = func.call @square(%x) : ({FINE}) -> {COARSE}
          return %y : {COARSE}
        }}
        func.func private @square(%x: {FINE}) -> {COARSE} {{
          %square = \"tfl.mul\"(%x, %x) {{fused_activation_function = \"NONE\"}} : ({FINE}, {FINE}) -> {COARSE}
          return %square : {COARSE}
        }}"
    );
    let scratch = Scratch::default();
    let report = mlirscope(&["compare", &scratch.file("square.mlir", text), "--json"]).json();
    // Every square is under half a step, and so is lost whole.
    let worst = &report["tensors"][0];
    assert_eq!((&worst["op"], worst["effect"].as_f64()), (&json!("tfl.mul"), Some(1.0)), "{report:#}");
}

#[test]
fn an_op_that_adds_no_error_is_ranked_by_its_effect_and_the_search_mends_the_model() {
    let scratch = Scratch::default();
    let [names, plot] = ["names.txt", "plot.svg"].map(|name| scratch.path(name));
    let reply = encoder(false, &["--json", "--keep-float", &names, "--plot", &plot]);
    let report = reply.json();
    let worst = &report["tensors"].as_array().unwrap()[..3];
    assert_eq!(
        Vec::from_iter(worst.iter().map(|row| &row["name"])),
        ["attention/scores", "attention/mask_add", "attention/softmax"]
    );
    assert!(worst[1]["added"]["exact"] == true && worst[1]["effect"].as_f64() > Some(0.5), "{:#}", worst[1]);
    assert!(worst[0]["why"].as_str().unwrap().starts_with("It rounds 80% of its result to zero"), "{:#}", worst[0]);
    assert!(worst[1]["why"].as_str().unwrap().contains("of its input attention/scores to zero"), "{:#}", worst[1]);

    let list = std::fs::read_to_string(&names).unwrap();
    assert_eq!(
        (reply.status, &*list),
        (0, "attention/mask\nattention/scores\nattention/mask_add\nattention/softmax\n")
    );
    let curve = report["keep_float"]["curve"].as_array().unwrap();
    assert_eq!((&curve[0]["ops"], &curve[0]["cosine"]), (&0.into(), &report["outputs"][0]["cosine"]));
    assert!(std::fs::read_to_string(&plot).unwrap().contains("target 0.99"));

    let needless = encoder(false, &["--keep-float", &names, "--target-cosine", "0.5", "--effort", "0"]);
    assert!(needless.status == 0 && needless.out.contains("Nothing needs to be in float"), "{needless:?}");
    assert_eq!(std::fs::read_to_string(&names).unwrap(), "");
}

/// The sum of two ops that only round what they take. One has weights, which are the identity.
fn heavy_and_light(is_quantized: bool) -> String {
    let weights = |count: usize| {
        let value = |at: usize| {
            if at.is_multiple_of(count + 1) { "1" } else { "0" }.to_owned() + if is_quantized { "" } else { ".0" }
        };
        let row = |row: usize| format!("[{}]", Vec::from_iter((0..count).map(|at| value(row * count + at))).join(", "));
        Vec::from_iter((0..count).map(row)).join(", ")
    };
    let element = |scale: &str| if is_quantized { format!("!quant.uniform<i8:f32, {scale}>") } else { "f32".into() };
    let [x, w] = [format!("tensor<1x16x{}>", element("0.125")), format!("tensor<16x16x{}>", element("1.0"))];
    let stored = if is_quantized { "i8" } else { "f32" };
    let constant = if is_quantized { "pseudo_qconst" } else { "pseudo_const" };
    let [quantize, dequantize] = if is_quantized { ["tfl.quantize", "tfl.dequantize"] } else { ["tf.Identity"; 2] };
    format!(
        r#"!f = tensor<1x16xf32>
func.func @main(%a: !f, %b: !f) -> !f {{
  %w = "tfl.{constant}"() {{value = dense<[{}]> : tensor<16x16x{stored}>}} : () -> {w} loc("w")
  %none = "tfl.no_value"() {{value}} : () -> none
  %qa = "{quantize}"(%a) : (!f) -> {x}
  %heavy = "tfl.fully_connected"(%qa, %w, %none) : ({x}, {w}, none) -> {x} loc("heavy")
  %da = "{dequantize}"(%heavy) : ({x}) -> !f
  %qb = "{quantize}"(%b) : (!f) -> {x}
  %light = "tfl.abs"(%qb) : ({x}) -> {x} loc("light")
  %db = "{dequantize}"(%light) : ({x}) -> !f
  %sum = "tfl.add"(%da, %db) {{fused_activation_function = "NONE"}} : (!f, !f) -> !f loc("sum")
  return %sum : !f
}}"#,
        weights(16)
    )
}

#[test]
fn of_two_cures_the_one_without_weights_is_chosen_though_it_gains_less() {
    let scratch = Scratch::default();
    let sample = |name: &str, error: f64| {
        let values = Vec::from_iter((0..16).map(|at| (1.0 + if at % 2 == 0 { error } else { -error }).to_string()));
        let mut bytes = Vec::new();
        write_npy(&Tensor::parse(&format!("[[{}]]", values.join(", ")), DType::F32).unwrap(), &mut bytes).unwrap();
        format!("{name}={}", scratch.file(&format!("{name}.npy"), bytes))
    };
    // Errors of 0.04 and 0.03 on values of 2 give cosines of 0.9998 and 0.99989, and together 0.99939.
    let [a, b] = [sample("a", 0.04), sample("b", 0.03)];
    let names = |target: &str| {
        let flags = ["--json", "--input", &a, "--input", &b, "--target-cosine", target];
        let report = compare(&[&heavy_and_light(false), &heavy_and_light(true)], &flags).json();
        (report["keep_float"]["names"].clone(), report["keep_float"]["weight_bytes"].clone())
    };
    assert_eq!(names("0.9997"), (json!(["light"]), json!(256)));
    assert_eq!(names("0.99985"), (json!(["heavy"]), json!(1024)));
    assert_eq!(names("1"), (json!(["heavy", "light"]), json!(1024)));
}

#[test]
fn a_target_past_the_rounding_of_the_output_is_unreachable_and_writes_no_list() {
    let model = r#"!q = tensor<4x!quant.uniform<i8:f32, 1.0>>
func.func @main(%x: tensor<4xf32>) -> !q {
  %q = "tfl.quantize"(%x) : (tensor<4xf32>) -> !q
  %y = "tfl.abs"(%q) : (!q) -> !q loc("abs")
  return %y : !q
}"#;
    let scratch = Scratch::default();
    let names = scratch.path("names.txt");
    let reply = compare(&[model], &["--inputs", &inputs(&scratch, "[0.25, 0.25, 0.25, 1]"), "--keep-float", &names]);
    assert!(
        reply.status == 1 && reply.out.contains("cannot be reached: with every op in float the cosine is 0.9176"),
        "{reply:?}"
    );
    assert!(!std::path::Path::new(&names).exists());
}

#[test]
fn a_list_that_lacks_an_op_is_an_error() {
    let scratch = Scratch::default();
    let flags =
        ["--inputs", &inputs(&scratch, "[0.125, 0.125, 0.125, 0.5]"), "--keep-float", &scratch.path("names.txt")];
    let reply = compare(&[&HALVES.replace(r#" loc("=cmd()")"#, "")], &flags);
    assert!(reply.status == 2 && reply.err.contains("the list lacks 1 op without a layer name"), "{reply:?}");
}

#[test]
fn zeros_are_not_counted_as_rounded_to_zero() {
    let scratch = Scratch::default();
    let report = compare(&[HALVES], &["--json", "--inputs", &inputs(&scratch, "[0, 0.125, -0.2, 3]")]).json();
    assert_eq!(row(&report, "%q")["zeroed"].as_f64(), Some(2.0 / 3.0));
}

#[test]
fn with_little_effort_the_worst_op_of_many_is_still_singled_out() {
    let [fine, coarse] = ["0.01", "1.0"].map(|scale| format!("tensor<4x!quant.uniform<i8:f32, {scale}>>"));
    let ty = |index: usize| if index == 123 { &coarse } else { &fine };
    let op = |index: usize| format!(r#"%{index} = "tfl.abs"(%{}) : ({}) -> {}"#, index - 1, ty(index - 1), ty(index));
    let model = format!(
        "func.func @main(%x: tensor<4xf32>) -> {fine} {{\n%0 = \"tfl.quantize\"(%x) : (tensor<4xf32>) -> {fine}\n{}\nreturn %200 : {fine}\n}}",
        Vec::from_iter((1..=200).map(op)).join("\n")
    );
    let scratch = Scratch::default();
    let reply =
        compare(&[&model], &["--json", "--effort", "1e-6", "--inputs", &inputs(&scratch, "[0.3, 0.6, 0.9, 1.2]")]);
    let worst: &Value = &reply.json()["tensors"][0];
    assert!(worst["value"] == "%123" && worst["effect"].as_f64() > Some(0.3), "{worst:#}");
    assert!(reply.err.contains("is known only in groups, of which the worst has <0.01%"), "{reply:?}");
}

#[test]
fn in_half_precision_the_op_that_overflows_is_ranked_first_and_kept() {
    let model = r#"func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %square = stablehlo.multiply %x, %x : tensor<4xf32> loc("square")
  %root = stablehlo.sqrt %square : tensor<4xf32> loc("root")
  %y = stablehlo.negate %root : tensor<4xf32> loc("negate")
  return %y : tensor<4xf32>
}"#;
    let scratch = Scratch::default();
    let sample = inputs(&scratch, "[300, 2, 3, 4]");
    let report = |half| {
        compare(&[model], &["--json", "--inputs", &sample, "--precision", half, "--target-cosine", "0.99"]).json()
    };
    let f16 = report("f16");
    assert_eq!((&f16["tensors"][0]["name"], &f16["outputs"][0]["cosine"]), (&"square".into(), &0.0.into()), "{f16:#}");
    assert!(f16["tensors"][0]["why"].as_str().unwrap().starts_with("It overflows in its result"), "{f16:#}");
    assert_eq!(f16["keep_float"]["names"], json!(["square", "root"]));
    assert_eq!(report("bf16")["keep_float"]["outcome"], "not-needed");
}
