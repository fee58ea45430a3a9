func.func @edges_of_arithmetic() {
  %a = stablehlo.constant dense<[7, -128, -7]> : tensor<3xi8>
  %b = stablehlo.constant dense<[0, -1, 2]> : tensor<3xi8>
  %quotient = stablehlo.divide %a, %b : tensor<3xi8>
  check.expect_eq_const %quotient, dense<[-1, -128, -3]> : tensor<3xi8>
  %rest = stablehlo.remainder %a, %b : tensor<3xi8>
  check.expect_eq_const %rest, dense<[7, 0, -1]> : tensor<3xi8>
  %shifted = stablehlo.shift_right_logical %a, %b : tensor<3xi8>
  check.expect_eq_const %shifted, dense<[7, 0, 62]> : tensor<3xi8>
  %x = stablehlo.constant dense<[300.0, -2.7, 0x7FC00000]> : tensor<3xf32>
  %whole = stablehlo.convert %x : (tensor<3xf32>) -> tensor<3xi8>
  check.expect_eq_const %whole, dense<[127, -2, 0]> : tensor<3xi8>
  %narrow = stablehlo.convert %x : (tensor<3xf32>) -> tensor<3xf8E4M3FN>
  check.expect_eq_const %narrow, dense<[288.0, -2.75, 0x7F]> : tensor<3xf8E4M3FN>
  %word = stablehlo.constant dense<0x01020304> : tensor<i32>
  %bytes = stablehlo.bitcast_convert %word : (tensor<i32>) -> tensor<4xui8>
  check.expect_eq_const %bytes, dense<[4, 3, 2, 1]> : tensor<4xui8>
  return
}

// -----

func.func @moving_elements() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %nine = stablehlo.constant dense<9> : tensor<i32>
  %padded = stablehlo.pad %x, %nine, low = [-1, 1], high = [0, -2], interior = [0, 1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<1x4xi32>
  check.expect_eq_const %padded, dense<[[9, 4, 9, 5]]> : tensor<1x4xi32>
  %corner = stablehlo.dynamic_slice %x, %nine, %nine, sizes = [1, 2] : (tensor<2x3xi32>, tensor<i32>, tensor<i32>) -> tensor<1x2xi32>
  check.expect_eq_const %corner, dense<[[5, 6]]> : tensor<1x2xi32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %bounded = stablehlo.set_dimension_size %x, %two, dim = 1 : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x?xi32, #stablehlo.bounds<?, 3>>
  %flat = stablehlo.reshape %bounded : (tensor<2x?xi32, #stablehlo.bounds<?, 3>>) -> tensor<?xi32, #stablehlo.bounds<6>>
  "check.expect_eq_const"(%flat) {value = dense<[1, 2, 4, 5]> : tensor<4xi32>} : (tensor<?xi32, #stablehlo.bounds<6>>) -> ()
  %picks = stablehlo.constant dense<[2, -5, 2]> : tensor<3xi32>
  %columns = "stablehlo.gather"(%x, %picks) {slice_sizes = array<i64: 2, 1>, dimension_numbers = #stablehlo.gather<
    offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1], index_vector_dim = 1>} : (tensor<2x3xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %columns, dense<[[3, 1, 3], [6, 4, 6]]> : tensor<2x3xi32>
  %scattered = "stablehlo.scatter"(%x, %picks, %x) ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    %less = stablehlo.subtract %new, %old : tensor<i32>
    stablehlo.return %less : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [1],
    scatter_dims_to_operand_dims = [1], index_vector_dim = 1>} : (tensor<2x3xi32>, tensor<3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %scattered, dense<[[1, 2, 5], [4, 5, 8]]> : tensor<2x3xi32>
  return
}

// -----

func.func @windows() {
  %x = stablehlo.constant dense<[1.0, 5.0, 2.0, 3.0]> : tensor<4xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sums = "stablehlo.reduce_window"(%x, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {window_dimensions = array<i64: 2>, window_dilations = array<i64: 2>, padding = dense<[[1, 0]]> : tensor<1x2xi64>} : (tensor<4xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_eq_const %sums, dense<[5.0, 3.0, 8.0]> : tensor<3xf32>
  %routed = "stablehlo.select_and_scatter"(%x, %sums, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {window_dimensions = array<i64: 2>} : (tensor<4xf32>, tensor<3xf32>, tensor<f32>) -> tensor<4xf32>
  check.expect_eq_const %routed, dense<[0.0, 8.0, 0.0, 8.0]> : tensor<4xf32>
  %image = stablehlo.reshape %x : (tensor<4xf32>) -> tensor<1x2x2xf32>
  %filter = stablehlo.constant dense<[[[1.0, 10.0]], [[2.0, 20.0]]]> : tensor<2x1x2xf32>
  %spread = stablehlo.convolution(%image, %filter) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {lhs_dilate = [2]}
    {feature_group_count = 2 : i64, batch_group_count = 1 : i64} : (tensor<1x2x2xf32>, tensor<2x1x2xf32>) -> tensor<1x2x2xf32>
  check.expect_eq_const %spread, dense<[[[1.0, 50.0], [4.0, 60.0]]]> : tensor<1x2x2xf32>
  return
}

// -----

func.func @a_region_that_is_not_elementwise() {
  %x = stablehlo.constant dense<[2, 0, 1]> : tensor<3xi32>
  %table = stablehlo.constant dense<[10, 20, 30]> : tensor<3xi32>
  %found = "stablehlo.map"(%x) ({
  ^bb0(%at: tensor<i32>):
    %entry = stablehlo.dynamic_slice %table, %at, sizes = [1] : (tensor<3xi32>, tensor<i32>) -> tensor<1xi32>
    %scalar = stablehlo.reshape %entry : (tensor<1xi32>) -> tensor<i32>
    stablehlo.return %scalar : tensor<i32>
  }) {dimensions = array<i64: 0>} : (tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %found, dense<[30, 10, 20]> : tensor<3xi32>
  return
}

// -----

func.func @linear_algebra() {
  %a = stablehlo.constant dense<[[4.0, 2.0], [2.0, 10.0]]> : tensor<2x2xf32>
  %l = stablehlo.cholesky %a, lower = true : tensor<2x2xf32>
  check.expect_eq_const %l, dense<[[2.0, 0.0], [1.0, 3.0]]> : tensor<2x2xf32>
  %back = "stablehlo.triangular_solve"(%l, %a) {left_side = false, lower = true, unit_diagonal = false,
    transpose_a = #stablehlo<transpose TRANSPOSE>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_eq %back, %l : tensor<2x2xf32>
  %product = stablehlo.dot_general %l, %l, contracting_dims = [1] x [1] : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_eq %product, %a : tensor<2x2xf32>
  %spectrum = stablehlo.fft %a, type = RFFT, length = [2, 2] : (tensor<2x2xf32>) -> tensor<2x2xcomplex<f32>>
  check.expect_almost_eq_const %spectrum, dense<[[(18.0, 0.0), (-6.0, 0.0)], [(-6.0, 0.0), (10.0, 0.0)]]> : tensor<2x2xcomplex<f32>>
  %scale = stablehlo.constant dense<[3.0, 1.0]> : tensor<2xf32>
  %normal:3 = "stablehlo.batch_norm_training"(%a, %scale, %scale) {epsilon = 0.0 : f32, feature_index = 1 : i64}
    : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>)
  check.expect_eq_const %normal#0, dense<[[6.0, 0.0], [0.0, 2.0]]> : tensor<2x2xf32>
  check.expect_eq_const %normal#2, dense<[1.0, 16.0]> : tensor<2xf32>
  return
}

// -----

func.func @quantized_ties_go_to_even() {
  %x = stablehlo.constant dense<[0.25, 0.75, 100.0]> : tensor<3xf32>
  %q = stablehlo.uniform_quantize %x : (tensor<3xf32>) -> tensor<3x!quant.uniform<i8:f32:0, {0.5:2, 0.5:2, 0.25}>>
  %sum = stablehlo.add %q, %q : tensor<3x!quant.uniform<i8:f32:0, {0.5:2, 0.5:2, 0.25}>>
  %real = stablehlo.uniform_dequantize %sum : (tensor<3x!quant.uniform<i8:f32:0, {0.5:2, 0.5:2, 0.25}>>) -> tensor<3xf32>
  check.expect_eq_const %real, dense<[0.0, 2.0, 31.75]> : tensor<3xf32>
  return
}

// -----

func.func private @process(%x: tensor<2xi32>) -> (tensor<1xi32>, tensor<2xi32>) {
  %part = "stablehlo.reduce_scatter"(%x) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) {scatter_dimension = 0 : i64, replica_groups = dense<[[1, 0]]> : tensor<1x2xi64>} : (tensor<2xi32>) -> tensor<1xi32>
  %passed = "stablehlo.collective_permute"(%x) {source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<2xi32>) -> tensor<2xi32>
  return %part, %passed : tensor<1xi32>, tensor<2xi32>
}
func.func @main() {
  %a = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %b = stablehlo.constant dense<[10, 20]> : tensor<2xi32>
  %r:4 = "interpreter.run_parallel"(%a, %b) {programs = [[@process], [@process]]}
    : (tensor<2xi32>, tensor<2xi32>) -> (tensor<1xi32>, tensor<2xi32>, tensor<1xi32>, tensor<2xi32>)
  check.expect_eq_const %r#0, dense<22> : tensor<1xi32>
  check.expect_eq_const %r#1, dense<0> : tensor<2xi32>
  check.expect_eq_const %r#2, dense<11> : tensor<1xi32>
  check.expect_eq %r#3, %a : tensor<2xi32>
  return
}

// -----

func.func @other_spellings() {
  %x = mhlo.constant dense<[3.0, 1.0, 2.0]> : tensor<3xf32>
  %negated = "vhlo.negate_v1"(%x) : (tensor<3xf32>) -> !vhlo.tensor_v1<3x!vhlo.f32_v1>
  %top, %places = chlo.top_k(%x, k = 2) : tensor<3xf32> -> (tensor<2xf32>, tensor<2xi32>)
  check.expect_eq_const %places, dense<[0, 2]> : tensor<2xi32>
  %first = "vhlo.slice_v1"(%negated) {start_indices = #vhlo.tensor_v1<dense<0> : tensor<1xi64>>, strides = #vhlo.tensor_v1<dense<2> : tensor<1xi64>>,
    limit_indices = #vhlo.tensor_v1<dense<3> : tensor<1xi64>>} : (!vhlo.tensor_v1<3x!vhlo.f32_v1>) -> tensor<2xf32>
  check.expect_eq_const %first, dense<[-3.0, -2.0]> : tensor<2xf32>
  return
}

// -----

func.func @long_maximum_of_a_float_without_infinities() {
  %x = stablehlo.constant dense<-2.0> : tensor<600xf8E4M3FN>
  %least = stablehlo.constant dense<-448.0> : tensor<f8E4M3FN>
  %most = stablehlo.reduce(%x init: %least) applies stablehlo.maximum across dimensions = [0] : (tensor<600xf8E4M3FN>, tensor<f8E4M3FN>) -> tensor<f8E4M3FN>
  check.expect_eq_const %most, dense<-2.0> : tensor<f8E4M3FN>
  return
}

// -----

func.func @large_unsigned_values_keep_their_order() {
  %x = stablehlo.constant dense<[18446744073709551614, 18446744073709551615, 3]> : tensor<3xui64>
  %top:2 = "chlo.top_k"(%x) {k = 2} : (tensor<3xui64>) -> (tensor<2xui64>, tensor<2xi32>)
  check.expect_eq_const %top#1, dense<[1, 0]> : tensor<2xi32>
  return
}

// -----

func.func @a_gather_of_parts_of_rows_clamps() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]> : tensor<3x3xi32>
  %starts = stablehlo.constant dense<[[0, 1], [5, -1]]> : tensor<2x2xi32>
  %boxes = "stablehlo.gather"(%x, %starts) {dimension_numbers = #stablehlo.gather<offset_dims = [1, 2], start_index_map = [0, 1], index_vector_dim = 1>, slice_sizes = array<i64: 2, 2>} : (tensor<3x3xi32>, tensor<2x2xi32>) -> tensor<2x2x2xi32>
  check.expect_eq_const %boxes, dense<[[[2, 3], [5, 6]], [[4, 5], [7, 8]]]> : tensor<2x2x2xi32>
  return
}

// -----

func.func @broadcasts_compare_real_values() {
  %x = stablehlo.constant dense<[2.0, 4.0]> : tensor<2xf32>
  %three = stablehlo.constant dense<3.0> : tensor<f32>
  %fine = stablehlo.uniform_quantize %x : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.25>>
  %coarse = stablehlo.uniform_quantize %three : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 1.0>>
  %less = "chlo.broadcast_compare"(%fine, %coarse) {comparison_direction = #chlo<comparison_direction LT>} : (tensor<2x!quant.uniform<i8:f32, 0.25>>, tensor<!quant.uniform<i8:f32, 1.0>>) -> tensor<2xi1>
  check.expect_eq_const %less, dense<[true, false]> : tensor<2xi1>
  return
}

// -----

func.func @main() {
  %x = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %size = stablehlo.constant dense<3> : tensor<1xi64>
  %one = stablehlo.constant dense<1> : tensor<1xi64>
  %padding = stablehlo.constant dense<[[2, 0]]> : tensor<1x2xi64>
  %totals = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %zero, %size, %one, %one, %one, %padding) {called_computations = [@sum]} : (tensor<3xi32>, tensor<i32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>, tensor<1x2xi64>) -> tensor<3xi32>
  check.expect_eq_const %totals, dense<[1, 3, 6]> : tensor<3xi32>
  return
}

func.func private @sum(%a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> {
  %sum = stablehlo.add %a, %b : tensor<i32>
  return %sum : tensor<i32>
}

// -----

func.func @lapack_factors_and_solves() {
  %a = stablehlo.constant dense<[[1.0, 3.0], [2.0, 4.0]]> : tensor<2x2xf32>
  %lu:3 = stablehlo.custom_call @lapack_sgetrf_ffi(%a) : (tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xi32>, tensor<i32>)
  check.expect_eq_const %lu#0, dense<[[2.0, 4.0], [0.5, 1.0]]> : tensor<2x2xf32>
  check.expect_eq_const %lu#1, dense<[2, 2]> : tensor<2xi32>
  check.expect_eq_const %lu#2, dense<0> : tensor<i32>
  %b = stablehlo.constant dense<[[10.0], [2.0]]> : tensor<2x1xf32>
  %x = stablehlo.custom_call @lapack_strsm_ffi(%lu#0, %b) {mhlo.backend_config = {diag = 78 : ui8, side = 76 : ui8, trans_x = 78 : ui8, uplo = 85 : ui8}} : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x1xf32>
  check.expect_eq_const %x, dense<[[1.0], [2.0]]> : tensor<2x1xf32>
  %p = stablehlo.constant dense<[[[4.0, 7.0], [2.0, 10.0]], [[1.0, 7.0], [2.0, 1.0]]]> : tensor<2x2x2xf32>
  %l:2 = stablehlo.custom_call @lapack_spotrf_ffi(%p) {mhlo.backend_config = {uplo = 76 : ui8}} : (tensor<2x2x2xf32>) -> (tensor<2x2x2xf32>, tensor<2xi32>)
  check.expect_eq_const %l#0, dense<[[[2.0, 7.0], [1.0, 3.0]], [[0x7FC00000, 7.0], [0x7FC00000, 0x7FC00000]]]> : tensor<2x2x2xf32>
  check.expect_eq_const %l#1, dense<[0, 2]> : tensor<2xi32>
  return
}

// -----

func.func @main() {
  %x = stablehlo.constant dense<[[5, 1], [2, 8], [3, 0]]> : tensor<3x2xi32>
  %labels = stablehlo.constant dense<[[10, 11], [20, 21], [30, 31]]> : tensor<3x2xi32>
  %none = stablehlo.constant dense<99> : tensor<i32>
  %least:2 = stablehlo.custom_call @ApproxTopK(%x, %labels, %none, %none) {called_computations = [@less], mhlo.backend_config = {aggregate_to_topk = true, reduction_dim = 0, top_k = 2}} : (tensor<3x2xi32>, tensor<3x2xi32>, tensor<i32>, tensor<i32>) -> (tensor<2x2xi32>, tensor<2x2xi32>)
  check.expect_eq_const %least#0, dense<[[2, 0], [3, 1]]> : tensor<2x2xi32>
  check.expect_eq_const %least#1, dense<[[20, 31], [30, 11]]> : tensor<2x2xi32>
  return
}

func.func private @less(%a: tensor<i32>, %b: tensor<i32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<i1> {
  %less = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
  return %less : tensor<i1>
}
