//! Ops that compute or rearrange elements.

use super::{check, one_op};

const GRID: &str = "[[1, 2, 3], [4, 5, 6]] : 2x3xi32";

#[test]
fn integer_division_rounds_as_each_op_says() {
    let operands = "[7, -7, 7, -7] : 4xi32; [2, 2, -2, -2] : 4xi32";
    check("FloorDiv", operands, "[3, -4, -4, 3] : 4xi32");
    check("Div", operands, "[3, -3, -3, 3] : 4xi32");
    check("FloorMod", operands, "[1, 1, -1, -1] : 4xi32");
    check("TruncateMod", operands, "[1, -1, 1, -1] : 4xi32");
    one_op("FloorDiv", "1 : i32; 0 : i32", "0 : i32").run().fails_with("divided by zero");
}

#[test]
fn accumulating_adds_up_every_operand() {
    let operands = "[1, 2] : 2xf32; [10, 20] : 2xf32; [100, 200] : 2xf32";
    check("AccumulateNV2 {shape = #tf_type.shape<2>}", operands, "[111, 222] : 2xf32");
}

#[test]
fn zeros_win_in_the_ops_that_promise_no_nan() {
    check("DivNoNan", "[1, 6] : 2xf32; [0, 3] : 2xf32", "[0, 2] : 2xf32");
    check("Xlogy", "[0, 2] : 2xf32; [0, 2] : 2xf32", "[0, 1.386294] : 2xf32");
    check("Round", "[0.5, 1.5, -2.5] : 3xf32", "[0, 2, -2] : 3xf32");
}

#[test]
fn a_truncating_cast_does_not_round_up() {
    check("Cast", "1.007 : f32", "1.0078125 : bf16");
    check("Cast {Truncate = true}", "1.007 : f32", "1 : bf16");
}

#[test]
fn arithmetic_on_quantized_tensors_is_on_their_real_values() {
    let halves = "!quant.uniform<i8:f32, 0.5:10>";
    check("AddV2", &format!("12 : {halves}; 14 : {halves}"), &format!("16 : {halves}"));
    check("Pad", &format!("[3] : 1x{halves}; [[1, 0]] : 1x2xi32"), &format!("[10, 3] : 2x{halves}"));
}

#[test]
fn strided_slices_follow_their_masks() {
    let slice = |masks: &str, [begin, end, strides]: [&str; 3], result| {
        let operands = format!("{GRID}; {begin} : 2xi32; {end} : 2xi32; {strides} : 2xi32");
        check(&format!("StridedSlice {{{masks}}}"), &operands, result);
    };
    slice("begin_mask = 2, end_mask = 2", ["[1, 0]", "[9, 0]", "[1, -2]"], "[[6, 4]] : 1x2xi32");
    slice("ellipsis_mask = 1, shrink_axis_mask = 2", ["[0, -1]", "[0, 0]", "[1, 1]"], "[3, 6] : 2xi32");
    slice("new_axis_mask = 1", ["[0, -9]", "[0, -1]", "[1, 1]"], "[[[1, 2, 3]]] : 1x1x3xi32");
    let operands = "[2, 3] : 2xi32; [0, 2] : 2xi32; [1, 0] : 2xi32; [1, -1] : 2xi32; [[7, 8]] : 1x2xi32";
    check("StridedSliceGrad", operands, "[[0, 8, 7], [0, 0, 0]] : 2x3xi32");
}

#[test]
fn shapes_may_leave_one_size_open() {
    check("Reshape", &format!("{GRID}; [-1, 2] : 2xi32"), "[[1, 2], [3, 4], [5, 6]] : 3x2xi32");
    check("SplitV", &format!("{GRID}; [-1, 1] : 2xi32; -1 : i32"), "[[1, 2], [4, 5]] : 2x2xi32; [[3], [6]] : 2x1xi32");
    one_op("Reshape", &format!("{GRID}; [-1, 4] : 2xi32"), "0 : *xi32").run().fails_with("cannot reshape");
}

#[test]
fn borders_mirror_with_or_without_the_edge() {
    let operands = "[1, 2, 3] : 3xi32; [[2, 1]] : 1x2xi32";
    check(r#"MirrorPad {mode = "REFLECT"}"#, operands, "[3, 2, 1, 2, 3, 2] : 6xi32");
    check(r#"MirrorPad {mode = "SYMMETRIC"}"#, operands, "[2, 1, 1, 2, 3, 3] : 6xi32");
}

#[test]
fn blocks_move_into_the_batch_and_back() {
    let (space, batch) = ("[[1, 2, 3], [4, 5, 6]] : 2x3xi8", "[[0, 2], [0, 5], [1, 3], [4, 6]] : 4x2xi8");
    check("SpaceToBatchND", &format!("{space}; [2] : 1xi32; [[1, 0]] : 1x2xi32"), batch);
    check("BatchToSpaceND", &format!("{batch}; [2] : 1xi32; [[1, 0]] : 1x2xi32"), space);
}

#[test]
fn gathers_share_batch_axes_and_refuse_bad_indices() {
    check("GatherV2 {batch_dims = 1}", &format!("{GRID}; [[2], [0]] : 2x1xi32; 1 : i32"), "[[3], [4]] : 2x1xi32");
    check("GatherNd", &format!("{GRID}; [[1, 0], [0, 2]] : 2x2xi64"), "[4, 3] : 2xi32");
    let past_the_end = format!("{GRID}; [0, 3] : 2xi32");
    one_op("GatherNd", &past_the_end, "0 : i32").run().fails_with("index 3 is out of range");
    one_op(r#"GatherNd {bad_indices_policy = "IGNORE"}"#, &past_the_end, "0 : i32").run().lacks("IGNORE");
}

#[test]
fn scatters_and_segments_combine_repeated_indices() {
    check("ScatterNd", "[[2], [0], [2]] : 3x1xi32; [1, 2, 4] : 3xf32; [4] : 1xi32", "[2, 0, 5, 0] : 4xf32");
    check("SegmentMax", "[-3, -1, -2] : 3xi8; [0, 0, 2] : 3xi32", "[-1, 0, -2] : 3xi8");
    check("UnsortedSegmentMax", "[-3, 9, -2] : 3xi8; [2, -1, 2] : 3xi32; 3 : i32", "[-128, -128, -2] : 3xi8");
    check("DynamicStitch", "[2, 0] : 2xi32; 1 : i32; [7, 8] : 2xi32; 9 : i32", "[8, 9, 7] : 3xi32");
}

#[test]
fn the_first_of_equal_elements_ranks_highest() {
    check("ArgMax", "[-1, -0.0, 0] : 3xf32; 0 : i32", "1 : i64");
    check("TopKV2", "[1, 5, 3, 5] : 4xi32; 3 : i32", "[5, 5, 3] : 3xi32; [1, 3, 2] : 3xi32");
    check("UniqueWithCounts", "[4, 1, 4] : 3xi32", "[4, 1] : 2xi32; [0, 1, 0] : 3xi32; [2, 1] : 2xi32");
}

#[test]
fn reductions_and_scans_take_their_flags() {
    check("Mean {keep_dims = true}", "[[100, 101], [-1, -2]] : 2x2xi8; -1 : i32", "[[100], [-1]] : 2x1xi8");
    check("Cumsum {exclusive = true, reverse = true}", "[1, 2, 4] : 3xi32; 0 : i32", "[6, 4, 0] : 3xi32");
}

#[test]
fn short_diagonals_are_aligned_as_asked() {
    let operands = format!("{GRID}; [1, 2] : 2xi32; 9 : i32");
    check("MatrixDiagPartV3", &operands, "[[9, 3], [2, 6]] : 2x2xi32");
    check(r#"MatrixDiagPartV3 {align = "LEFT_RIGHT"}"#, &operands, "[[3, 9], [2, 6]] : 2x2xi32");
    check("MatrixBandPart", &format!("{GRID}; 0 : i64; 1 : i64"), "[[1, 2, 0], [0, 5, 6]] : 2x3xi32");
}

#[test]
fn linear_algebra() {
    check(r#"Einsum {equation = "ii->"}"#, "[[1, 2], [3, 4]] : 2x2xf32", "5 : f32");
    check(r#"Einsum {equation = "...j,j->..."}"#, &format!("{GRID}; [1, 0, -1] : 3xi32"), "[-2, -2] : 2xi32");
    check("MatrixInverse", "[[0, 2], [4, 2]] : 2x2xf32", "[[-0.25, 0.25], [0.5, 0]] : 2x2xf32");
    check("MatrixDeterminant", "[[0, 2], [4, 2]] : 2x2xf32", "-8 : f32");
    check("RFFT", "[1, 2, 9] : 3xf32; [2] : 1xi32", "[(3, 0), (-1, 0)] : 2xcomplex<f32>");
}

#[test]
fn strings_are_formatted_cut_and_joined() {
    let text = |literal: &str, shape: &str| format!("{literal} : {shape}!tf_type.string");
    let padded = text(r#"["-01.50", "012.00"]"#, "2x");
    check(r#"AsString {precision = 2, width = 6, fill = "0"}"#, "[-1.5, 12] : 2xf32", &padded);
    check("AsString {shortest = true}", "[0.25, 1e7] : 2xf32", &text(r#"["0.25", "1e+07"]"#, "2x"));
    let word = text(r#""héllo""#, "");
    check("StringLength", &word, "6 : i32");
    check(r#"Substr {unit = "UTF8_CHAR"}"#, &format!("{word}; -4 : i32; 2 : i32"), &text(r#""él""#, ""));
    check(r#"StringJoin {separator = "-"}"#, &format!("{word}; {word}"), &text(r#""héllo-héllo""#, ""));
    one_op("StringToNumber", &word, "0 : f32").run().fails_with("is not a number");
}

#[test]
fn stateless_random_numbers_are_tensorflows() {
    // As printed by TensorFlow 2.21.
    check("StatelessRandomUniform", "[3] : 1xi32; [1, 2] : 2xi32", "[0.8440604, 0.1920453, 0.9962232] : 3xf32");
}

#[test]
fn a_size_past_the_memory_limit_is_refused() {
    one_op("Fill", "[1000000, 1000000] : 2xi32; 0 : f32", "0 : *xf32").run().fails_with("limit");
    one_op("Range", "0 : i64; 1000000000000 : i64; 1 : i64", "0 : *xi64").run().fails_with("limit");
}

#[test]
fn made_up_integers_suit_the_op_that_takes_them_as_settings() {
    let text = r#"func.func @main(%x: tensor<12xi32>, %divisor: tensor<12xi32>, %shape: tensor<2xi32>) -> tensor<?x4xi32> {
      %quotient = "tf.FloorDiv"(%x, %divisor) : (tensor<12xi32>, tensor<12xi32>) -> tensor<12xi32>
      %rows = "tf.Reshape"(%quotient, %shape) : (tensor<12xi32>, tensor<2xi32>) -> tensor<?x4xi32>
      return %rows : tensor<?x4xi32>
    }"#;
    assert_eq!(super::run(text, &["7"]).numbers(), [7.0; 12]);
}

#[test]
fn the_extremes_pass_over_nan() {
    check("ArgMax", "[nan, 1, nan, 3, 2] : 5xf32; 0 : i32", "3 : i64");
    check("ArgMin", "[nan, 1, nan, 3, 2] : 5xf32; 0 : i32", "1 : i64");
    check("ApproxTopK {k = 1, is_max_k = false}", "[5, -128, 3] : 3xi8", "[-128] : 1xi8; [1] : 1xi32");
}

#[test]
fn running_totals_go_either_way_along_an_inner_axis() {
    let operands = "[[[1, 2], [3, 4], [5, 6]]] : 1x3x2xi32; 1 : i32";
    check("Cumsum", operands, "[[[1, 2], [4, 6], [9, 12]]] : 1x3x2xi32");
    check("Cumsum {exclusive = true}", operands, "[[[0, 0], [1, 2], [4, 6]]] : 1x3x2xi32");
    check("Cumprod {exclusive = true, reverse = true}", operands, "[[[15, 24], [5, 6], [1, 1]]] : 1x3x2xi32");
}

#[test]
fn a_quantized_clip_has_its_bounds_along_its_axis() {
    check(
        "UniformQuantizedClipByValue {quantization_axis = 0}",
        "[[0, 9], [0, 9]] : 2x2xi32; [1, 3] : 2xi32; [2, 4] : 2xi32; [1, 1] : 2xf32; [0, 0] : 2xi32",
        "[[1, 2], [3, 4]] : 2x2xi32",
    );
}

#[test]
fn an_integer_zero_has_no_reciprocal() {
    one_op("Reciprocal", "0 : i32", "0 : i32").run().fails_with("divided by zero");
}

#[test]
fn poles_and_nan_come_out_as_in_tensorflow() {
    check("FakeQuantWithMinMaxArgs {min = 0.0, max = 255.0}", "[nan, 1.25] : 2xf32", "[nan, 1] : 2xf32");
    check("Bucketize {boundaries = [0.0, 2.0]}", "[nan, 1] : 2xf32", "[2, 1] : 2xi32");
    check("Unique", "[nan, nan] : 2xf32", "[nan, nan] : 2xf32; [0, 1] : 2xi32");
    check("Digamma", "0 : f32", "-inf : f32");
    check("Ndtri", "1e-20 : f32", "-9.26234 : f32");
    check("SqrtGrad", "[0, 2] : 2xf32; [0, 2] : 2xf32", "[0, 0.5] : 2xf32");
    check("Cholesky", "[[1, 2], [2, 1]] : 2x2xf32", "[[nan, 0], [nan, nan]] : 2x2xf32");
}

#[test]
fn a_range_that_is_not_given_does_not_clamp() {
    let op = "QuantizeAndDequantizeV2 {num_bits = 2, signed_input = false}";
    check(op, "[-1.2, 3] : 2xf32; 0 : f32; 0 : f32", "[-1, 3] : 2xf32");
}
