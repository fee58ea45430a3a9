//! What bisect may call sound, what it must blame, and what it must list as unchecked.

use mlirscope_tests::{Reply, Scratch, mlirscope};
use serde_json::{Value, json};

use crate::dumps::header;

const F: &str = "tensor<16xf32>";

/// `@main` of `%a` with these lines, returning `%r`. `!t` is the type given.
fn main_of(ty: &str, lines: &str) -> String {
    format!("func.func @main(%a: !t) -> !t {{\n{lines}\nreturn %r : !t\n}}\n").replace("!t", ty)
}

fn bisect(before: &str, after: &str, flags: &[&str]) -> Reply {
    let log = format!("{}module {{\n{before}}}\n{}module {{\n{after}}}\n", header("Before P"), header("After P"));
    mlirscope(&[&["bisect", &Scratch::default().file("passes.log", log), "--json"], flags].concat())
}

#[track_caller]
fn assert_blamed(before: &str, after: &str, op: &str) -> Value {
    let reply = bisect(before, after, &[]);
    assert_eq!((reply.status, &reply.json()["culprit"]["op"]), (1, &json!(op)), "{reply:?}");
    reply.json()["culprit"].take()
}

#[track_caller]
fn assert_sound(before: &str, after: &str) {
    let reply = bisect(before, after, &[]);
    assert_eq!((reply.status, &reply.json()["unchecked"]), (0, &json!([])), "{reply:?}");
}

#[track_caller]
fn assert_unchecked(reply: &Reply, status: u8, kind: &str) {
    let found = reply.json();
    assert_eq!((reply.status, &found["culprit"]), (status, &Value::Null), "{reply:?}");
    assert!(
        found["unchecked"].as_array().unwrap().iter().any(|it| it["kind"] == kind && it["pass"] == "P"),
        "{reply:?}"
    );
}

fn with_constant(op: &str, constant: &str) -> String {
    format!("%c = stablehlo.constant dense<{constant}> : !t\n%r = stablehlo.{op} %a, %c : !t")
}

#[test]
fn draws_reach_large_and_small_floats_and_the_whole_range_of_integers() {
    let cases = [
        (F, "minimum", "6.0", "7.0"),
        (F, "minimum", "255.0", "256.0"),
        (F, "multiply", "1.0e-7", "-1.0e-7"),
        ("tensor<16xi32>", "and", "65535", "32767"),
        ("i64", "minimum", "4294967296", "4294967295"),
    ];
    for (ty, op, right, wrong) in cases {
        let ty = if ty == "i64" { "tensor<i64>" } else { ty };
        let [before, after] = [right, wrong].map(|constant| main_of(ty, &with_constant(op, constant)));
        assert!(assert_blamed(&before, &after, &format!("stablehlo.{op}"))["draw"].is_string());
    }
}

#[test]
fn indices_are_drawn_within_their_table_and_variances_above_zero() {
    let lookup = |last: &str| {
        format!(
            r#"func.func @main(%i: tensor<4xi64>) -> tensor<4xf32> {{
            %t = "tf.Const"() {{value = dense<[1.0, 2.0, 3.0, 4.0, {last}]> : tensor<5xf32>}} : () -> tensor<5xf32>
            %axis = "tf.Const"() {{value = dense<0> : tensor<i32>}} : () -> tensor<i32>
            %j = "tf.Cast"(%i) : (tensor<4xi64>) -> tensor<4xi32>
            %r = "tf.GatherV2"(%t, %j, %axis) : (tensor<5xf32>, tensor<4xi32>, tensor<i32>) -> tensor<4xf32>
            return %r : tensor<4xf32>
}}
"#
        )
    };
    assert_blamed(&lookup("5.0"), &lookup("0.0"), "tf.GatherV2");
    assert_unchecked(&bisect(&lookup("5.0"), &lookup("0.0"), &["--input", "0=[0, 1, 2, 3]"]), 0, "masked");
    let normed = |op: &str| {
        let lines = "%s = stablehlo.rsqrt %a : !t\n%d = stablehlo.dot_general %s, %s, contracting_dims = [1] x [0] : (!t, !t) -> !t";
        main_of("tensor<8x8xf32>", &format!("{lines}\n%r = stablehlo.{op} %d : !t"))
    };
    assert!(
        assert_blamed(&normed("sqrt"), &normed("log"), "stablehlo.log")["draw"].as_str().unwrap().starts_with("draw 1")
    );
}

#[test]
fn dynamic_sizes_vary_unless_one_is_asked_for_and_follow_a_pass_that_fixes_them() {
    let [plain, reversed] = ["stablehlo.abs %n", "stablehlo.reverse %p, dims = [0]"].map(|last| {
        main_of(
            "tensor<?xf32>",
            &format!("%n = stablehlo.negate %a : !t\n%p = stablehlo.abs %n : !t\n%r = {last} : !t"),
        )
    });
    assert!(
        assert_blamed(&plain, &reversed, "stablehlo.reverse")["draw"].as_str().unwrap().contains("dynamic sizes 3")
    );
    assert_eq!(bisect(&plain, &reversed, &["--dynamic-size", "1"]).json()["culprit"], Value::Null);
    assert_sound(&plain, &plain.replace("?x", "5x"));
    let fixed = main_of(
        "tensor<?xf32>",
        "%o = stablehlo.reshape %a : (!t) -> tensor<1xf32>\n%r = stablehlo.abs %o : (tensor<1xf32>) -> !t",
    );
    assert_eq!(assert_blamed(&plain, &fixed, "stablehlo.reshape")["symptom"], "fails");
}

#[test]
fn the_draw_that_found_a_fault_shows_it_again() {
    let scratch = Scratch::default();
    let [before, after] = ["6.0", "7.0"].map(|most| main_of(F, &with_constant("minimum", most)));
    let saved = scratch.path("fault.npz");
    let first = bisect(&before, &after, &["--save-inputs", &saved]).json();
    let again = bisect(&before, &after, &["--inputs", &saved]).json();
    assert_eq!((&again["culprit"]["error"], &again["culprit"]["draw"]), (&first["culprit"]["error"], &Value::Null));
    assert_eq!(again["made_up"], json!([]));
}

#[test]
fn a_comparison_that_could_not_have_failed_is_listed() {
    let scaled = |op: &str, first: &str| {
        main_of(
            F,
            &format!(
                "%f = stablehlo.{first} %a : !t\n%c = stablehlo.constant dense<2.0> : !t\n%r = stablehlo.{op} %f, %c : !t"
            ),
        )
    };
    let given =
        |first: &str, input: &str| bisect(&scaled("multiply", first), &scaled("divide", first), &["--input", input]);
    assert_unchecked(&given("sqrt", "0=-1"), 2, "not-finite");
    assert_unchecked(&given("abs", "0=0"), 2, "constant");
    let tiny = format!("0={:?}", (1..=16).map(|it| f64::from(it) * 1e-9).collect::<Vec<_>>());
    assert_unchecked(&given("abs", &tiny), 2, "within-tolerance");
}

#[test]
fn a_change_that_the_inputs_do_not_reach_is_listed_and_is_no_failure() {
    let input = format!("0={:?}", (1..=16).map(|it| f64::from(it) / 16.0).collect::<Vec<_>>());
    let fused =
        |name: &str| main_of(F, &format!("%r = tfl.add %a, %a {{fused_activation_function = \"{name}\"}} : !t"));
    assert_unchecked(&bisect(&fused("RELU6"), &fused("RELU"), &["--input", &input]), 0, "unreached");
    let clipped = main_of(F, "%p = \"tf.Relu\"(%a) : (!t) -> !t\n%r = \"tf.Tanh\"(%p) : (!t) -> !t");
    let unclipped = main_of(F, "%r = \"tf.Tanh\"(%a) : (!t) -> !t");
    assert_unchecked(&bisect(&clipped, &unclipped, &["--input", &input]), 0, "unreached");
    let branching = |op: &str| {
        main_of(F, &format!(
            "%no = stablehlo.constant dense<false> : tensor<i1>
            %r = \"stablehlo.if\"(%no) ({{\n%x = stablehlo.{op} %a : !t\nstablehlo.return %x : !t\n}}, {{\nstablehlo.return %a : !t\n}}) : (tensor<i1>) -> !t"
        ))
    };
    assert_unchecked(&bisect(&branching("sine"), &branching("cosine"), &[]), 0, "not-run");
}

#[test]
fn a_mask_does_not_set_the_tolerance_of_the_scores_beside_it() {
    let mask = format!("{:?}", (0..16).map(|it| if it >= 12 { 0.0 } else { -1e4 }).collect::<Vec<f64>>());
    for ty in [F, "tensor<16xbf16>"] {
        let masked = |op: &str| {
            main_of(
                ty,
                &format!(
                    "%m = stablehlo.constant dense<{mask}> : !t\n%s = stablehlo.{op} %a : !t\n%r = stablehlo.add %s, %m : !t"
                ),
            )
        };
        let reply = bisect(&masked("tanh"), &masked("sine"), &["--fill", "ramp"]);
        assert_eq!(reply.json()["culprit"]["op"], "stablehlo.sine", "{reply:?}");
    }
}

#[test]
fn rounding_is_not_blamed_even_where_it_is_amplified() {
    let floored = |op: &str, constant: &str| {
        let lines = with_constant(op, constant).replace("%r", "%q") + "\n%r = stablehlo.floor %q : !t";
        main_of("tensor<4096xf32>", &lines)
    };
    assert_sound(&floored("divide", "0.003"), &floored("multiply", "333.333333"));
    assert_blamed(&floored("divide", "0.003"), &floored("multiply", "333.36"), "stablehlo.multiply");
    let summed = |sums: &str| {
        let lines = "%big = stablehlo.constant dense<64.0> : !t
            %bits = stablehlo.bitcast_convert %a : (!t) -> tensor<64xi16>
            %f = stablehlo.bitcast_convert %bits : (tensor<64xi16>) -> !t";
        main_of("tensor<64xbf16>", &format!("{lines}\n{sums}"))
    };
    let absorbed = summed("%s = stablehlo.add %f, %big : !t\n%r = stablehlo.subtract %s, %big : !t");
    let kept = summed("%s = stablehlo.subtract %big, %big : !t\n%r = stablehlo.add %f, %s : !t");
    let reply = bisect(&absorbed, &kept, &[]);
    assert_eq!((reply.status, &reply.json()["snapshots"][1]["verdict"]), (0, &json!("accumulates")), "{reply:?}");
}

#[test]
fn an_overflow_inside_a_decomposition_is_put_down_to_its_last_op() {
    let whole = main_of(F, "%s = \"tf.Softplus\"(%a) : (!t) -> !t\n%r = \"tf.Neg\"(%s) : (!t) -> !t");
    let parts = "%e = \"tfl.exp\"(%a) : (!t) -> !t\n%one = arith.constant dense<1.0> : !t
        %p = tfl.add %e, %one {fused_activation_function = \"NONE\"} : !t
        %s = \"tfl.log\"(%p) : (!t) -> !t\n%r = \"tfl.neg\"(%s) : (!t) -> !t";
    assert!(assert_blamed(&whole, &main_of(F, parts), "tfl.log")["notes"][0].as_str().unwrap().contains("tfl.exp"));
}

#[test]
fn passes_that_are_each_within_the_tolerance_are_judged_together() {
    let snapshot = |step: i32| {
        let factor = format!("{:.7}", 1.0 + 7e-5 * f64::from(step));
        header(&format!("After P{step}")) + &main_of(F, &with_constant("multiply", &factor))
    };
    let log = Scratch::default();
    let reply = mlirscope(&["bisect", &log.file("passes.log", (0..5).map(snapshot).collect::<String>()), "--json"]);
    let culprit = &reply.json()["culprit"];
    assert_eq!((&culprit["pass"], &culprit["reference"]), (&json!("P2"), &json!(1)), "{reply:?}");
}

#[test]
fn an_op_that_has_become_undefined_is_blamed() {
    let shifted = |bits: u32| {
        main_of("i64", &format!(
            "%m = arith.constant 63 : i64\n%k = arith.constant 1000 : i{bits}\n%n = arith.andi %a, %m : i64
            %t = arith.trunci %n : i64 to i{bits}\n%s = arith.shrui %k, %t : i{bits}\n%r = arith.extui %s : i{bits} to i64"
        ))
    };
    let wide = shifted(64)
        .replace("arith.trunci %n : i64 to i64", "arith.ori %n, %n : i64")
        .replace("arith.extui %s : i64 to i64", "arith.ori %s, %s : i64");
    assert_eq!(assert_blamed(&wide, &shifted(32), "arith.shrui")["symptom"], "undefined");
}

#[test]
fn every_entry_is_compared_with_all_that_it_writes_and_sends() {
    let other = |op: &str| {
        main_of(F, "%r = stablehlo.abs %a : !t")
            + &main_of(F, &format!("%r = stablehlo.{op} %a : !t")).replace("@main", "@other")
    };
    assert_eq!(assert_blamed(&other("sine"), &other("tanh"), "stablehlo.tanh")["entry"], "other");
    assert_unchecked(&bisect(&other("sine"), &main_of(F, "%r = stablehlo.abs %a : !t"), &[]), 0, "entry-removed");
    let acting = |effect: &str| {
        let lines = format!(
            "%h = \"tf.VarHandleOp\"() {{container = \"\", shared_name = \"v\"}} : () -> !v
            %r = \"tf.Neg\"(%a) : (!t) -> !t\n%x = \"tf.Sin\"(%a) : (!t) -> !t\n{effect}"
        );
        main_of(F, &lines).replace("!v", &format!("tensor<!tf_type.resource<{F}>>"))
    };
    for effect in ["\"tf.AssignVariableOp\"(%h, %x) : (!v, !t) -> ()", "\"tf.OutfeedEnqueueTuple\"(%x) : (!t) -> ()"] {
        let name = effect.split('"').nth(1).unwrap();
        assert_blamed(&acting(effect), &acting(effect).replace("tf.Sin", "tf.Cos"), "tf.Cos");
        assert_eq!(assert_blamed(&acting(effect), &acting(""), "func.return")["symptom"], "effect-lost");
        assert_eq!(assert_blamed(&acting(""), &acting(effect), name)["symptom"], "effect-gained");
        assert_eq!(bisect(&acting(effect), &acting(effect).replace("\"v\"", "\"w\""), &[]).status, 0);
    }
}

#[test]
fn arguments_follow_their_names_when_a_pass_reorders_them() {
    let named = |first: &str, second: &str| {
        let argument = |name: &str| format!("%{name}: {F} {{tf_saved_model.index_path = [\"{name}\"]}}");
        let head = format!("func.func @main({}, {}) -> {F}", argument(first), argument(second));
        format!("{head} {{\n%r = stablehlo.subtract %x, %y : {F}\nreturn %r : {F}\n}}\n")
    };
    assert_sound(&named("x", "y"), &named("y", "x"));
}

#[test]
fn the_pass_that_first_quantizes_is_judged_op_by_op() {
    let stats = "%s = \"quantfork.stats\"(%n) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (!t) -> !t";
    let float = main_of(F, &format!("%n = \"tfl.tanh\"(%a) : (!t) -> !t\n{stats}\n%r = \"tfl.neg\"(%s) : (!t) -> !t"));
    let quantized = |op: &str, parameters: &str| {
        let lines = format!(
            "%n = \"tfl.{op}\"(%a) : (!t) -> !t\n%q = \"tfl.quantize\"(%n) {{qtype = !q}} : (!t) -> !q
            %s = \"tfl.dequantize\"(%q) : (!q) -> !t\n%r = \"tfl.neg\"(%s) : (!t) -> !t"
        );
        main_of(F, &lines).replace("!q", &format!("tensor<16x!quant.uniform<i8:f32, {parameters}>>"))
    };
    assert_sound(&float, &quantized("tanh", "0.0078125"));
    assert_blamed(&float, &quantized("sin", "0.0078125"), "tfl.sin");
    assert_blamed(&float, &quantized("tanh", "0.0078125:100"), "tfl.quantize");
    assert_unchecked(&bisect(&float, &quantized("tanh", "100.0"), &[]), 0, "coarse");
}

#[test]
fn each_reason_for_skipping_is_the_true_one() {
    let reason = |before: &str, after: &str| bisect(before, after, &[]).json()["skipped"][0]["reason"].to_string();
    let plain = main_of(F, &with_constant("add", "1.0"));
    assert!(reason(&plain, &plain.replace("dense<1.0>", "dense_resource<w>")).contains("--mlir-print-ir-module-scope"));
    let random = |distribution: &str| {
        main_of(
            "tensor<f32>",
            &format!(
                "%s = stablehlo.constant dense<> : tensor<0xi64>\n%c = stablehlo.constant dense<500.0> : !t
            %r = stablehlo.rng %a, %c, %s, distribution = {distribution} : (!t, !t, tensor<0xi64>) -> !t"
            ),
        )
    };
    assert!(reason(&random("UNIFORM"), &random("NORMAL")).contains("random numbers"));
}

#[test]
fn integers_are_never_rounded_and_valid_indices_must_stay_valid() {
    let ints = |lines: &str| main_of("tensor<16xi32>", lines);
    let through_floats =
        "%f = stablehlo.convert %a : (!t) -> tensor<16xf32>\n%r = stablehlo.convert %f : (tensor<16xf32>) -> !t";
    assert_eq!(bisect(&ints("%r = stablehlo.or %a, %a : !t"), &ints(through_floats), &[]).status, 1);
    let lookup = |index: &str| {
        ints(&format!(
            "%t = \"tf.Const\"() {{value = dense<{:?}> : tensor<200xi32>}} : () -> tensor<200xi32>
            %axis = \"tf.Const\"() {{value = dense<0> : tensor<i32>}} : () -> tensor<i32>
            %i = \"tf.Cast\"(%a) : (!t) -> tensor<16x{index}>
            %r = \"tf.GatherV2\"(%t, %i, %axis) : (tensor<200xi32>, tensor<16x{index}>, tensor<i32>) -> !t",
            Vec::from_iter(0..200)
        ))
    };
    for flags in [&[][..], &["--input", "0=130"]] {
        assert_eq!(bisect(&lookup("i64"), &lookup("i8"), flags).json()["culprit"]["symptom"], "fails");
    }
}

#[test]
fn draws_have_negative_rows_and_dimensions_of_different_sizes() {
    let largest = |start: &str| {
        format!(
            "func.func @main(%a: tensor<64xf32>) -> tensor<f32> {{\n%z = stablehlo.constant dense<{start}> : tensor<f32>
            %r = stablehlo.reduce(%a init: %z) applies stablehlo.maximum across dimensions = [0] : (tensor<64xf32>, tensor<f32>) -> tensor<f32>
            return %r : tensor<f32>\n}}\n"
        )
    };
    assert_blamed(&largest("0xFF800000"), &largest("0.0"), "stablehlo.reduce");
    let size = |axis: usize| {
        let ty = "tensor<?x?xf32>";
        format!(
            "func.func @main(%a: {ty}) -> tensor<i32> {{\n%r = stablehlo.get_dimension_size %a, dim = {axis} : ({ty}) -> tensor<i32>\nreturn %r : tensor<i32>\n}}\n"
        )
    };
    assert_blamed(&size(0), &size(1), "stablehlo.get_dimension_size");
}

#[test]
fn an_op_in_a_new_layout_is_not_shown_as_wrong() {
    let plain = main_of("tensor<4x8xf32>", "%r = stablehlo.tanh %a : !t");
    let lines =
        "%t = stablehlo.transpose %a, dims = [1, 0] : (!t) -> tensor<8x4xf32>\n%h = stablehlo.tanh %t : tensor<8x4xf32>
        %r = stablehlo.reshape %h : (tensor<8x4xf32>) -> !t";
    assert_blamed(&plain, &main_of("tensor<4x8xf32>", lines), "stablehlo.reshape");
}
