//! The ops by which a person recognises a layer, whatever their dialect.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::table::key;
use crate::ir::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Motif {
    Convolution,
    Depthwise,
    Product,
    Softmax,
    Exponential,
    /// The root by which a normalisation divides, or a whole normalisation.
    Norm,
    Sum,
    Lookup,
    Broadcast,
    /// Gives the contents of a variable, whole.
    VariableRead,
}

const ROWS: [(Motif, &str); 10] = [
    (
        Motif::Convolution,
        "conv conv_1d conv_2d conv_3d convolution dynamic_conv xla_conv _fused_conv_2d transpose_conv transpose_conv2d \
         conv_3d_transpose conv_1d_nwc_wcf conv_2d_nhwc_hwcf conv_2d_nhwc_fhwc conv_2d_nchw_fchw conv_2d_nhwc_hwcf_q \
         conv_2d_nhwc_fhwc_q conv_general_dilated",
    ),
    (
        Motif::Depthwise,
        "depthwise depthwise_conv_2d depthwise_conv_2d_native depthwise_conv_2d_nhwc_hwc depthwise_conv_2d_nhwc_hwcm \
         depthwise_conv_2d_nchw_chw depthwise_conv_2d_nhwc_hwc_q depthwise_conv_2d_nhwc_hwcm_q",
    ),
    (
        Motif::Product,
        "fully_connected matmul batch_matmul _fused_matmul quantized_matmul dot dot_general xla_dot einsum xla_einsum",
    ),
    (Motif::Softmax, "softmax"),
    (Motif::Exponential, "exp exponential"),
    (Motif::Norm, "rsqrt sqrt fused_batch_norm batch_norm_inference batch_norm_training l2_normalization"),
    (Motif::Sum, "add add_any addf broadcast_add"),
    (Motif::Lookup, "gather gather_nd dynamic_gather resource_gather embedding_lookup"),
    (Motif::Broadcast, "broadcast broadcast_in_dim broadcast_to dynamic_broadcast_in_dim"),
    (Motif::VariableRead, "read_variable read_variable_op"),
];

fn row_of(name: &str) -> Option<u8> {
    static BY_STEM: LazyLock<FxHashMap<String, u8>> = LazyLock::new(|| {
        let rows = ROWS.iter().zip(0..);
        rows.flat_map(|((_, names), row)| names.split_whitespace().map(move |name| (key(name).1, row))).collect()
    });
    BY_STEM.get(&key(name).1).copied()
}

impl Motif {
    pub(super) fn of_name(name: &str) -> Option<Self> {
        Some(ROWS[usize::from(row_of(name)?)].0)
    }
}

impl Op<'_> {
    pub(crate) fn motif(self) -> Option<Motif> {
        let module = self.module;
        let rows = module.motif_rows.get_or_init(|| module.names.iter().map(|name| row_of(name)).collect());
        Some(ROWS[usize::from(rows[self.name_index()]?)].0)
    }
}
