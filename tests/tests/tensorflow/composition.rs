//! Ops that run functions: `tf`'s own, `tfr`'s and `tf_mlrt`'s.

use super::run;

#[test]
fn a_case_out_of_range_takes_the_last_branch() {
    let text = r#"func.func @main(%index: !I, %a: !F, %b: !F) -> !F {
      %chosen = "tf.CaseRegion"(%index) ({ "tf.Yield"(%a) : (!F) -> () }, { "tf.Yield"(%b) : (!F) -> () }) : (!I) -> !F
      return %chosen : !F
    }"#;
    let chosen = ["0", "1", "-1", "9"].map(|index| run(text, &[index, "10", "20"]).numbers()[0]);
    assert_eq!(chosen, [10.0, 20.0, 20.0, 20.0]);
}

#[test]
fn a_while_goes_on_until_its_scalar_is_zero() {
    let text = r#"func.func @main(%count: !I, %x: !F) -> !F {
      %out:2 = "tf.While"(%count, %x) {cond = @left, body = @square} : (!I, !F) -> (!I, !F)
      return %out#1 : !F
    }
    func.func private @left(%count: !I, %x: !F) -> !I { return %count : !I }
    func.func private @square(%count: !I, %x: !F) -> (!I, !F) {
      %one = "tf.OnesLike"(%count) : (!I) -> !I
      %fewer = "tf.Sub"(%count, %one) : (!I, !I) -> !I
      %squared = "tf.Square"(%x) : (!F) -> !F
      return %fewer, %squared : !I, !F
    }"#;
    assert_eq!(run(text, &["3", "2"]).numbers(), [256.0]);
}

const COMPOSED: &str = r#"!M = tensor<1x2xf32>
tfr.func @tf__mat_mul_(!tfr.tensor<T>, !tfr.tensor<T>, i1 {tfr.name = "transpose_a", tfr.default = false},
    i1 {tfr.name = "transpose_b", tfr.default = true}) -> !tfr.tensor<T> attributes {T}
tfr.func @tf__cast_(!tfr.tensor, !tfr.attr {tfr.name = "DstT"}) -> !tfr.tensor<DstT> attributes {DstT}
tfr.func @tf__weighted(%list: !tfr.tensor_list, %which: index {tfr.name = "which", tfr.default = 1 : index}) -> !tfr.tensor {
  %total = tfr.call @tf__add_n(%list) : (!tfr.tensor_list) -> !tfr.tensor
  %weights = tfr.get_element %list[%which] : (!tfr.tensor_list, index) -> !tfr.tensor
  %product = tfr.call @tf__mat_mul(%total, %weights) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
  %whole = tfr.constant i32 -> !tfr.attr
  %cut = tfr.call @tf__cast(%product, %whole) : (!tfr.tensor, !tfr.attr) -> !tfr.tensor
  tfr.return %cut : !tfr.tensor
}
func.func @main(%a: !M, %b: !M) -> tensor<1x1xi32> {
  %0 = "tfr.cast"(%a) : (!M) -> !tfr.tensor
  %1 = "tfr.cast"(%b) : (!M) -> !tfr.tensor
  %list = "tfr.build_list"(%0, %1) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor_list
  %2 = tfr.call @tf__weighted(%list) : (!tfr.tensor_list) -> !tfr.tensor
  %3 = "tfr.cast"(%2) : (!tfr.tensor) -> tensor<1x1xi32>
  return %3 : tensor<1x1xi32>
}"#;

#[test]
fn tfr_calls_run_bodies_and_tf_ops_with_their_defaults() {
    assert_eq!(run(COMPOSED, &["[[1.5, 2]]", "[[3, 4]]"]).numbers(), [37.0]);
    run(&COMPOSED.replace("add_n", "mystery"), &[]).lacks("@tf__mystery");
}

#[test]
fn tfr_lists_of_numbers_become_tensors() {
    let text = r#"func.func @main(%a: i32, %b: i32) -> tensor<2xi32> {
      %list = "tfr.build_list"(%a, %b) : (i32, i32) -> !tfr.attr
      %tensor = "tfr.constant_tensor"(%list) : (!tfr.attr) -> tensor<2xi32>
      return %tensor : tensor<2xi32>
    }"#;
    assert_eq!(run(text, &["4", "5"]).numbers(), [4.0, 5.0]);
}

#[test]
fn a_map_passes_its_state_from_promise_to_future() {
    let text = r#"func.func @main(%count: !I, %start: !F, %items: tensor<3xf32>) -> !F {
      %total = tf_mlrt.tf_map_fn(%count, %start, %items) {body_fn = @body, num_tensor_list_or_flow_in = 1 : i32} : (!I, !F, tensor<3xf32>) -> !F
      return %total : !F
    }
    func.func private @body(%before: !mlrt.future, %after: !mlrt.promise, %counter: !I, %index: !I, %items: tensor<3xf32>) {
      %item = "tf.Gather"(%items, %index) : (tensor<3xf32>, !I) -> !F
      %sum = "tf_mlrt.tf_await"(%before) : (!mlrt.future) -> !F
      %more = "tf.AddV2"(%sum, %item) : (!F, !F) -> !F
      "tf_mlrt.tf_promise"(%after, %more) : (!mlrt.promise, !F) -> ()
      return
    }"#;
    assert_eq!(run(text, &["3", "100", "[1, 2, 4]"]).numbers(), [107.0]);
    assert_eq!(run(text, &["0", "100", "[1, 2, 4]"]).numbers(), [100.0]);
    run(&text.replace(r#""tf_mlrt.tf_promise""#, "//"), &["3"]).lacks("promise");
}

#[test]
fn an_async_while_stops_at_the_predicate_that_its_body_promises() {
    let text = r#"func.func @main(%go: !B, %x: !F, %limit: !F) -> !F {
      %futures:3 = tf_mlrt.tf_async_while @body(%go, %x, %limit) {invariant_size = 1 : i32} : (!B, !F, !F) -> (!mlrt.future, !mlrt.future, !mlrt.future)
      %last = "tf_mlrt.tf_await"(%futures#1) : (!mlrt.future) -> !F
      return %last : !F
    }
    func.func private @body(%again: !mlrt.promise, %before: !mlrt.future, %after: !mlrt.promise, %limit: !F) {
      %x = "tf_mlrt.tf_await"(%before) : (!mlrt.future) -> !F
      %twice = "tf.AddV2"(%x, %x) : (!F, !F) -> !F
      %less = "tf.Less"(%twice, %limit) : (!F, !F) -> !B
      "tf_mlrt.tf_promise"(%after, %twice) : (!mlrt.promise, !F) -> ()
      "tf_mlrt.tf_promise"(%again, %less) : (!mlrt.promise, !B) -> ()
      return
    }"#;
    assert_eq!(run(text, &["true", "3", "20"]).numbers(), [24.0]);
}

#[test]
fn a_tf_op_under_a_tfr_call_knows_its_own_name() {
    let text = r#"func.func @main(%shape: tensor<1xi32>, %seed: tensor<2xi32>) -> tensor<1xf32> {
      %0 = "tfr.call"(%shape, %seed) {callee = @tf__stateless_random_uniform} : (tensor<1xi32>, tensor<2xi32>) -> tensor<1xf32>
      return %0 : tensor<1xf32>
    }"#;
    assert_eq!(run(text, &["[1]", "[1, 2]"]).numbers(), [f64::from(0.844_060_4_f32)]);
}
