// The expected values are those of XLA on a CPU, through JAX 0.10, and for `digamma` those of SciPy.
// A long sum of narrow floats is taken in blocks, and does not stall.
func.func @main() {
  %zero = stablehlo.constant dense<0.0> : tensor<bf16>
  %ones = stablehlo.constant dense<1.0> : tensor<600xbf16>
  %whole = "stablehlo.reduce_window"(%ones, %zero) ({
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %sum = stablehlo.add %a, %b : tensor<bf16>
    stablehlo.return %sum : tensor<bf16>
  }) {window_dimensions = array<i64: 600>} : (tensor<600xbf16>, tensor<bf16>) -> tensor<1xbf16>
  check.expect_eq_const %whole, dense<600.0> : tensor<1xbf16>
  %more = stablehlo.constant dense<1.0078125> : tensor<100xbf16>
  %total = stablehlo.reduce(%more init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<100xbf16>, tensor<bf16>) -> tensor<bf16>
  check.expect_eq_const %total, dense<101.0> : tensor<bf16>
  return
}
// -----
// So is a running sum.
func.func @main() {
  %zero = stablehlo.constant dense<0.0> : tensor<bf16>
  %ones = stablehlo.constant dense<1.0> : tensor<300xbf16>
  %sums = "stablehlo.reduce_window"(%ones, %zero) ({
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %sum = stablehlo.add %a, %b : tensor<bf16>
    stablehlo.return %sum : tensor<bf16>
  }) {window_dimensions = array<i64: 300>, padding = dense<[[299, 0]]> : tensor<1x2xi64>} : (tensor<300xbf16>, tensor<bf16>) -> tensor<300xbf16>
  %some = stablehlo.slice %sums [99:300:100] : (tensor<300xbf16>) -> tensor<3xbf16>
  check.expect_eq_const %some, dense<[100.0, 200.0, 300.0]> : tensor<3xbf16>
  return
}
// -----
// A window that slides is summed in order.
func.func @main() {
  %zero = stablehlo.constant dense<0.0> : tensor<bf16>
  %ones = stablehlo.constant dense<1.0> : tensor<601xbf16>
  %sums = "stablehlo.reduce_window"(%ones, %zero) ({
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %sum = stablehlo.add %a, %b : tensor<bf16>
    stablehlo.return %sum : tensor<bf16>
  }) {window_dimensions = array<i64: 600>} : (tensor<601xbf16>, tensor<bf16>) -> tensor<2xbf16>
  check.expect_eq_const %sums, dense<256.0> : tensor<2xbf16>
  return
}
// -----
func.func @main() {
  %above_a_tie = stablehlo.constant dense<1.0004882821813226> : tensor<f64>
  %twice_rounded = stablehlo.convert %above_a_tie : (tensor<f64>) -> tensor<f16>
  check.expect_eq_const %twice_rounded, dense<1.0> : tensor<f16>
  %large = stablehlo.constant dense<1152921573326323713> : tensor<ui64>
  %once_rounded = stablehlo.convert %large : (tensor<ui64>) -> tensor<f32>
  check.expect_eq_const %once_rounded, dense<0x5D800001> : tensor<f32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %no_power = stablehlo.convert %zero : (tensor<f32>) -> tensor<f8E8M0FNU>
  check.expect_eq_const %no_power, dense<0xFF> : tensor<f8E8M0FNU>
  return
}
// -----
func.func @main() {
  %zeros = stablehlo.constant dense<[0.0, -0.0]> : tensor<2xf32>
  %poles = chlo.digamma %zeros : tensor<2xf32> -> tensor<2xf32>
  check.expect_eq_const %poles, dense<[0xFF800000, 0x7F800000]> : tensor<2xf32>
  return
}
// -----
// The gaps of a dilated input are not multiplied.
func.func @main() {
  %input = stablehlo.constant dense<1.0> : tensor<1x2x1xf32>
  %filter = stablehlo.constant dense<[[[0x7F800000]], [[2.0]]]> : tensor<2x1x1xf32>
  %sums = stablehlo.convolution(%input, %filter) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {lhs_dilate = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x1xf32>, tensor<2x1x1xf32>) -> tensor<1x2x1xf32>
  check.expect_eq_const %sums, dense<[[[0x7F800000], [2.0]]]> : tensor<1x2x1xf32>
  return
}
