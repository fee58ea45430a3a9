//! Control flow, state, sparse constants and half-converted graphs.

use super::outcome;

#[test]
fn an_initializer_runs_once_and_a_loop_updates_its_variable() {
    let text = r#"
!v = tensor<!tf_type.resource>
func.func @main() -> tensor<i32> {
  %zero = arith.constant dense<0> : tensor<i32>
  %one = arith.constant dense<1> : tensor<i32>
  %three = arith.constant dense<3> : tensor<i32>
  %v = "tfl.var_handle"() {container = "", shared_name = "total"} : () -> !v
  %n = "tfl.while"(%zero) ({
  ^bb0(%i: tensor<i32>):
    %more = tfl.less(%i, %three) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "tfl.yield"(%more) : (tensor<i1>) -> ()
  }, {
  ^bb0(%i: tensor<i32>):
    "tfl.call_once"() {session_init_function = "init"} : () -> ()
    %old = "tfl.read_variable"(%v) : (!v) -> tensor<i32>
    %first = tfl.less(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %new = "tfl.if"(%first) ({
      %product = tfl.mul %old, %three {fused_activation_function = "NONE"} : tensor<i32>
      "tfl.yield"(%product) : (tensor<i32>) -> ()
    }, {
      %sum = tfl.add %old, %i {fused_activation_function = "NONE"} : tensor<i32>
      "tfl.yield"(%sum) : (tensor<i32>) -> ()
    }) : (tensor<i1>) -> tensor<i32>
    "tfl.assign_variable"(%v, %new) : (!v, tensor<i32>) -> ()
    %next, %control = tfl.control_node controls "tfl.add"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    "tfl.yield"(%next) : (tensor<i32>) -> ()
  }) : (tensor<i32>) -> tensor<i32>
  %total = "tfl.read_variable"(%v) : (!v) -> tensor<i32>
  return %total : tensor<i32>
}
func.func private @init() {
  %v = "tfl.var_handle"() {container = "", shared_name = "total"} : () -> !v
  %ten = arith.constant dense<10> : tensor<i32>
  "tfl.assign_variable"(%v, %ten) : (!v, tensor<i32>) -> ()
  return
}"#;
    assert_eq!(outcome(text).unwrap(), [[33.0]]);
}

#[test]
fn recurrent_state_starts_from_zero_and_lasts_between_calls() {
    let text = r#"
!m = tensor<1x1xf32>
func.func @main() -> (!m, !m) {
  %0 = func.call @step() : () -> !m
  %1 = func.call @step() : () -> !m
  return %0, %1 : !m, !m
}
func.func private @step() -> !m {
  %two = arith.constant dense<2.0> : !m
  %bias = arith.constant dense<1.0> : tensor<1xf32>
  %placeholder = arith.constant dense<42.0> : !m
  %0 = "tfl.unidirectional_sequence_rnn"(%two, %two, %two, %bias, %placeholder)
    {fused_activation_function = "RELU", time_major = true} : (!m, !m, !m, tensor<1xf32>, !m) -> !m
  return %0 : !m
}"#;
    assert_eq!(outcome(text).unwrap(), [[5.0], [15.0]]);
}

#[test]
fn a_half_converted_layer_equals_the_converted_one() {
    let text = r#"
!x = tensor<1x2x!quant.uniform<i8:f32, 0.5:3>>
!w = tensor<2x2x!quant.uniform<i8<-127:127>:f32:0, {0.25, 0.125}>>
!b = tensor<2x!quant.uniform<i32:f32:0, {0.125, 0.0625}>>
!y = tensor<1x2x!quant.uniform<i8:f32, 1.0:-2>>
func.func @main() -> (!y, !y) {
  %x = arith.constant dense<[[1.2, -0.9]]> : tensor<1x2xf32>
  %w = arith.constant dense<[[2.1, 0.5], [1.0, -99.0]]> : tensor<2x2xf32>
  %b = arith.constant dense<[30.0, -1.0]> : tensor<2xf32>
  %seen = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 1.0]> : tensor<2xf32>} : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %qx = "quantfork.qcast"(%seen) : (tensor<1x2xf32>) -> !x
  %qw = "tfl.quantize"(%w) {qtype = !w} : (tensor<2x2xf32>) -> !w
  %qb = "tfl.quantize"(%b) {qtype = !b} : (tensor<2xf32>) -> !b
  %dx = "quant.dcast"(%qx) : (!x) -> tensor<1x2xf32>
  %dw = "tfl.dequantize"(%qw) : (!w) -> tensor<2x2xf32>
  %db = "tfl.dequantize"(%qb) : (!b) -> tensor<2xf32>
  %real = "tfl.fully_connected"(%dx, %dw, %db) : (tensor<1x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  %half = "tfl.quantize"(%real) {qtype = !y} : (tensor<1x2xf32>) -> !y
  %whole = "tfl.fully_connected"(%qx, %qw, %qb) : (!x, !w, !b) -> !y
  return %half, %whole : !y, !y
}"#;
    // 1 × 2 - 1 × 0.5 + 30 is a tie, and -99 is clipped to -127 steps.
    assert_eq!(outcome(text).unwrap(), [[30.0, 14.0]; 2]);
}

#[test]
fn a_storage_cast_keeps_the_bits() {
    let text = r#"
!q = tensor<2x!quant.uniform<u8:f32, 0.5:128>>
func.func @main() -> tensor<2xf32> {
  %bits = arith.constant dense<[-1, 126]> : tensor<2xi8>
  %q = "quant.scast"(%bits) : (tensor<2xi8>) -> !q
  %real = "quant.dcast"(%q) : (!q) -> tensor<2xf32>
  return %real : tensor<2xf32>
}"#;
    assert_eq!(outcome(text).unwrap(), [[63.5, -1.0]]);
}

#[test]
fn a_sparse_constant_is_spread_over_its_blocks() {
    let text = r#"
func.func @main() -> tensor<2x4xf32> {
  %0 = "tfl.pseudo_sparse_const"() {compressed_data = dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>,
    s_param = #tfl.sparsity_parameter<traversal_order = [0, 1, 2], block_map = [1], dim_metadata =
      #tfl.dimension_metadata<format = DENSE, dense_size = 2, segments = [], indices = []>,
      #tfl.dimension_metadata<format = SPARSE_CSR, dense_size = 0, segments = [0, 1, 2], indices = [1, 0]>,
      #tfl.dimension_metadata<format = DENSE, dense_size = 2, segments = [], indices = []>>,
    value = dense<0.0> : tensor<2x4xf32>} : () -> tensor<2x4xf32>
  %1 = "tfl.densify"(%0) : (tensor<2x4xf32>) -> tensor<2x4xf32>
  return %1 : tensor<2x4xf32>
}"#;
    assert_eq!(outcome(text).unwrap(), [[0.0, 0.0, 1.0, 2.0, 3.0, 4.0, 0.0, 0.0]]);
    assert!(outcome(&text.replace("[1, 0]", "[2, 0]")).unwrap_err().contains("does not fit"));
}

/// One custom op on `[-4, -2, 6]` as an image.
fn custom(code: &str, options: &str) -> Result<Vec<Vec<f64>>, String> {
    outcome(&format!(
        r#"func.func @main() -> tensor<*xf32> {{
          %x = arith.constant dense<[[[[-4.0], [-2.0], [6.0]]]]> : tensor<1x1x3x1xf32>
          %y = "tfl.custom"(%x) {{custom_code = "{code}", custom_option = #tfl<const_bytes : "0x{options}">}} : (tensor<1x1x3x1xf32>) -> tensor<*xf32>
          return %y : tensor<*xf32>
        }}"#
    ))
}

#[test]
fn flex_ops_run_as_tensorflow_s_with_the_attributes_in_their_options() {
    // ksize = [1, 1, 2, 1], strides = [1, 1, 1, 1], padding = "VALID"
    const POOL: &str = "074D6178506F6F6C004E12074D6178506F6F6C2A070A0154120230012A110A056B73697A6512080A061A040101\
        02012A130A077374726964657312080A061A04010101012A120A0770616464696E671207120556414C4944000259511414042801";
    // alpha = 0.5
    const LEAKY: &str =
        "094C65616B7952656C75001B12094C65616B7952656C752A0E0A05616C7068611205250000003F0002281E1414042801";
    assert_eq!(custom("FlexMaxPool", POOL).unwrap(), [[-2.0, 6.0]]);
    assert_eq!(custom("FlexLeakyRelu", LEAKY).unwrap(), [[-2.0, -1.0, 6.0]]);
    assert!(custom("Mystery", LEAKY).unwrap_err().contains(r#"the custom op "Mystery""#));
    for len in (0..LEAKY.len()).step_by(2) {
        assert!(custom("FlexLeakyRelu", &LEAKY[..len]).unwrap_err().contains("could not be read"), "{len}");
    }
}

#[test]
fn a_constant_outside_the_file_is_made_up_and_says_so() {
    let text =
        r#"func.func @main() { %0 = "tfl.external_const"() {buffer_index = 3 : i32} : () -> tensor<4xf32> return }"#;
    assert!(outcome(text).unwrap_err().ends_with("its values are made up"));
}
