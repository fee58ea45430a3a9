//! Runs in 16-bit floats, and where a NaN or an infinity is said to begin.

use mlirscope_tests::{Scratch, mlirscope};
use serde_json::{Value, json};

/// The report of a run of `@main(%x: tensor<4xf32>)`, whose body begins at line 2. `T` is `tensor<4xf32>`.
fn run(body: &str, result: &str, flags: &[&str]) -> Value {
    let text = format!("func.func @main(%x: T) -> {result} {{\n{body}\nreturn %r : {result}\n}}");
    run_text(&text.replace('T', "tensor<4xf32>"), flags)
}

fn run_text(text: &str, flags: &[&str]) -> Value {
    let scratch = Scratch::default();
    let reply = mlirscope(&[&["run", &scratch.file("m.mlir", text), "--json"], flags].concat());
    assert_eq!(reply.status, 0, "{reply:?}");
    reply.json()["runs"][0].clone()
}

fn beginning(run: &Value) -> Value {
    json!([run["non_finite"]["op"], run["non_finite"]["line"]])
}

const MASK: &str = "%mask = stablehlo.constant dense<[0.0, 0.0, 0xFF800000, 0xFF800000]> : T";

#[test]
fn inputs_weights_and_results_are_each_rounded() {
    let body = "%w = stablehlo.constant dense<[0.0, 2049.0, 1.0, 0.0]> : T\n%r = stablehlo.add %x, %w : T";
    let result = |precision| run(body, "T", &["--input", "0=[2049, 0, 2048, 257]", "--precision", precision]);
    assert_eq!(result("f16")["outputs"][0]["summary"], "[2048.0, 2048.0, 2048.0, 257.0]");
    assert_eq!(result("bfloat16")["outputs"][0]["summary"], "[2048.0, 2048.0, 2048.0, 256.0]");
}

#[test]
fn only_narrow_accumulators_spoil_a_long_sum() {
    let sums = [
        r#"%r = "tfl.fully_connected"(%x, %x, %none) <{fused_activation_function = "NONE", keep_num_dims = false, weights_format = "DEFAULT"}> : (R, R, none) -> tensor<1x1xf32>"#,
        r#"%r = "tfl.batch_matmul"(%x, %x) <{adj_x = false, adj_y = true}> : (R, R) -> tensor<1x1xf32>"#,
        "%r = stablehlo.dot_general %x, %x, contracting_dims = [1] x [1] : (R, R) -> tensor<1x1xf32>",
        r#"%r = "tfl.sum"(%x, %axis) <{keep_dims = true}> : (R, tensor<1xi32>) -> tensor<1x1xf32>"#,
    ];
    for (sum, input) in sums.into_iter().zip(["1", "1", "1", "0.4"]) {
        let text = format!(
            "func.func @main(%x: R) -> tensor<1x1xf32> {{
              %none = \"tfl.no_value\"() <{{value}}> : () -> none
              %axis = arith.constant dense<1> : tensor<1xi32>
              {sum}
              return %r : tensor<1x1xf32>
            }}"
        )
        .replace("R,", "tensor<1x1024xf32>,")
        .replace("R)", "tensor<1x1024xf32>)");
        let flags = ["--input", &format!("0={input}"), "--precision", "bf16", "--narrow-accumulators"];
        let [wide, narrow] = [4, 5].map(|count| run_text(&text, &flags[..count])["outputs"][0]["summary"].clone());
        let expected = if input == "1" { ["[1024.0]", "[256.0]"] } else { ["[410.0]", "[472.0]"] };
        assert_eq!([wide, narrow], expected, "{sum}");
    }
}

#[test]
fn an_overflow_is_named_with_its_value_and_with_the_op_that_made_it_a_nan() {
    let body = "%0 = stablehlo.multiply %x, %x : T\n%1 = stablehlo.negate %0 : T\n%r = stablehlo.divide %1, %0 : T";
    let found = run(body, "T", &["--input", "0=300", "--precision", "f16"]);
    assert_eq!(
        found["non_finite"]["message"],
        "stablehlo.multiply at line 2 overflowed: 90000 is past the 65504 of f16. \
         It became a NaN in stablehlo.divide at line 4."
    );
    assert_eq!(run(body, "T", &["--input", "0=300", "--precision", "bf16"])["non_finite"], Value::Null);
    let input = run("%r = stablehlo.abs %x : T", "T", &["--input", "0=70000", "--precision", "f16"]);
    assert_eq!(
        input["non_finite"]["message"],
        "arg0 of func.func at line 1 overflowed: 70000 is past the 65504 of f16."
    );
}

#[test]
fn a_mask_is_not_blamed_for_an_overflow_beside_it_or_after_it() {
    let masked = format!("{MASK}\n%0 = stablehlo.add %x, %mask : T");
    let after = format!("{masked}\n%r = stablehlo.exponential %0 : T");
    assert_eq!(run(&after, "T", &["--input", "0=1"])["non_finite"], Value::Null);
    assert_eq!(beginning(&run(&after, "T", &["--input", "0=100"])), json!(["stablehlo.exponential", 4]));
    let beside = format!("{masked}\n%r = stablehlo.multiply %0, %x : T");
    assert_eq!(beginning(&run(&beside, "T", &["--input", "0=[1e30, 1, 1, 1]"])), json!(["stablehlo.multiply", 4]));
    assert_eq!(beginning(&run(&beside, "T", &["--input", "0=1"])), json!(["stablehlo.constant", 2]));
    let misused = format!("{masked}\n%r = stablehlo.subtract %0, %0 : T");
    assert_eq!(beginning(&run(&misused, "T", &["--input", "0=1"])), json!(["stablehlo.subtract", 4]));
}

#[test]
fn a_weight_that_overflows_is_the_beginning() {
    let body = "%big = stablehlo.constant dense<-1.0e9> : T\n%r = stablehlo.multiply %x, %big : T";
    let found = run(body, "T", &["--input", "0=[0, 1, 0, 1]", "--precision", "f16"]);
    assert_eq!(beginning(&found), json!(["stablehlo.constant", 2]));
    assert_eq!(found["non_finite"]["became_nan"]["line"], 3);
}

#[test]
fn a_nan_that_is_dropped_is_not_the_beginning() {
    let both = "%0 = stablehlo.log %x : T\n%1 = stablehlo.sqrt %x : T";
    let sliced = format!(
        "{both}\n%2 = stablehlo.concatenate %0, %1, dim = 0 : (T, T) -> tensor<8xf32>
         %r = stablehlo.slice %2 [4:8] : (tensor<8xf32>) -> T"
    );
    assert_eq!(beginning(&run(&sliced, "T", &["--input", "0=-1"])), json!(["stablehlo.sqrt", 3]));
    let chosen = format!(
        "{both}\n%2 = stablehlo.constant dense<false> : tensor<4xi1>
         %r = stablehlo.select %2, %0, %1 : tensor<4xi1>, T"
    );
    assert_eq!(beginning(&run(&chosen, "T", &["--input", "0=-1"])), json!(["stablehlo.sqrt", 3]));
}

#[test]
fn the_trail_passes_through_calls_and_variables() {
    let text = r#"func.func @main(%x: tensor<f32>) -> tensor<f32> {
      %v = "tf.VarHandleOp"() {container = "", shared_name = "v"} : () -> tensor<!tf_type.resource<tensor<f32>>>
      "tf.AssignVariableOp"(%v, %x) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
      %0 = func.call @root(%x) : (tensor<f32>) -> tensor<f32>
      "tf.AssignAddVariableOp"(%v, %0) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
      %1 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
      return %1 : tensor<f32>
    }
    func.func private @root(%x: tensor<f32>) -> tensor<f32> {
      %0 = "tf.Sqrt"(%x) : (tensor<f32>) -> tensor<f32>
      return %0 : tensor<f32>
    }"#;
    assert_eq!(beginning(&run_text(text, &["--input", "0=-4"])), json!(["tf.Sqrt", 10]));
    assert_eq!(beginning(&run_text(text, &["--input", "0=nan"])), json!(["func.func", 1]));
}

#[test]
fn headroom_lists_what_overflows_or_vanishes_before_what_fits() {
    let body =
        "%e = stablehlo.constant dense<1.0e-12> : T\n%0 = stablehlo.add %x, %e : T\n%r = stablehlo.multiply %0, %0 : T";
    let found = run(body, "T", &["--input", "0=512", "--headroom"]);
    let rows = found["headroom"].as_array().unwrap().iter().map(|row| json!([row["line"], row["fit"]]));
    assert_eq!(rows.collect::<Value>(), json!([[4, "overflows"], [2, "vanishes"], [3, "fits"]]));
    assert_eq!(found["headroom"][2]["factor"], 65504.0 / 512.0);
}
