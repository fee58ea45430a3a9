//! Which op bisect names where a value reaches its user through calls, loops, regions and variables.

use mlirscope_core::Progress;
use mlirscope_core::analysis::bisect::{BisectOptions, Culprit, bisect};
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::source::Source;

use crate::dumps::header;

/// `!t` is the type of most values, and `!v` that of a variable.
pub(crate) fn culprit(before: &str, after: &str) -> Option<Culprit> {
    let snapshot = |name: &str, ir: &str| {
        let ir = ir.replace("!t", "tensor<4x4xf32>").replace("!v", "tensor<!tf_type.resource<tensor<4x4xf32>>>");
        format!("{}module {{\n{ir}\n}}\n", header(name))
    };
    let dump = Dump::from_source(
        &Source::from_text("log", snapshot("After A", before) + &snapshot("After B", after)).unwrap(),
    );
    let found = bisect(&dump, &BisectOptions::default(), &Progress::default()).unwrap();
    assert_eq!(found.skipped().count(), 0);
    found.culprit
}

/// Plants each fault in `after`, a sound version of `before`, and checks that its line is named.
#[track_caller]
pub(crate) fn assert_found(before: &str, after: &str, faults: &[(&str, &str)]) {
    assert!(culprit(before, after).is_none());
    for (right, wrong) in faults {
        assert_eq!(after.matches(right).count(), 1, "{right}");
        let line = before.lines().count() + 6 + after.lines().position(|line| line.contains(right)).unwrap();
        let found = culprit(before, &after.replace(right, wrong)).unwrap_or_else(|| panic!("{wrong} is missed"));
        assert_eq!(found.place.line, line, "{wrong} is put down to {}", found.place.name);
    }
}

const CALLS: &str = "func.func @main(%x: !t, %y: !t) -> (!t, !t) {
  %a = stablehlo.tanh %x : !t
  %b = func.call @step(%a, %y) : (!t, !t) -> !t
  %c = stablehlo.sine %b : !t
  return %c, %a : !t, !t
}
func.func private @step(%p: !t, %q: !t) -> !t {
  %d = stablehlo.subtract %p, %q : !t
  %e = stablehlo.exponential %d : !t
  return %e : !t
}";

#[test]
fn a_call_or_a_return_that_passes_on_the_wrong_value_is_named() {
    let faults = [("(%a, %y)", "(%y, %a)"), ("(%a, %y)", "(%y, %y)"), ("return %e", "return %d"), ("%c, %a", "%a, %c")];
    assert_found(CALLS, CALLS, &faults);
}

#[test]
fn an_op_that_skips_another_is_named_though_types_have_changed_all_round() {
    let unshaped = CALLS.replace("!t", "tensor<?x4xf32>").replacen("tensor<?x4xf32>", "!t", 2);
    let unshaped = unshaped.replace("tanh %x : tensor<?x4xf32>", "tanh %x : (!t) -> tensor<?x4xf32>");
    assert_found(&unshaped, CALLS, &[("exponential %d", "exponential %p"), ("sine %b", "sine %a")]);
}

const WHILE: &str = r#"func.func @main(%x: !t) -> !t {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %r:2 = "tf.While"(%zero, %x) {cond = @cond, body = @body, is_stateless = true} : (tensor<i32>, !t) -> (tensor<i32>, !t)
  return %r#1 : !t
}
func.func private @cond(%i: tensor<i32>, %v: !t) -> tensor<i1> {
  %n = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %go = "tf.Less"(%i, %n) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %go : tensor<i1>
}
func.func private @body(%i: tensor<i32>, %v: !t) -> (tensor<i32>, !t) {
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %j = "tf.AddV2"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %m = "tf.MatMul"(%v, %v) : (!t, !t) -> !t
  %w = "tf.Tanh"(%m) : (!t) -> !t
  return %j, %w : tensor<i32>, !t
}"#;

const SWITCH_AND_MERGE: &str = r#"func.func @main(%x: !t) -> !t {
  %r = tf_executor.graph {
    %vn, %vt, %c0 = tf_executor.NextIteration.Source : !t
    %in, %it, %c1 = tf_executor.NextIteration.Source : tensor<i32>
    %zero, %c2 = tf_executor.island wraps "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
    %ve, %c3 = tf_executor.Enter %x frame "loop" : !t
    %ie, %c4 = tf_executor.Enter %zero frame "loop" : tensor<i32>
    %v, %k0, %c5 = tf_executor.Merge %ve, %vn : !t
    %i, %k1, %c6 = tf_executor.Merge %ie, %in : tensor<i32>
    %n, %c7 = tf_executor.island(%c6) wraps "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
    %less, %c8 = tf_executor.island wraps "tf.Less"(%i, %n) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %go, %c9 = tf_executor.LoopCond %less : tensor<i1>
    %vf, %vb, %c10 = tf_executor.Switch %v, %go : !t
    %if, %ib, %c11 = tf_executor.Switch %i, %go : tensor<i32>
    %out, %c12 = tf_executor.Exit %vf : !t
    %one, %c13 = tf_executor.island(%c6) wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
    %j, %c14 = tf_executor.island wraps "tf.AddV2"(%ib, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %m, %c15 = tf_executor.island wraps "tf.MatMul"(%vb, %vb) : (!t, !t) -> !t
    %w, %c16 = tf_executor.island wraps "tf.Tanh"(%m) : (!t) -> !t
    tf_executor.NextIteration.Sink[%it] %j : tensor<i32>
    tf_executor.NextIteration.Sink[%vt] %w : !t
    tf_executor.fetch %out : !t
  }
  return %r : !t
}"#;

#[test]
fn a_fault_in_a_loop_of_switch_and_merge_is_named_itself() {
    let faults = [("tf.Tanh", "tf.Sigmoid"), ("tf.Less", "tf.LessEqual"), ("(%m) :", "(%vb) :")];
    assert_found(SWITCH_AND_MERGE, SWITCH_AND_MERGE, &[&faults[..], &[("[%vt] %w", "[%vt] %m")]].concat());
    assert_found(WHILE, SWITCH_AND_MERGE, &faults[..2]);
}

#[test]
fn a_wrong_value_that_a_long_loop_carries_along_is_put_down_to_the_loop() {
    let looping = "func.func @main(%x: !t, %y: !t) -> !t {
      %zero = stablehlo.constant dense<0> : tensor<i32>
      %one = stablehlo.constant dense<1> : tensor<i32>
      %last = stablehlo.constant dense<2000> : tensor<i32>
      %r:3 = stablehlo.while(%i = %zero, %step = %x, %sum = %y) : tensor<i32>, !t, !t cond {
        %go = stablehlo.compare LT, %i, %last : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.return %go : tensor<i1>
      } do {
        %j = stablehlo.add %i, %one : tensor<i32>
        %next = stablehlo.add %sum, %step : !t
        stablehlo.return %j, %step, %next : tensor<i32>, !t, !t
      }
      return %r#2 : !t
    }";
    assert_found(looping, looping, &[("%step = %x", "%step = %y")]);
}

const REDUCE: &str = r#"func.func @main(%x: !t) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %r = "stablehlo.reduce"(%x, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %s = stablehlo.abs %b : tensor<f32>
    %m = stablehlo.maximum %a, %s : tensor<f32>
    stablehlo.return %m : tensor<f32>
  }) {dimensions = array<i64: 1>} : (!t, tensor<f32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}"#;

#[test]
fn a_fault_in_a_reducer_is_named_itself() {
    assert_found(REDUCE, REDUCE, &[("maximum", "add"), ("%a, %s", "%a, %b"), ("return %m", "return %a")]);
    let found = culprit(REDUCE, &REDUCE.replace("array<i64: 1>", "array<i64: 0>")).unwrap();
    assert_eq!((&*found.place.name, found.notes), ("stablehlo.reduce", vec![]));
}

const TRAINING: &str = r#"func.func @main(%weights: !v, %x: !t) {
  %last = "tf.VarHandleOp"() {container = "", shared_name = "last"} : () -> !v
  %w = "tf.ReadVariableOp"(%weights) : (!v) -> !t
  %g = "tf.Mul"(%w, %x) : (!t, !t) -> !t
  %h = "tf.Tanh"(%x) : (!t) -> !t
  "tf.AssignSubVariableOp"(%weights, %g) : (!v, !t) -> ()
  "tf.AssignVariableOp"(%last, %h) : (!v, !t) -> ()
  return
}"#;

#[test]
fn variables_are_compared_though_nothing_is_returned() {
    let faults =
        [("tf.Mul", "tf.AddV2"), ("AssignSub", "AssignAdd"), ("tf.Tanh", "tf.Sin"), ("(%last, %h)", "(%last, %x)")];
    assert_found(TRAINING, &TRAINING.replace("%weights", "%arg0"), &faults);
    let lost = culprit(TRAINING, &TRAINING.replace("\"tf.AssignSubVariableOp\"", "// ")).unwrap();
    assert_eq!(lost.notes, ["No result is wrong, but the variable in input 0 has another value."]);
}

#[test]
fn the_unchecked_ops_of_a_new_decomposition_are_named_too() {
    let function = |body: &str| format!("func.func @main(%x: !t) -> !t {{\n{body}\nreturn %r : !t\n}}");
    let whole = function("%r = stablehlo.logistic %x : !t");
    let parts = function(
        "%one = stablehlo.constant dense<1.0> : !t
        %n = stablehlo.negate %x : !t
        %e = stablehlo.exponential %n : !t
        %s = stablehlo.add %one, %e : !t
        %r = stablehlo.divide %one, %s : !t",
    );
    assert!(culprit(&whole, &parts).is_none());
    let found = culprit(&whole, &parts.replace("exponential", "cosine")).unwrap();
    assert_eq!(found.place.name, "stablehlo.divide");
    assert!(found.notes[0].contains("stablehlo.cosine at line 13"), "{:?}", found.notes);
}

#[test]
fn half_precision_rounding_inside_a_callee_is_no_fault() {
    let model = |first: &str, second: &str| {
        format!(
            "func.func @main(%x: !t) -> !t {{
              %r = func.call @narrow(%x) : (!t) -> !t
              return %r : !t
            }}
            func.func private @narrow(%x: !t) -> !t {{
              %a = stablehlo.constant dense<{first}> : tensor<4x4xbf16>
              %b = stablehlo.constant dense<{second}> : tensor<4x4xbf16>
              %h = stablehlo.convert %x : (!t) -> tensor<4x4xbf16>
              %m = stablehlo.multiply %h, %a : tensor<4x4xbf16>
              %n = stablehlo.multiply %m, %b : tensor<4x4xbf16>
              %r = stablehlo.convert %n : (tensor<4x4xbf16>) -> !t
              return %r : !t
            }}"
        )
    };
    assert!(culprit(&model("0.3", "1.7"), &model("1.7", "0.3")).is_none());
    assert!(culprit(&model("0.3", "1.7"), &model("0.4", "1.7")).is_some());
}
