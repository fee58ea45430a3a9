//! The builtin operators by number, and the layout of each one's options.

/// In the order of their codes. Each is its op's name in the `tfl` dialect, or with its prefix in StableHLO.
const NAMES: &str = "\
    add average_pool_2d concatenation conv_2d depthwise_conv_2d depth_to_space dequantize embedding_lookup floor \
    fully_connected hashtable_lookup l2_normalization l2_pool_2d local_response_normalization logistic lsh_projection \
    lstm max_pool_2d mul relu relu_n1_to_1 relu6 reshape resize_bilinear rnn softmax space_to_depth svdf tanh \
    concat_embeddings skip_gram call custom embedding_lookup_sparse pad unidirectional_sequence_rnn gather \
    batch_to_space_nd space_to_batch_nd transpose mean sub div squeeze unidirectional_sequence_lstm strided_slice \
    bidirectional_sequence_rnn exp topk_v2 split log_softmax delegate bidirectional_sequence_lstm cast prelu maximum \
    arg_max minimum less neg padv2 greater greater_equal less_equal select slice sin transpose_conv sparse_to_dense \
    tile expand_dims equal not_equal log sum sqrt rsqrt shape pow arg_min fake_quant reduce_prod reduce_max pack \
    logical_or one_hot logical_and logical_not unpack reduce_min floor_div reduce_any square zeros_like fill \
    floor_mod range resize_nearest_neighbor leaky_relu squared_difference mirror_pad abs split_v unique ceil \
    reverse_v2 add_n gather_nd cos where rank elu reverse_sequence matrix_diag quantize matrix_set_diag round \
    hard_swish if while non_max_suppression_v4 non_max_suppression_v5 scatter_nd select_v2 densify segment_sum \
    batch_matmul placeholder_for_greater_op_codes cumsum call_once broadcast_to rfft2d conv_3d imag real complex_abs \
    hashtable hashtable_find hashtable_import hashtable_size reduce_all conv_3d_transpose var_handle read_variable \
    assign_variable broadcast_args random_standard_normal bucketize random_uniform multinomial gelu \
    dynamic_update_slice relu_0_to_1 unsorted_segment_prod unsorted_segment_max unsorted_segment_sum atan2 \
    unsorted_segment_min sign bitcast bitwise_xor right_shift stablehlo_logistic stablehlo_add stablehlo_divide \
    stablehlo_multiply stablehlo_maximum stablehlo_reshape stablehlo_clamp stablehlo_concatenate \
    stablehlo_broadcast_in_dim stablehlo_convolution stablehlo_slice stablehlo_custom_call stablehlo_reduce \
    stablehlo_abs stablehlo_and stablehlo_cosine stablehlo_exponential stablehlo_floor stablehlo_log \
    stablehlo_minimum stablehlo_negate stablehlo_or stablehlo_power stablehlo_remainder stablehlo_rsqrt \
    stablehlo_select stablehlo_subtract stablehlo_tanh stablehlo_scatter stablehlo_compare stablehlo_convert \
    stablehlo_dynamic_slice stablehlo_dynamic_update_slice stablehlo_pad stablehlo_iota stablehlo_dot_general \
    stablehlo_reduce_window stablehlo_sort stablehlo_while stablehlo_gather stablehlo_transpose dilate \
    stablehlo_rng_bit_generator reduce_window stablehlo_composite stablehlo_shift_left stablehlo_cbrt stablehlo_case";

pub(super) fn name_of(code: i32) -> Option<&'static str> {
    NAMES.split(' ').nth(code.try_into().ok()?)
}

/// An enum's cases, and the text around the one that is chosen.
pub(super) struct OptionCases(pub &'static str, pub &'static [&'static str], pub &'static str);

/// What a slot of an options table holds, with the name of its attribute.
pub(super) enum OptionField {
    /// No longer used, or told by the types.
    Implied,
    Int(&'static str),
    IntOrOne(&'static str),
    IntIfSet(&'static str),
    Long(&'static str),
    Float(&'static str),
    Flag(&'static str),
    FlagOrTrue(&'static str),
    FlagIfSet(&'static str),
    Text(&'static str),
    Ints(&'static str),
    Floats(&'static str),
    Longs(&'static str),
    LongsIfSet(&'static str),
    FlagsIfSet(&'static str),
    /// Longs, two to a row.
    PairsIfSet(&'static str),
    Case(&'static str, OptionCases),
    /// An enum of 32 bits.
    WideCase(&'static str, OptionCases),
    Precisions,
    ElementType(&'static str),
    /// One attribute that opens with this text, for several slots.
    Record(&'static str, &'static str, &'static [OptionField]),
    /// A FlexBuffer map.
    Dictionary(&'static str),
    /// The type of the sums, which the bias tells if there is one.
    BiasType,
    /// Matters only on 16-bit values.
    PowerOfTwoScales,
    Callee(&'static str),
    CalleeAsText(&'static str),
    Callees(&'static str),
    /// A subgraph that is a function of scalars.
    Body,
    /// A subgraph that takes the loop's values.
    LoopPart,
    Branches,
}

use OptionField::*;

/// An operator has two unions of options, as the first ran out of tags.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OptionsTag {
    First(u8),
    Second(u8),
}

const ACTIVATION: OptionField = Case(
    "fused_activation_function",
    OptionCases("\"", &["NONE", "RELU", "RELU_N1_TO_1", "RELU6", "TANH", "SIGN_BIT"], "\""),
);
const PADDING: OptionField = Case("padding", OptionCases("\"", &["SAME", "VALID"], "\""));
const ASYMMETRIC: OptionField = Flag("asymmetric_quantize_inputs");
const STRIDE_W: OptionField = Int("stride_w");
const STRIDE_H: OptionField = Int("stride_h");
const DILATION_W: OptionField = IntOrOne("dilation_w_factor");
const DILATION_H: OptionField = IntOrOne("dilation_h_factor");
const CELL_CLIP: OptionField = Float("cell_clip");
const PROJECTION_CLIP: OptionField = Float("proj_clip");
const SORTED: OptionField = FlagIfSet("indices_are_sorted");

/// The tag of an operator's options and their slots in order, if they have any.
#[rustfmt::skip]
pub(super) fn options_of(name: &str) -> Option<(OptionsTag, &'static [OptionField])> {
    use OptionsTag::{First, Second};
    Some(match name {
        "conv_2d" => (First(1), &[PADDING, STRIDE_W, STRIDE_H, ACTIVATION, DILATION_W, DILATION_H, BiasType]),
        "depthwise_conv_2d" =>
            (First(2), &[PADDING, STRIDE_W, STRIDE_H, Int("depth_multiplier"), ACTIVATION, DILATION_W, DILATION_H]),
        "concat_embeddings" =>
            (First(3), &[Int("num_channels"), Ints("num_columns_per_channel"), Ints("embedding_dim_per_channel")]),
        "lsh_projection" => (First(4), &[Case("type", OptionCases("\"", &["UNKNOWN", "SPARSE", "DENSE"], "\""))]),
        "average_pool_2d" | "l2_pool_2d" | "max_pool_2d" =>
            (First(5), &[PADDING, STRIDE_W, STRIDE_H, Int("filter_width"), Int("filter_height"), ACTIVATION]),
        "svdf" => (First(6), &[Int("rank"), ACTIVATION, ASYMMETRIC]),
        "rnn" => (First(7), &[ACTIVATION, ASYMMETRIC]),
        "fully_connected" => (First(8), &[
            ACTIVATION, Case("weights_format", OptionCases("\"", &["DEFAULT", "SHUFFLED4x16INT8"], "\"")),
            Flag("keep_num_dims"), ASYMMETRIC, BiasType,
        ]),
        "softmax" => (First(9), &[Float("beta")]),
        "concatenation" => (First(10), &[Int("axis"), ACTIVATION]),
        "add" => (First(11), &[ACTIVATION, PowerOfTwoScales]),
        "l2_normalization" => (First(12), &[ACTIVATION]),
        "local_response_normalization" => (First(13), &[Int("radius"), Float("bias"), Float("alpha"), Float("beta")]),
        "lstm" => (First(14), &[
            ACTIVATION, CELL_CLIP, PROJECTION_CLIP,
            Case("kernel_type", OptionCases("#tfl<lstm_kernel_type_attr ", &["FULL", "BASIC"], ">")), ASYMMETRIC,
        ]),
        "resize_bilinear" => (First(15), &[Implied, Implied, Flag("align_corners"), Flag("half_pixel_centers")]),
        "call" => (First(16), &[Callee("callee")]),
        "reshape" => (First(17), &[Implied]),
        "skip_gram" => (First(18), &[Int("ngram_size"), Int("max_skip_size"), Flag("include_all_ngrams")]),
        "space_to_depth" => (First(19), &[Int("block_size")]),
        "embedding_lookup_sparse" => (First(20), &[Case("combiner", OptionCases("\"", &["SUM", "MEAN", "SQRTN"], "\""))]),
        "mul" => (First(21), &[ACTIVATION]),
        "gather" => (First(23), &[Int("axis"), Int("batch_dims")]),
        "mean" | "sum" | "reduce_all" | "reduce_any" | "reduce_max" | "reduce_min" | "reduce_prod" =>
            (First(27), &[Flag("keep_dims")]),
        "sub" => (First(28), &[ACTIVATION, PowerOfTwoScales]),
        "div" => (First(29), &[ACTIVATION]),
        "squeeze" => (First(30), &[Ints("squeeze_dims")]),
        "unidirectional_sequence_rnn" => (First(31), &[Flag("time_major"), ACTIVATION, ASYMMETRIC]),
        "strided_slice" => (First(32), &[
            Int("begin_mask"), Int("end_mask"), Int("ellipsis_mask"), Int("new_axis_mask"), Int("shrink_axis_mask"),
            Flag("offset"),
        ]),
        "split" => (First(35), &[Int("num_splits")]),
        "transpose_conv" => (First(49), &[PADDING, STRIDE_W, STRIDE_H, ACTIVATION, BiasType]),
        "sparse_to_dense" => (First(50), &[FlagIfSet("validate_indices")]),
        "fake_quant" => (First(58), &[Float("min"), Float("max"), Int("num_bits"), Flag("narrow_range")]),
        "pack" => (First(59), &[Int("values_count"), Int("axis")]),
        "one_hot" => (First(61), &[Int("axis")]),
        "unpack" => (First(64), &[Int("num"), Int("axis")]),
        "bidirectional_sequence_lstm" => (First(69), &[
            ACTIVATION, CELL_CLIP, PROJECTION_CLIP, Flag("merge_outputs"), FlagOrTrue("time_major"), ASYMMETRIC,
        ]),
        "bidirectional_sequence_rnn" =>
            (First(70), &[Flag("time_major"), ACTIVATION, Flag("merge_outputs"), ASYMMETRIC]),
        "unidirectional_sequence_lstm" => (First(71), &[
            ACTIVATION, CELL_CLIP, PROJECTION_CLIP, Flag("time_major"), ASYMMETRIC, Flag("diagonal_recurrent_tensors"),
        ]),
        "resize_nearest_neighbor" => (First(74), &[Flag("align_corners"), Flag("half_pixel_centers")]),
        "leaky_relu" => (First(75), &[Float("alpha")]),
        "mirror_pad" => (First(77), &[Case("mode", OptionCases("#tfl<mirror_pad_attr ", &["REFLECT", "SYMMETRIC"], ">"))]),
        "split_v" => (First(79), &[Int("num_splits")]),
        "reverse_sequence" => (First(87), &[Int("seq_dim"), Int("batch_dim")]),
        "if" => (First(92), &[Callee("then_branch"), Callee("else_branch")]),
        "while" => (First(93), &[LoopPart, LoopPart]),
        "depth_to_space" => (First(94), &[Int("block_size")]),
        "batch_matmul" => (First(101), &[Flag("adj_x"), Flag("adj_y"), ASYMMETRIC]),
        "cumsum" => (First(102), &[Flag("exclusive"), Flag("reverse")]),
        "call_once" => (First(103), &[CalleeAsText("session_init_function")]),
        "conv_3d" | "conv_3d_transpose" => (First(106), &[
            PADDING, Int("stride_d"), STRIDE_W, STRIDE_H, ACTIVATION, IntOrOne("dilation_d_factor"), DILATION_W,
            DILATION_H,
        ]),
        "hashtable" => (First(107), &[Int("table_id"), ElementType("key_dtype"), ElementType("value_dtype")]),
        "var_handle" => (First(111), &[Text("container"), Text("shared_name")]),
        "multinomial" | "random_standard_normal" | "random_uniform" => (First(114), &[Long("seed"), Long("seed2")]),
        "bucketize" => (First(115), &[Floats("boundaries")]),
        "gelu" => (First(116), &[Flag("approximate")]),

        "stablehlo_concatenate" => (Second(1), &[Long("dimension")]),
        "stablehlo_broadcast_in_dim" => (Second(2), &[Longs("broadcast_dimensions")]),
        "stablehlo_slice" => (Second(3), &[Longs("start_indices"), Longs("limit_indices"), Longs("strides")]),
        "stablehlo_convolution" => (Second(4), &[
            LongsIfSet("window_strides"), PairsIfSet("padding"), LongsIfSet("lhs_dilation"), LongsIfSet("rhs_dilation"),
            FlagsIfSet("window_reversal"),
            Record("dimension_numbers", "#stablehlo.conv<raw ", &[
                Long("input_batch_dimension"), Long("input_feature_dimension"), Longs("input_spatial_dimensions"),
                Long("kernel_input_feature_dimension"), Long("kernel_output_feature_dimension"),
                Longs("kernel_spatial_dimensions"),
                Long("output_batch_dimension"), Long("output_feature_dimension"), Longs("output_spatial_dimensions"),
            ]),
            Long("feature_group_count"), Long("batch_group_count"), Precisions,
        ]),
        "stablehlo_custom_call" => (Second(5), &[
            Text("call_target_name"), FlagIfSet("has_side_effect"), Text("backend_config"), IntIfSet("api_version"),
            Callees("called_computations"), Dictionary("custom_attributes"),
        ]),
        "stablehlo_reduce" => (Second(6), &[Longs("dimensions"), Body]),
        "stablehlo_scatter" => (Second(7), &[
            SORTED,
            Record("scatter_dimension_numbers", "#stablehlo.scatter<", &[
                Longs("update_window_dims"), Longs("inserted_window_dims"), Longs("scatter_dims_to_operand_dims"),
                Long("index_vector_dim"),
            ]),
            FlagIfSet("unique_indices"), Body,
        ]),
        "stablehlo_compare" => (Second(8), &[
            WideCase("comparison_direction",
                OptionCases("#stablehlo<comparison_direction ", &["EQ", "NE", "GE", "GT", "LE", "LT"], ">")),
            WideCase("compare_type",
                OptionCases("#stablehlo<comparison_type ", &["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"], ">")),
        ]),
        "stablehlo_dynamic_slice" => (Second(9), &[Longs("slice_sizes")]),
        "stablehlo_pad" =>
            (Second(10), &[Longs("edge_padding_low"), Longs("edge_padding_high"), Longs("interior_padding")]),
        "stablehlo_iota" => (Second(11), &[Long("iota_dimension")]),
        "stablehlo_dot_general" => (Second(12), &[
            Record("dot_dimension_numbers", "#stablehlo.dot<", &[
                Longs("lhs_batching_dimensions"), Longs("rhs_batching_dimensions"),
                Longs("lhs_contracting_dimensions"), Longs("rhs_contracting_dimensions"),
            ]),
            Precisions,
        ]),
        "stablehlo_reduce_window" => (Second(13), &[
            Longs("window_dimensions"), LongsIfSet("window_strides"), LongsIfSet("base_dilations"),
            LongsIfSet("window_dilations"), PairsIfSet("padding"), Body,
        ]),
        "stablehlo_sort" => (Second(14), &[Long("dimension"), Flag("is_stable"), Body]),
        "stablehlo_while" => (Second(15), &[LoopPart, LoopPart]),
        "stablehlo_gather" => (Second(16), &[
            Record("dimension_numbers", "#stablehlo.gather<", &[
                Longs("offset_dims"), Longs("collapsed_slice_dims"), Longs("start_index_map"), Long("index_vector_dim"),
            ]),
            Longs("slice_sizes"), SORTED,
        ]),
        "stablehlo_transpose" => (Second(17), &[Longs("permutation")]),
        "stablehlo_rng_bit_generator" => (Second(19), &[
            Case("rng_algorithm", OptionCases("#stablehlo<rng_algorithm ", &["DEFAULT", "PHILOX", "THREE_FRY"], ">")),
        ]),
        "reduce_window" => (Second(20), &[WideCase(
            "reduce_function", OptionCases("\"", &["UNSUPPORTED", "ADD", "MUL", "MINIMUM", "MAXIMUM", "ALL", "ANY"], "\""),
        )]),
        "stablehlo_composite" => (Second(21), &[
            Text("name"), Callee("decomposition"), Dictionary("composite_attributes"), Implied, IntIfSet("version"),
        ]),
        "stablehlo_case" => (Second(23), &[Branches]),
        _ => return None,
    })
}

/// How many operands the op has in MLIR, where a file may leave out the last ones.
pub(super) fn least_operands(name: &str) -> usize {
    match name {
        "conv_2d" | "conv_3d" | "depthwise_conv_2d" | "fully_connected" => 3,
        "conv_3d_transpose" | "transpose_conv" => 4,
        "lstm" | "unidirectional_sequence_lstm" => 24,
        _ => 0,
    }
}

/// Whether the second operand is weights, which leave out the least stored value.
pub(super) fn has_narrow_weights(name: &str) -> bool {
    matches!(name, "conv_2d" | "depthwise_conv_2d" | "embedding_lookup" | "fully_connected" | "transpose_conv")
}
