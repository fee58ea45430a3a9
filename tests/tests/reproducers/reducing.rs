//! `reduce` on a faulty pass.

use crate::{Folder, function};

pub(crate) fn log(before: &str, after: &str) -> String {
    let header = |when: &str| format!("// -----// IR Dump {when} Faulty (faulty) //----- //\n");
    format!("{}module {{\n{before}}}\n{}module {{\n{after}}}\n", header("Before"), header("After"))
}

pub(crate) fn reduced(before: &str, after: &str) -> Folder {
    let folder = Folder::of(log(before, after), &["reduce", "FILE", "--input", "0=[-1,2,7]", "-o", "OUT"]);
    assert_eq!(folder.reply.status, 0, "{:?}", folder.reply);
    assert_eq!(folder.again().status, 1, "{}", folder.text("report.md"));
    folder
}

/// With ops before and after that the pass leaves alone. The middle takes `%a`, and gives `%m`.
pub(crate) fn around(middle: &str) -> String {
    function(&format!(
        "%first = stablehlo.multiply %x, %x : T
        %a = stablehlo.subtract %x, %first : T
        {middle}
        %last = stablehlo.sine %m : T
        %end = stablehlo.add %last, %first : T
        return %end : T"
    ))
}

#[test]
fn the_earlier_module_keeps_all_that_the_pass_fused() {
    let before = around("%n = stablehlo.negate %a : T\n%m = stablehlo.abs %n : T");
    let pair = reduced(&before, &around("%m = stablehlo.sign %a : T"));
    assert_eq!([pair.ops("before.mlir"), pair.ops("after.mlir")], [vec!["negate", "abs"], vec!["sign"]]);
    assert_eq!(pair.arrays("inputs.npz"), [[-2.0, -2.0, -42.0]]);
    let report = pair.text("report.md");
    for words in ["- Pass: `Faulty (faulty)`", "- Op: `stablehlo.sign`", "42.0", "has not been run on before.mlir"] {
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn an_op_that_is_dropped_stays_with_the_one_that_it_took() {
    let before = around("%r = stablehlo.cbrt %a : T\n%s = stablehlo.abs %r : T\n%m = stablehlo.tanh %s : T");
    let pair = reduced(&before, &around("%r = stablehlo.cbrt %a : T\n%m = stablehlo.tanh %r : T"));
    assert_eq!([pair.ops("before.mlir"), pair.ops("after.mlir")], [vec!["cbrt", "abs", "tanh"], vec!["cbrt", "tanh"]]);
}

#[test]
fn an_op_that_is_skipped_stays_though_another_still_takes_it() {
    let middle = |operand: &str| {
        around(&format!(
            "%r = stablehlo.abs %a : T\n%s = stablehlo.cbrt {operand} : T\n%m = stablehlo.multiply %r, %s : T"
        ))
    };
    let pair = reduced(&middle("%r"), &middle("%a"));
    assert_eq!([pair.ops("before.mlir"), pair.ops("after.mlir")], [vec!["abs", "cbrt"], vec!["cbrt"]]);
}

#[test]
fn a_constant_stays_a_constant() {
    let middle = |number: &str| {
        around(&format!(
            "%c = stablehlo.constant dense<{number}> : tensor<f32>
            %b = stablehlo.broadcast_in_dim %c, dims = [] : (tensor<f32>) -> T
            %m = stablehlo.maximum %a, %b : T"
        ))
    };
    let pair = reduced(&middle("-6.0"), &middle("0.0"));
    assert!(pair.text("before.mlir").contains("dense<-6.0>") && pair.text("after.mlir").contains("dense<0.0>"));
}

#[test]
fn an_inliner_is_left_a_call_to_inline() {
    let callee = function(
        "%p = stablehlo.cosine %x : T\n%q = stablehlo.subtract %p, %x : T\n%r = stablehlo.abs %q : T\n%s = stablehlo.add %r, %q : T\nreturn %s : T",
    );
    let before = around("%m = call @f(%a) : (T) -> T") + &callee.replace("@main", "private @f");
    let after = around(
        "%p = stablehlo.cosine %a : T\n%q = stablehlo.subtract %a, %p : T\n%r = stablehlo.abs %q : T\n%m = stablehlo.add %r, %q : T",
    );
    let pair = reduced(&before, &after);
    assert_eq!([pair.ops("before.mlir"), pair.ops("after.mlir")], [vec!["call", "subtract"], vec!["subtract"]]);
}

fn looping(step: &str) -> String {
    around(&format!(
        "%zero = stablehlo.constant dense<0> : tensor<i32>
        %loop:2 = stablehlo.while(%i = %zero, %v = %a) : tensor<i32>, T cond {{
          %three = stablehlo.constant dense<3> : tensor<i32>
          %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
          stablehlo.return %more : tensor<i1>
        }} do {{
          %one = stablehlo.constant dense<1> : tensor<i32>
          %j = stablehlo.add %i, %one : tensor<i32>
          %twice = stablehlo.add %v, %v : T
          %floor = stablehlo.constant dense<{step}> : T
          %w = stablehlo.maximum %twice, %floor : T
          stablehlo.return %j, %w : tensor<i32>, T
        }}
        %m = stablehlo.negate %loop#1 : T"
    ))
}

#[test]
fn a_fault_in_a_loop_comes_out_with_the_values_of_the_round_that_shows_it() {
    let pair = reduced(&looping("-1000.0"), &looping("-100.0"));
    assert_eq!(pair.ops("after.mlir"), ["maximum"]);
    assert_eq!(pair.arrays("inputs.npz"), [[-8.0, -8.0, -168.0]]);
}

#[test]
fn a_loop_that_the_pass_took_apart_stays() {
    let unrolled = around("%b = stablehlo.add %a, %a : T\n%c = stablehlo.add %b, %b : T\n%m = stablehlo.negate %c : T");
    assert!(reduced(&looping("-1000.0"), &unrolled).ops("before.mlir").contains(&"while".into()));
}

#[test]
fn a_lost_effect_is_reduced_too() {
    let store = r#"%v = "tf.VarHandleOp"() {shared_name = "v", container = ""} : () -> tensor<!tf_type.resource<tensor<3xf32>>>
        "tf.AssignVariableOp"(%v, %a) : (tensor<!tf_type.resource<tensor<3xf32>>>, T) -> ()"#;
    let pair = reduced(&around(&format!("{store}\n%m = stablehlo.abs %a : T")), &around("%m = stablehlo.abs %a : T"));
    assert!(pair.again().out.contains("Nothing writes or sends the variable \"v\" any more"));
    assert!(!pair.ops("before.mlir").contains(&"sine".into()));
}

#[test]
fn a_sound_pipeline_leaves_no_folder() {
    let sound = around("%m = stablehlo.abs %a : T");
    let folder = Folder::of(log(&sound, &sound), &["reduce", "FILE", "-o", "OUT"]);
    assert!(folder.reply.status == 2 && folder.reply.err.contains("no pass changes the results"), "{:?}", folder.reply);
    assert!(!std::fs::exists(folder.path("")).unwrap());
}

#[cfg(unix)]
#[test]
fn with_the_compiler_the_earlier_module_keeps_what_the_pass_only_looked_at() {
    // It takes `abs` for `negate`, but only in a function that has a sine.
    let compiler = r#"sh -c 'if grep -q sine "$0"; then sed s/abs/negate/ "$0"; else cat "$0"; fi'"#;
    let middle = |op: &str| around(&format!("%p = stablehlo.cosine %a : T\n%m = stablehlo.{op} %p : T"));
    let dump = log(&middle("abs"), &middle("negate"));
    let pair = Folder::of(&dump, &["reduce", "FILE", "--through", compiler, "-o", "OUT"]);
    assert_eq!([pair.ops("before.mlir"), pair.ops("after.mlir")], [["abs", "sine"], ["negate", "sine"]]);
    assert_eq!(pair.again().status, 1);
    assert!(pair.text("report.md").contains("before.mlir > after.mlir"));
    let innocent = Folder::of(&dump, &["reduce", "FILE", "--through", "cat", "-o", "OUT"]).reply;
    assert!(innocent.status == 2 && innocent.err.contains("cat does not make the fault"), "{innocent:?}");
}
