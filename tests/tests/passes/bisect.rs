use mlirscope_tests::{Reply, Scratch, mlirscope};
use serde_json::{Value, json};

use crate::dumps::header;

const FLOAT: &str = "tensor<8x8xf32>";

/// A module whose entry has these lines and returns `%r`. `T` stands for the type of every value.
fn model(lines: &str) -> String {
    format!("module {{\nfunc.func @main(%x: T) -> T {{\n{lines}\nreturn %r : T\n}}\n}}\n")
        .replace(" T", &format!(" {FLOAT}"))
        .replace("(T", &format!("({FLOAT}"))
}

/// Bisects a log whose passes are called P1, P2 and so on.
fn bisect(snapshots: &[&str], flags: &[&str]) -> Reply {
    let log: String = snapshots.iter().zip(1..).map(|(ir, number)| header(&format!("After P{number}")) + ir).collect();
    mlirscope(&[&["bisect", &Scratch::default().file("passes.log", log), "--json"], flags].concat())
}

#[track_caller]
fn blamed(snapshots: &[&str]) -> Value {
    let reply = bisect(snapshots, &[]);
    assert_eq!((reply.status, &reply.json()["skipped"]), (1, &json!([])), "{reply:?}");
    let culprit = &reply.json()["culprit"];
    json!([culprit["pass"], culprit["op"]])
}

fn verdicts(reply: &Reply) -> Vec<String> {
    reply.json()["snapshots"].as_array().unwrap().iter().map(|it| it["verdict"].as_str().unwrap().to_owned()).collect()
}

const BODY: &str = "%c = stablehlo.constant dense<0.3> : T
%a = stablehlo.multiply %x, %c : T
%t = stablehlo.transpose %a, dims = [1, 0] : (T) -> T
%s = stablehlo.subtract %t, %a : T
%r = stablehlo.tanh %s : T";

#[test]
fn each_kind_of_fault_is_put_down_to_its_pass_and_op() {
    let faults = [
        ("subtract %t, %a", "subtract %a, %t", "stablehlo.subtract"),
        ("subtract %t, %a", "add %t, %a", "stablehlo.add"),
        ("subtract %t, %a", "subtract %t, %x", "stablehlo.subtract"),
        ("dims = [1, 0]", "dims = [0, 1]", "stablehlo.transpose"),
        (
            "%c = stablehlo.constant dense<0.3> : T",
            "%k = stablehlo.constant dense<0.3> : T\n%c = stablehlo.negate %k : T",
            "stablehlo.negate",
        ),
        ("dense<0.3>", "dense<0.31>", "stablehlo.multiply"),
        ("%r = stablehlo.tanh %s", "%n = stablehlo.abs %s : T\n%r = stablehlo.tanh %n", "stablehlo.abs"),
    ];
    for (right, wrong, op) in faults {
        let (sound, faulty) = (model(BODY), model(&BODY.replace(right, wrong)));
        assert_eq!(blamed(&[&sound, &sound, &faulty, &faulty]), json!(["P3", op]), "{wrong}");
    }
    assert_eq!(blamed(&[&model(BODY), &model(BODY).replace("return %r", "return %s")]), json!(["P2", "func.return"]));
}

#[test]
fn a_fault_that_a_later_pass_undoes_is_still_found() {
    let (sound, faulty) = (model(BODY), model(&BODY.replace("tanh", "sine")));
    assert_eq!(blamed(&[&sound, &faulty, &sound]), json!(["P2", "stablehlo.sine"]));
}

/// The transpose is moved before the product, which computes values that the old graph never had.
const REWRITTEN: &str = "%c = stablehlo.constant dense<0.1> : T
%d = stablehlo.constant dense<3.0> : T
%t = stablehlo.transpose %x, dims = [1, 0] : (T) -> T
%m = stablehlo.subtract %t, %x : T
%a = stablehlo.multiply %m, %c : T
%s = stablehlo.multiply %a, %d : T
%r = stablehlo.tanh %s : T";

#[test]
fn a_sound_rewrite_is_not_blamed_even_beside_a_fault() {
    let reply = bisect(&[&model(BODY), &model(REWRITTEN).replace("@main", "@entry")], &[]);
    assert_eq!((reply.status, verdicts(&reply)), (0, vec!["reference".into(), "sound".into()]));
    assert!(reply.json()["snapshots"][1]["error"]["largest"].as_f64().unwrap() > 0.0);
    assert_eq!(bisect(&[&model(BODY), &model(REWRITTEN)], &["--rtol", "0", "--atol", "0"]).status, 1);
    assert_eq!(blamed(&[&model(BODY), &model(&REWRITTEN.replace("tanh", "sine"))]), json!(["P2", "stablehlo.sine"]));
}

#[test]
fn a_fault_is_found_inside_a_loop_in_its_condition_and_in_a_callee() {
    let looping = model(
        "%zero = stablehlo.constant dense<0> : tensor<i32>
        %one = stablehlo.constant dense<1> : tensor<i32>
        %n, %r = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, T cond {
          %go = stablehlo.compare LE, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
          stablehlo.return %go : tensor<i1>
        } do {
          %j = stablehlo.add %i, %one : tensor<i32>
          %w = func.call @step(%v) : (T) -> T
          %u = stablehlo.subtract %w, %x : T
          stablehlo.return %j, %u : tensor<i32>, T
        }",
    );
    let step = format!(
        "func.func private @step(%v: {FLOAT}) -> {FLOAT} {{\n%w = stablehlo.cosine %v : {FLOAT}\nreturn %w : {FLOAT}\n}}"
    );
    let sound = looping.replacen("module {", &format!("module {{\n{step}"), 1);
    for (right, wrong, op) in [("%w, %x", "%x, %w", "subtract"), ("LE", "LT", "compare"), ("cosine", "sine", "sine")] {
        assert_eq!(blamed(&[&sound, &sound.replace(right, wrong)]), json!(["P2", format!("stablehlo.{op}")]));
    }
}

fn quantized(scale: f64, zero_point: i32) -> String {
    format!("tensor<8x8x!quant.uniform<i8:f32, {scale:?}:{zero_point}>>")
}

#[test]
fn quantization_is_no_fault_but_a_wrong_zero_point_after_it_is() {
    let input = quantized(0.008, 0);
    let sum = quantized(0.017, 0);
    let float = model("%s = stablehlo.add %x, %x : T\n%r = stablehlo.negate %s : T");
    let integer = |sum: &str| {
        let body = format!(
            "%s = stablehlo.add %x, %x : ({input}, {input}) -> {sum}\n%r = stablehlo.negate %s : ({sum}) -> {}",
            quantized(0.016, 0)
        );
        model(&body).replacen(FLOAT, &input, 1).replace(FLOAT, &quantized(0.016, 0))
    };
    let (sound, coarser) = (integer(&sum), integer(&quantized(0.02, 0)));
    let reply = bisect(&[&float, &sound, &coarser], &[]);
    assert_eq!((reply.status, verdicts(&reply)), (0, ["reference", "quantizes", "sound"].map(String::from).into()));
    assert!(reply.json()["snapshots"][1]["error"]["steps"].as_f64().unwrap() > 0.1);
    assert_eq!(bisect(&[&float, &sound, &coarser], &["--steps", "0"]).status, 1);
    assert_eq!(blamed(&[&float, &sound, &integer(&quantized(0.016, 60))]), json!(["P3", "stablehlo.add"]));
}

#[test]
fn rounding_that_is_only_amplified_is_no_fault() {
    let amplifier = |scale: f64| {
        let (fine, out) = (quantized(scale, 0), quantized(0.0005, 0));
        model(&format!(
            "%q = stablehlo.uniform_quantize %x : (T) -> {fine}
            %d = stablehlo.uniform_dequantize %q : ({fine}) -> T
            %e = stablehlo.subtract %d, %x : T
            %o = stablehlo.uniform_quantize %e : (T) -> {out}
            %r = stablehlo.uniform_dequantize %o : ({out}) -> T"
        ))
    };
    let reply = bisect(&[&amplifier(0.01), &amplifier(0.011)], &[]);
    assert_eq!((reply.status, verdicts(&reply)[1].as_str()), (0, "accumulates"), "{reply:?}");
}

#[test]
fn a_snapshot_that_cannot_run_is_listed_and_never_counted_as_sound() {
    let (sound, faulty) = (model(BODY), model(&BODY.replace("tanh", "sine")));
    let unsupported = model(&BODY.replace("stablehlo.tanh %s : T", "\"acme.tanh\"(%s) : (T) -> T"));
    let elided = model(&BODY.replace("dense<0.3>", "dense_resource<__elided__>"));
    for (ir, reason) in
        [(&*unsupported, "acme.tanh at line"), (&*elided, "elided"), (&sound[..sound.len() - 40], "ends inside")]
    {
        let reply = bisect(&[&sound, ir], &[]);
        assert_eq!((reply.status, &reply.json()["culprit"]), (2, &Value::Null));
        assert!(
            reply.json()["skipped"][0]["reason"].as_str().unwrap().contains(reason) && reply.err.contains(reason),
            "{reply:?}"
        );
    }
    let culprit = &bisect(&[&sound, &unsupported, &faulty], &[]).json()["culprit"];
    assert_eq!((&culprit["snapshot"], &culprit["reference"]), (&json!(3), &json!(1)));
    assert!(bisect(&[&sound, &faulty], &["--max-steps", "2"]).err.contains("--max-steps"));
}

#[test]
fn in_a_log_of_befores_the_pass_before_is_blamed() {
    let log =
        header("Before Breaks") + &model(BODY) + &header("Before Innocent") + &model(&BODY.replace("tanh", "sine"));
    let reply = mlirscope(&["bisect", &Scratch::default().file("passes.log", log)]);
    assert!(
        reply.out.contains("snapshot 2, after Breaks") && reply.out.contains("Found on made-up inputs"),
        "{reply:?}"
    );
}

#[test]
fn the_bundled_example_has_the_fault_that_it_promises() {
    let log = mlirscope_assets::example("broken-pass").unwrap().text();
    let reply = mlirscope(&["bisect", &Scratch::default().file("passes.log", log), "--json"]);
    let culprit = &reply.json()["culprit"];
    assert_eq!((&culprit["pass"], &culprit["op"]), (&json!("FuseActivations"), &json!("tfl.conv_2d")), "{reply:?}");
    assert_eq!(verdicts(&reply)[7..], ["differs", "sound", "quantizes", "sound"]);
}
