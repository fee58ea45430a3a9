//! Ops that combine many elements: products, solvers, reductions, pools and sorts.

use super::FactRows;
use crate::ops::Structure;
use crate::ops::facts::{Facts, Family, Scaling, Touch};
use crate::ops::indices::Indexing;
use crate::ops::products::Multiplying;

const LAYER: Facts = Facts::of(Family::Layer).multiplying(Multiplying::Unknown);
const FILTERING: Facts = LAYER.multiplying(Multiplying::Filter);
const TRANSPOSED: Facts = LAYER.multiplying(Multiplying::TransposedFilter);
const REDUCTION: Facts = Facts::of(Family::Reduction);
const ALONG_AXES: Facts = REDUCTION.operands(&["input", "axes"]);
const RANKING: Facts = REDUCTION.discontinuous();
const TOSA_FILTERED: &[&str] = &["input", "filter", "bias", "input zp", "filter zp"];
const CLASSES: Indexing = Indexing::Axis { table: 0, indices: 1, axis: 1 };

pub(super) const ROWS: FactRows = &[
    (
        FILTERING.operands(&["input", "filter", "bias"]),
        "conv_2d conv_3d depthwise_conv_2d depthwise_conv_2d_native convolution _fused_conv_2d",
    ),
    (FILTERING.operands(TOSA_FILTERED), "tosa.conv2d tosa.conv3d tosa.depthwise_conv2d"),
    (TRANSPOSED.operands(TOSA_FILTERED), "tosa.transpose_conv2d"),
    (LAYER.operands(&["lhs", "rhs", "lhs zp", "rhs zp"]).multiplying(Multiplying::Matrices), "tosa.matmul"),
    (REDUCTION.operands(&["input", "input zp", "output zp"]), "tosa.avg_pool2d"),
    (
        TRANSPOSED.operands(&["shape", "filter", "input", "bias"]),
        "transpose_conv conv_3d_transpose conv_2d_backprop_input",
    ),
    (FILTERING.operands(&["input", "weights", "bias"]), "fully_connected"),
    (LAYER.operands(&["lhs", "rhs"]).multiplying(Multiplying::Matrices), "matmul batch_matmul dot _fused_matmul"),
    (LAYER.operands(&["lhs", "rhs"]).multiplying(Multiplying::Contraction), "dot_general"),
    (LAYER.multiplying(Multiplying::Einsum), "einsum unary_einsum xla_einsum"),
    (
        LAYER,
        "conv convolution_2d_transpose_bias dynamic_conv xla_conv conv_2d_backprop_filter conv_3d_backprop_filter \
         conv_3d_backprop_input depthwise_conv_2d_native_backprop_filter depthwise_conv_2d_native_backprop_input \
         dilation_2d sparse_matmul sparse_tensor_dense_matmul matmul_t_block_scaled ragged_dot \
         sparse_dot scaled_dot xla_dot contract outerproduct lstm basic_lstm \
         unidirectional_sequence_lstm bidirectional_sequence_lstm rnn unidirectional_sequence_rnn \
         bidirectional_sequence_rnn svdf fft fft2d fft3d ifft ifft2d ifft3d rfft rfft2d rfft3d irfft irfft2d irfft3d \
         cholesky triangular_solve matrix_triangular_solve matrix_solve matrix_inverse matrix_determinant qr svd \
         self_adjoint_eig xla_self_adjoint_eig xla_svd uniform_quantized_convolution \
         uniform_quantized_convolution_hybrid uniform_quantized_dot uniform_quantized_dot_hybrid",
    ),
    (
        LAYER.touch(Touch::WritesOutputs),
        "linalg.matmul linalg.batch_matmul linalg.batch_reduce_matmul linalg.matvec linalg.vecmat linalg.batch_matvec \
         linalg.batch_vecmat linalg.dot linalg.contract linalg.mmt4d linalg.batch_mmt4d linalg.quantized_matmul \
         linalg.quantized_batch_matmul linalg.matmul_transpose_a linalg.matmul_transpose_b \
         linalg.batch_matmul_transpose_a linalg.batch_matmul_transpose_b linalg.conv_1d linalg.conv_2d linalg.conv_3d \
         conv_1d_nwc_wcf conv_1d_ncw_fcw conv_2d_nhwc_hwcf conv_2d_nhwc_fhwc conv_2d_nchw_fchw conv_2d_nhwc_hwcf_q \
         conv_2d_nhwc_fhwc_q conv_2d_nchw_fchw_q conv_2d_ngchw_fgchw conv_2d_ngchw_gfchw conv_2d_ngchw_gfchw_q \
         conv_2d_nhwgc_gfhwc conv_2d_nhwgc_gfhwc_q conv_3d_ndhwc_dhwcf conv_3d_ndhwc_dhwcf_q conv_3d_ncdhw_fcdhw \
         depthwise_conv_1d_nwc_wc depthwise_conv_1d_ncw_cw depthwise_conv_1d_nwc_wcm depthwise_conv_2d_nhwc_hwc \
         depthwise_conv_2d_nchw_chw depthwise_conv_2d_nhwc_hwc_q depthwise_conv_2d_nhwc_hwcm \
         depthwise_conv_2d_nhwc_hwcm_q depthwise_conv_3d_ndhwc_dhwc depthwise_conv_3d_ncdhw_cdhw \
         depthwise_conv_3d_ndhwc_dhwcm winograd_filter_transform winograd_input_transform winograd_output_transform",
    ),
    (REDUCTION.structure(Structure::Reduction), "reduce reduce_window"),
    (REDUCTION.branches(&["select", "scatter"]).discontinuous(), "select_and_scatter"),
    (ALONG_AXES, "sum mean prod max min reduce_max reduce_min reduce_prod cumsum"),
    (ALONG_AXES.scaling(Scaling::Kept), "tfl.reduce_max tfl.reduce_min"),
    (ALONG_AXES.discontinuous(), "arg_max arg_min"),
    (REDUCTION.scaling(Scaling::Kept), "tfl.average_pool_2d tfl.max_pool_2d"),
    (REDUCTION.operands(&["input", "scale", "offset", "mean", "variance"]), "fused_batch_norm batch_norm_inference"),
    (
        REDUCTION,
        "all any reduce_all reduce_any reduce_sum reduce_product cumprod cumulative_logsumexp scan euclidean_norm \
         l2_loss max_pool max_pool_2d max_pool_3d avg_pool avg_pool_2d avg_pool_3d average_pool_2d average_pool_3d \
         l2_pool_2d avg_pool_grad avg_pool_3d_grad l2_normalization local_response_normalization lrn lrn_grad \
         batch_norm_training batch_norm_grad fused_batch_norm_grad _fused_batch_norm_ex \
         batch_norm_with_global_normalization bias_add_grad softmax_cross_entropy_with_logits segment_sum segment_max \
         segment_mean segment_min segment_prod bincount dense_bincount xla_reduce xla_variadic_reduce \
         xla_reduce_window reduction multi_reduction",
    ),
    (
        REDUCTION.indexing(Indexing::Below { indices: 1, count: 2 }),
        "unsorted_segment_sum unsorted_segment_max unsorted_segment_min unsorted_segment_prod",
    ),
    (
        REDUCTION.indexing(Indexing::ROWS),
        "sparse_segment_sum sparse_segment_mean sparse_segment_sqrt_n sparse_segment_sum_with_num_segments \
         sparse_segment_mean_with_num_segments sparse_segment_sqrt_n_with_num_segments",
    ),
    (REDUCTION.indexing(CLASSES), "sparse_softmax_cross_entropy_with_logits"),
    (RANKING.indexing(CLASSES), "in_top_k"),
    (RANKING.branches(&["comparator"]), "sort"),
    (RANKING.scaling(Scaling::Kept), "tfl.topk"),
    (
        RANKING,
        "top_k approx_top_k top_k_unique top_k_with_unique xla_sort xla_variadic_sort xla_key_value_sort unique \
         unique_with_counts list_diff lower_bound upper_bound non_max_suppression combined_non_max_suppression \
         max_pool_with_argmax max_pooling_with_argmax_2d max_pool_grad max_pool_3d_grad max_pool_grad_grad \
         xla_select_and_scatter lsh_projection",
    ),
    (
        REDUCTION.touch(Touch::WritesOutputs),
        "linalg.reduce pooling_nwc_sum pooling_nwc_max pooling_nwc_min pooling_nwc_max_unsigned \
         pooling_nwc_min_unsigned pooling_ncw_sum pooling_ncw_max pooling_nhwc_sum pooling_nhwc_max pooling_nhwc_min \
         pooling_nhwc_max_unsigned pooling_nhwc_min_unsigned pooling_nchw_sum pooling_nchw_max pooling_ndhwc_sum \
         pooling_ndhwc_max pooling_ndhwc_min",
    ),
];
