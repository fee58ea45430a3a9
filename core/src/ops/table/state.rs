//! Ops on variables, buffers and lists, random numbers, and what talks to other devices or the world.

use super::FactRows;
use crate::ops::facts::{Facts, Family, Purpose, Touch};
use crate::ops::indices::Indexing;
use crate::ops::{Effect, Structure};

const STATE: Facts = Facts::of(Family::State);
const READING: Facts = STATE.effect(Effect::Reads).touch(Touch::Reads);
const WRITING: Facts = STATE.effect(Effect::Writes).touch(Touch::Writes);
const COMMUNICATION: Facts = Facts::of(Family::Communication);

pub(super) const ROWS: FactRows = &[
    (STATE.purpose(Purpose::Global), "global global_tensor asset tosa.variable"),
    (
        STATE.purpose(Purpose::Handle),
        "var_handle var_handle_op variable mlir_local_var_op hashtable anonymous_hash_table mutable_hash_table \
         mutable_hash_table_of_tensors mutable_dense_hash_table tensor_array stack iterator anonymous_iterator alloc \
         alloca get_global global_address",
    ),
    (
        READING,
        "read_variable read_variable_op variable_shape var_is_initialized_op lookup_table_find lookup_table_size \
         lookup_table_export hashtable_find hashtable_size hashtable_lookup tensor_array_read tensor_array_gather \
         tensor_array_concat tensor_array_size load vector_load transfer_read maskedload prefetch to_tensor clone \
         global_load global_load_const variable_read",
    ),
    (READING.indexing(Indexing::Element { table: 0 }), "memref.load"),
    (READING.indexing(Indexing::ChosenAxis), "resource_gather"),
    (READING.indexing(Indexing::LeadingAxes), "resource_gather_nd"),
    (
        WRITING,
        "assign assign_variable assign_variable_op assign_add_variable_op assign_sub_variable_op destroy_resource_op \
         resource_strided_slice_assign resource_apply_adadelta resource_apply_adagrad resource_apply_adam \
         resource_apply_ada_max resource_apply_centered_rms_prop resource_apply_ftrl resource_apply_gradient_descent \
         resource_apply_keras_momentum resource_apply_momentum resource_apply_proximal_adagrad resource_apply_rms_prop \
         initialize_table initialize_table_from_text_file lookup_table_import lookup_table_insert lookup_table_remove \
         hashtable_import tensor_array_write tensor_array_scatter tensor_array_split tensor_array_grad \
         tensor_array_close stack_push stack_pop stack_close make_iterator rng_read_and_skip tf_promise store \
         vector_store transfer_write maskedstore atomic_rmw generic_atomic_rmw realloc dma_start dma_wait \
         global_store variable_write",
    ),
    (WRITING.touch(Touch::WritesOperand(1)).indexing(Indexing::Element { table: 1 }), "memref.store"),
    (WRITING.touch(Touch::WritesOperand(1)), "memref.copy affine.store"),
    (WRITING.touch(Touch::Frees), "dealloc"),
    (STATE.touch(Touch::WritesOperand(1)), "materialize_in_destination"),
    (
        WRITING.indexing(Indexing::ROWS),
        "resource_scatter_add resource_scatter_sub resource_scatter_mul resource_scatter_div resource_scatter_max \
         resource_scatter_min resource_scatter_update",
    ),
    (
        WRITING.indexing(Indexing::LeadingAxes),
        "resource_scatter_nd_add resource_scatter_nd_sub resource_scatter_nd_max resource_scatter_nd_min \
         resource_scatter_nd_update",
    ),
    // TFLite knows a table by a number, so this handle has no name and yet need not be new.
    (STATE, "tfl.hashtable"),
    (STATE.touch(Touch::Nothing), "disable_copy_on_read"),
    (STATE.effect(Effect::Reads), "tf_await"),
    (
        STATE,
        "empty_tensor_list tensor_list_reserve tensor_list_from_tensor tensor_list_get_item tensor_list_set_item \
         tensor_list_stack tensor_list_concat tensor_list_split tensor_list_gather tensor_list_scatter \
         tensor_list_scatter_into_existing_list tensor_list_push_back tensor_list_pop_back tensor_list_resize \
         tensor_list_length tensor_list_element_shape optional_from_value optional_get_value optional_has_value \
         optional_none dealloc_tensor",
    ),
    (
        STATE.effect(Effect::Random),
        "rng random_uniform random_uniform_int random_standard_normal truncated_normal parameterized_truncated_normal \
         multinomial random_shuffle random_gamma random_poisson xla_rng_get_and_update_state",
    ),
    // These are functions of their operands.
    (
        STATE,
        "rng_bit_generator xla_rng_bit_generator stateless_random_uniform stateless_random_uniform_int \
         stateless_random_uniform_full_int stateless_random_normal stateless_truncated_normal stateless_random_get_alg \
         stateless_random_get_key_counter stateless_random_get_key_counter_alg",
    ),
    (STATE.discontinuous(), "stateless_multinomial"),
    (STATE.effect(Effect::Receives).touch(Touch::Writes), "iterator_get_next iterator_get_next_as_optional restore"),
    (COMMUNICATION.structure(Structure::Reduction), "all_reduce reduce_scatter"),
    (COMMUNICATION.operands(&["input", "group size", "group key", "instance key"]), "collective_reduce"),
    (
        COMMUNICATION,
        "all_gather all_to_all ragged_all_to_all collective_permute collective_broadcast collective_gather \
         collective_all_to_all collective_reduce_scatter collective_assign_group cross_replica_sum xla_all_reduce \
         xla_reduce_scatter d_tensor_all_gather d_tensor_all_reduce d_tensor_all_scatter d_tensor_all_to_all \
         replicated_to_unreduced sharded_to_unreduced replica_id partition_id xla_replica_id tpu_replicate_metadata \
         tpu_execute tpu_execute_and_update_variables _tpu_compile_mlir tpu_compile_succeeded_assert",
    ),
    (
        COMMUNICATION.touch(Touch::Nothing),
        "tpu_replicated_input tpu_replicated_output tpu_partitioned_input tpu_partitioned_output",
    ),
    (
        COMMUNICATION.effect(Effect::Sends).touch(Touch::Reads),
        "send outfeed outfeed_enqueue outfeed_enqueue_tuple infeed_enqueue infeed_enqueue_tuple _host_send \
         xla_send_to_host xla_send_from_host xla_host_compute xla_host_compute_mlir d_tensor_send \
         send_tpu_embedding_gradients print printf probe trace dump_tensor calibration_statistics_saver save \
         write_summary write_scalar_summary",
    ),
    (
        COMMUNICATION.effect(Effect::Receives),
        "recv receive infeed infeed_dequeue infeed_dequeue_tuple outfeed_dequeue outfeed_dequeue_tuple _host_recv \
         d_tensor_recv recv_tpu_embedding_activations xla_recv_at_host xla_recv_from_host",
    ),
];
