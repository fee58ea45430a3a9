//! Layers, their gradients, and quantization.

use super::{check, one_op};

const ROW: &str = "[[[[1], [2], [3], [4]]]] : 1x1x4x1xf32";
const FILTER: &str = "[[[[1]], [[10]]]] : 1x2x1x1xf32";

/// An image of one row and one channel.
fn row(values: &[f32]) -> String {
    format!("[[{:?}]] : 1x1x{}x1xf32", values.chunks(1).collect::<Vec<_>>(), values.len())
}

#[test]
fn convolutions_pad_stride_and_dilate() {
    let conv =
        |attrs: &str, result: &[f32]| check(&format!("Conv2D {{{attrs}}}"), &format!("{ROW}; {FILTER}"), &row(result));
    conv(r#"padding = "SAME", strides = [1, 1, 1, 1]"#, &[21., 32., 43., 4.]);
    conv(r#"padding = "VALID", strides = [1, 1, 1, 1], dilations = [1, 1, 2, 1]"#, &[31., 42.]);
    conv(r#"padding = "EXPLICIT", strides = [1, 1, 2, 1], explicit_paddings = [0, 0, 0, 0, 1, 0, 0, 0]"#, &[10., 32.]);
}

#[test]
fn channels_may_come_first() {
    let image = "[[[[1, 2, 3]], [[10, 20, 30]]]] : 1x2x1x3xf32";
    let attrs = r#"data_format = "NCHW", padding = "SAME", strides = [1, 1, 1, 2]"#;
    let (filter, scaled) = ("[[[[1], [2]]]] : 1x1x2x1xf32", "[[[[1, 3]], [[20, 60]]]] : 1x2x1x2xf32");
    check(&format!("Conv2D {{{attrs}}}"), &format!("{image}; {filter}"), "[[[[21, 63]]]] : 1x1x1x2xf32");
    check(&format!("DepthwiseConv2dNative {{{attrs}}}"), &format!("{image}; {filter}"), scaled);
    check(&format!("AvgPool {{{attrs}, ksize = [1, 1, 1, 2]}}"), image, "[[[[1.5, 3]], [[15, 30]]]] : 1x2x1x2xf32");
    let biased = "[[[[2, 3, 4]], [[9, 19, 29]]]] : 1x2x1x3xf32";
    check(r#"BiasAdd {data_format = "NCHW"}"#, &format!("{image}; [1, -1] : 2xf32"), biased);
}

#[test]
fn an_attribute_value_that_is_not_implemented_is_named() {
    let op = r#"Conv2D {data_format = "NCHW_VECT_C", padding = "SAME", strides = [1, 1, 1, 1]}"#;
    one_op(op, &format!("{ROW}; {FILTER}"), ROW).run().lacks("NCHW_VECT_C");
}

#[test]
fn gradients_spread_over_their_windows() {
    let (attrs, gradient) = (r#"padding = "VALID", strides = [1, 1, 2, 1]"#, row(&[1., 2.]));
    let operands = format!("[1, 1, 5, 1] : 4xi32; {FILTER}; {gradient}");
    check(&format!("Conv2DBackpropInput {{{attrs}}}"), &operands, &row(&[1., 10., 2., 20., 0.]));
    let operands = format!("{ROW}; [1, 2, 1, 1] : 4xi32; {gradient}");
    check(&format!("Conv2DBackpropFilter {{{attrs}}}"), &operands, "[[[[7]], [[10]]]] : 1x2x1x1xf32");
    let operands = format!("{ROW}; {}; {gradient}", row(&[2., 4.]));
    check(&format!("MaxPoolGrad {{{attrs}, ksize = [1, 1, 2, 1]}}"), &operands, &row(&[0., 1., 0., 2.]));
}

#[test]
fn training_normalizes_by_the_batch_and_reports_the_unbiased_variance() {
    let operands = format!("{}; [2] : 1xf32; [10] : 1xf32; [0] : 1xf32; [0] : 1xf32", row(&[1., 5.]));
    let results = format!("{}; [3] : 1xf32; [8] : 1xf32; [3] : 1xf32; [4] : 1xf32", row(&[8., 12.]));
    check("FusedBatchNorm {epsilon = 0.0 : f32, is_training = true}", &operands, &results);
    let with_reserve = one_op("FusedBatchNormV3", &operands, &format!("{results}; 0 : ?xf32"));
    assert_eq!(with_reserve.run().notes(), []);
}

#[test]
fn resizing_places_its_samples_as_asked() {
    let resize = |op, result: &[f32]| check(op, &format!("{}; [1, 4] : 2xi32", row(&[0., 12.])), &row(result));
    resize("ResizeBilinear", &[0., 6., 12., 12.]);
    resize("ResizeBilinear {align_corners = true}", &[0., 4., 8., 12.]);
    resize("ResizeBilinear {half_pixel_centers = true}", &[0., 3., 9., 12.]);
    resize("ResizeNearestNeighbor {half_pixel_centers = true}", &[0., 0., 12., 12.]);
}

#[test]
fn a_box_that_overlaps_a_better_one_is_suppressed() {
    let boxes = "[[0, 0, 1, 1], [0, 0.1, 1, 1.1], [5, 5, 6, 6]] : 3x4xf32";
    let operands = format!("{boxes}; [0.8, 0.9, 0.3] : 3xf32; 3 : i32; 0.5 : f32; 0 : f32");
    check("NonMaxSuppressionV4 {pad_to_max_output_size = true}", &operands, "[1, 2, 0] : 3xi32; 2 : i32");
}

#[test]
fn fake_quantization_nudges_its_range_to_hold_zero() {
    let op = "FakeQuantWithMinMaxArgs {min = -0.8 : f32, max = 2.2 : f32, num_bits = 2}";
    check(op, "[-5, -0.4, 0.6, 5] : 4xf32", "[-1, 0, 1, 2] : 4xf32");
}

fn limits(prefix: &str, most: i64) -> String {
    format!("{prefix}quantization_min_val = {}, {prefix}quantization_max_val = {most}", -most - 1)
}

#[test]
fn uniform_quantization_rounds_ties_up_and_saturates() {
    let op = format!("UniformQuantize {{quantization_axis = 0, {}}}", limits("", 127));
    let operands = "[[-0.25, 0.25], [3, 900]] : 2x2xf32; [0.5, 2] : 2xf32; [0, 10] : 2xi32";
    check(&op, operands, "[[0, 1], [12, 127]] : 2x2x!tf_type.qint8");
}

#[test]
fn a_quantized_product_is_rescaled_for_each_column() {
    let op = format!("UniformQuantizedDot {{rhs_quantization_axis = 1, {}}}", limits("output_", 1 << 20));
    let matrices = "[[3, 5]] : 1x2x!tf_type.qint8; [[1, 2], [3, 4]] : 2x2x!tf_type.qint8";
    let parameters = "0.5 : f32; 1 : i32; [1, 4] : 2xf32; [0, 0] : 2xi32; 2 : f32; 100 : i32";
    check(&op, &format!("{matrices}; {parameters}"), "[[104, 120]] : 1x2x!tf_type.qint32");
}

#[test]
fn weights_in_a_tensor_proto_are_decoded() {
    let proto = r#"tftensor$dtype: DT_QINT8 tensor_shape { dim { size: 3 } } tensor_content: "\200\"A""#;
    let hex: String = proto.bytes().map(|byte| format!("{byte:02X}")).collect();
    let op = format!(r#"Const {{value = #tf_type<tensor_proto : "0x{hex}"> : tensor<3x!tf_type.qint8>}}"#);
    check(&op, "", "[-128, 34, 65] : 3x!tf_type.qint8");
}

#[test]
fn xla_ops_read_their_serialized_dimensions() {
    let op = r#"XlaDotV2 {dimension_numbers = "\0A\01\01\12\01\01", precision_config = ""}"#;
    check(op, "[[100, 100]] : 1x2xi8; [[2, 3]] : 1x2xi8", "[[500]] : 1x1xi32");
    let op = r#"XlaConvV2 {dimension_numbers = "\18\02 \032\02\00\01@\03P\03Z\02\01\02b\02\01\02"}"#;
    let settings = "[1, 2] : 2xi32; [[0, 0], [1, 0]] : 2x2xi32; 1 : 2xi32; 1 : 2xi32; 1 : i32";
    check(op, &format!("{ROW}; {FILTER}; {settings}"), &row(&[10., 32.]));
    let op = r#"XlaGather {dimension_numbers = "\0A\01\00\1A\01\00"}"#;
    check(op, "[5, 6, 7] : 3xi32; [1] : 1xi32; [2] : 1xi32", "[6, 7] : 2xi32");
    one_op(r#"XlaCallModule {module = "ML"}"#, ROW, ROW).run().lacks("could not be read");
}

#[test]
fn the_aggregator_reports_the_range_and_a_histogram() {
    let results = "[-1, 0.5, 2, 2.5] : 4xf32; -1 : f32; 2.5 : f32; [1, 1, 2, 0] : 4xi64";
    check("CustomAggregator {calibration_method = 3, num_bins = 4}", "[-1, 0.5, 2, 2.5] : 4xf32", results);
}
