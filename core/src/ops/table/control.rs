//! Ops that hold, run, order or check other ops.

use super::{FactRows, TERMINATOR};
use crate::ops::facts::{Facts, Family, Purpose, Touch};
use crate::ops::products::Multiplying;
use crate::ops::{Calling, Effect, Structure};

const CONTROL: Facts = Facts::of(Family::Control);
/// Hands its operands on as they are.
const PASSING: Facts = CONTROL.touch(Touch::Nothing);
const LOOP: Facts = CONTROL.structure(Structure::Loop);
const BRANCH: Facts = CONTROL.structure(Structure::Branch).calling(Calling::Once { before: 1, after: 0 });

pub(super) const ROWS: FactRows = &[
    (CONTROL.structure(Structure::Module), "module"),
    (CONTROL.structure(Structure::Function), "func"),
    (CONTROL.structure(Structure::Graph), "tf_executor.graph tf.graph"),
    (CONTROL.structure(Structure::Island), "tf_executor.island"),
    (CONTROL.structure(Structure::ControlNode), "tfl.control_node"),
    (CONTROL.structure(Structure::Cluster), "tf_device.cluster"),
    (CONTROL.structure(Structure::Launch), "tf_device.launch"),
    (CONTROL.structure(Structure::Replicate), "tf_device.replicate"),
    (CONTROL.structure(Structure::Parallel), "tf_device.parallel_execute"),
    (
        LOOP.calling(Calling::Loop).branches(&["cond", "body"]),
        "while stateless_while stateful_while xla_while while_region stateless_while_region stateful_while_region \
         while_loop",
    ),
    (LOOP.branches(&["before", "after"]), "scf.while"),
    (LOOP.bounds(3), "scf.for"),
    (LOOP, "for for_region forall scf.parallel affine.parallel"),
    (
        BRANCH.branches(&["then", "else"]),
        "if stateless_if stateful_if xla_if if_region stateless_if_region stateful_if_region cond_if",
    ),
    (BRANCH, "case stateless_case stateful_case case_region stateless_case_region stateful_case_region"),
    (CONTROL.structure(Structure::Branch).branches(&["default"]), "index_switch"),
    (
        CONTROL.calling(Calling::Once { before: 0, after: 0 }),
        "call partitioned_call stateful_partitioned_call legacy_call cluster_func launch_func composite \
         xla_call_module xla_launch batch_function remote_run call_once",
    ),
    (CONTROL.calling(Calling::Once { before: 1, after: 0 }), "remote_call"),
    (CONTROL.calling(Calling::Once { before: 0, after: 1 }), "tpu_partitioned_call"),
    (CONTROL.branches(&["init", "next", "finalize"]), "generator_dataset_region"),
    (
        CONTROL.multiplying(Multiplying::Unknown),
        "call_indirect custom_call custom custom_tf tf_map_fn map_fn tf_async_while async_while async_start \
         async_update async_done run_parallel gpu.launch_func delegate",
    ),
    (
        PASSING,
        "execute_region alloca_scope fusion named_computation manual_computation poly_call assuming in_parallel \
         enter exit loop_cond switch_n next_iteration create_token after_all sharding_group mesh \
         tpu_compilation_result tpu_ordinal_selector",
    ),
    (PASSING.commuting(), "no_op control_trigger assuming_all"),
    (PASSING.commuting().results(&["false", "true"]), "switch"),
    (PASSING.commuting().results(&[""]), "merge"),
    (CONTROL.purpose(Purpose::LoopSource).results(&[""]), "next_iteration_source"),
    (CONTROL.purpose(Purpose::LoopSink), "next_iteration_sink"),
    (
        TERMINATOR,
        "return yield fetch condition br cf.switch scf.reduce ml_program.output unreachable forall_in_parallel",
    ),
    (TERMINATOR.branches(&["true", "false"]), "cond_br"),
    (CONTROL.purpose(Purpose::Initializer), "session_initializer"),
    (CONTROL.purpose(Purpose::Initializer).structure(Structure::Function), "util.initializer"),
    (
        CONTROL.effect(Effect::Checks).touch(Touch::Reads),
        "assert check_numerics expect_eq expect_eq_const expect_almost_eq expect_almost_eq_const expect_close \
         expect_serialized_eq cstr_broadcastable cstr_eq cstr_require",
    ),
];
