//! Constants, and ops that move, pick or convert elements or tell of shapes.

use super::{CONSTANT, FactRows};
use crate::ops::Structure;
use crate::ops::facts::{Facts, Family, Purpose, Scaling, Touch};
use crate::ops::indices::Indexing;

const MOVEMENT: Facts = Facts::of(Family::Movement);
const COPYING: Facts = MOVEMENT.scaling(Scaling::Kept);
const RESHAPING: Facts = MOVEMENT.scaling(Scaling::KeptByChannel);
const GATHERING: Facts = COPYING.operands(&["table", "indices", "axis"]);
/// Looks at no element of a buffer.
const VIEW: Facts = MOVEMENT.touch(Touch::Nothing);

pub(super) const ROWS: FactRows = &[
    (
        CONSTANT,
        "const constant host_const pseudo_const pseudo_qconst pseudo_sparse_const pseudo_sparse_qconst external_const \
         external_qconst no_value const_shape const_size const_witness constant_int constant_float constant_bool \
         constant_none constant_str constant_device constant_number",
    ),
    (
        MOVEMENT.purpose(Purpose::Identity),
        "identity identity_n stop_gradient prevent_gradient snapshot deep_copy guarantee_const debug_identity \
         ensure_shape placeholder_input placeholder_with_default optimization_barrier xla_optimization_barrier \
         add_dependency domain sharding_constraint reshard propagation_barrier data_flow_edge func_data_flow_edge \
         xla_sharding xla_cluster_output xla_set_bound set_static_dimension_bounds copy_to_mesh relayout relayout_like \
         d_tensor_layout tpu_copy_with_layout stablehlo.copy",
    ),
    (RESHAPING.operands(&["input", "shape"]), "reshape"),
    (RESHAPING.operands(&["input", "perm"]), "transpose"),
    (RESHAPING.operands(&["input", "axes"]), "expand_dims"),
    (RESHAPING, "squeeze"),
    (COPYING.operands(&["input", "shape"]), "broadcast_to"),
    (COPYING.operands(&["input", "padding", "value"]), "pad mirror_pad"),
    (COPYING.operands(&["input", "value"]), "stablehlo.pad"),
    (COPYING.operands(&["input", "axes"]), "reverse"),
    (
        COPYING.operands(&["input", "begin", "size"]).indexing(Indexing::Starts { table: 0, first: 1 }),
        "tf.slice tfl.slice",
    ),
    (COPYING.operands(&["input", "begin", "end", "strides"]), "strided_slice"),
    (COPYING.operands(&["input", "start", "size"]), "tosa.slice"),
    (MOVEMENT.operands(&["input", "scale", "offset", "border"]), "tosa.resize"),
    (COPYING.operands(&["axis", "input"]), "tf.split tfl.split"),
    (COPYING.operands(&["shape", "value"]), "fill"),
    (COPYING.operands(&["input", "size"]), "resize_bilinear resize_nearest_neighbor"),
    (MOVEMENT.scaling(Scaling::KeptIfSigned), "concatenation"),
    (
        COPYING,
        "broadcast broadcast_in_dim dynamic_broadcast_in_dim dynamic_reshape concatenate dynamic_pad slice split \
         split_v pack unpack tile space_to_depth depth_to_space space_to_batch_nd batch_to_space_nd",
    ),
    (GATHERING.indexing(Indexing::ChosenAxis), "gather torch_index_select"),
    (GATHERING.indexing(Indexing::Axis { table: 0, indices: 1, axis: 1 }), "tosa.gather tosa.scatter"),
    (GATHERING.indexing(Indexing::LeadingAxes), "gather_nd"),
    (GATHERING.indexing(Indexing::Gather), "stablehlo.gather dynamic_gather"),
    (MOVEMENT.indexing(Indexing::Scatter).structure(Structure::Reduction), "stablehlo.scatter"),
    (
        MOVEMENT.operands(&["indices", "table"]).indexing(Indexing::Axis { table: 1, indices: 0, axis: 0 }),
        "embedding_lookup",
    ),
    (COPYING.indexing(Indexing::Starts { table: 0, first: 1 }), "dynamic_slice xla_dynamic_slice"),
    (COPYING.indexing(Indexing::Starts { table: 0, first: 2 }), "dynamic_update_slice xla_dynamic_update_slice"),
    (MOVEMENT.indexing(Indexing::Element { table: 0 }), "tensor.extract"),
    (MOVEMENT.indexing(Indexing::Element { table: 1 }), "tensor.insert"),
    (MOVEMENT.indexing(Indexing::Below { indices: 0, count: 1 }), "one_hot sparse_to_dense"),
    (COPYING.indexing(Indexing::Below { indices: 0, count: 2 }), "scatter_nd"),
    (MOVEMENT.indexing(Indexing::ROWS), "inplace_add inplace_sub inplace_update"),
    (
        MOVEMENT.indexing(Indexing::LeadingAxes),
        "tensor_scatter_add tensor_scatter_sub tensor_scatter_max tensor_scatter_min tensor_scatter_update",
    ),
    (
        MOVEMENT.discontinuous(),
        "cast convert stochastic_convert bitcast bitcast_convert truncf fptosi fptoui scaling_truncf convertf where \
         to_bool cast_to_block_scaled",
    ),
    (
        MOVEMENT,
        "extf extsi extui trunci sitofp uitofp index_cast index_castui casts castu scaling_extf cast_from_block_scaled \
         concat concat_offset real_dynamic_slice scatter extract insert insert_slice \
         parallel_insert_slice from_elements splat generate empty zeros_like ones_like \
         ub.poison constant_like constant_tensor iota dynamic_iota range lin_space tuple \
         get_tuple_element conjugate_transpose reverse_sequence roll dilate densify space_to_batch batch_to_space \
         resize resize_bicubic resize_bilinear_grad resize_nearest_neighbor_grad crop_and_resize extract_image_patches \
         extract_volume_patches diag diag_part matrix_diag matrix_diag_part matrix_set_diag matrix_band_part \
         dynamic_partition dynamic_stitch parallel_dynamic_stitch invert_permutation strided_slice_grad \
         mirror_pad_grad tensor_strided_slice_update xla_gather xla_scatter xla_pad xla_broadcast_helper \
         embedding_lookup_sparse concat_embeddings skip_gram data_format_dim_map data_format_vec_permute placeholder \
         fake_param tpu_dummy_input set_dimension_size build_list get_element get_element_type get_length all_slice \
         parse_example max_unpooling_2d sparse_fill_empty_rows sparse_reshape shape_cast",
    ),
    (
        VIEW,
        "shape shape_n shape_of get_shape size rank dim get_dimension_size num_elements broadcast_args \
         broadcast_gradient_args minimum_broadcast_shapes from_extents from_extent_tensor to_extent_tensor get_extent \
         index_to_size size_to_index value_as_shape split_at meet shape_eq is_broadcastable shape.any shape.broadcast \
         unrealized_conversion_cast tfr.cast stablehlo.bitcast distinct_objects extract_aligned_pointer_as_index \
         to_buffer to_memref getelementptr index.sizeof add_shape sub_shape mul_shape div_ceil_shape div_floor_shape \
         mod_shape max_shape min_shape exp2_shape log2_ceil_shape log2_floor_shape concat_shape slice_shape",
    ),
    (
        MOVEMENT.purpose(Purpose::View),
        "tensor.cast extract_slice collapse_shape expand_shape memref.cast memref.reshape memref.transpose subview view \
         reinterpret_cast memory_space_cast assume_alignment extract_strided_metadata",
    ),
    (MOVEMENT.purpose(Purpose::LoopIndex), "linalg.index"),
    (MOVEMENT.purpose(Purpose::Blank), "tensor.empty alloc_tensor"),
    (MOVEMENT.touch(Touch::WritesOperand(1)), "linalg.pack linalg.unpack tensor.pack tensor.unpack"),
    (MOVEMENT.touch(Touch::WritesOutputs), "linalg.fill linalg.copy linalg.transpose linalg.broadcast fill_rng_2d"),
];
