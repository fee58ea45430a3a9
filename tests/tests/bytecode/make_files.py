"""Writes the folder `files`: small programs as JAX 0.10 serializes them, and the values that it computes.

Run it in its own folder, with jax and tensorflow installed. `NAME.npz` has the inputs of a program.
`builtin.mlirbc` is `mlir-opt-22 --allow-unregistered-dialect --emit-bytecode < builtin.mlir`.
"""

import io
import os
from collections.abc import Callable
from pathlib import Path

os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=4"

import jax
import jax.numpy as jnp
import numpy as np
import tensorflow as tf
from jax import Array, export, lax
from jax._src.interpreters.mlir import make_ir_context
from jax.experimental import jax2tf
from jax.sharding import PartitionSpec as P
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")
jax.config.update("jax_traceback_in_locations_limit", 1)
jax.config.update("jax_enable_x64", True)

FILES = Path("files")
Results = tuple[Array, ...]
generator = np.random.default_rng(0)


def random(*shape: int, dtype: type = np.float32) -> np.ndarray:
    values = generator.normal(size=shape)
    return (values + 1j * generator.normal(size=shape) if dtype is np.complex128 else values).astype(dtype)


def record(name: str, function: Callable[..., Results], *inputs: np.ndarray) -> None:
    np.savez(FILES / f"{name}.npz", *inputs)
    np.savez(FILES / f"{name}.results.npz", *jax.jit(function)(*inputs))


def save_export(name: str, function: Callable[..., Results], *inputs: np.ndarray) -> None:
    record(name, function, *inputs)
    (FILES / f"{name}.export").write_bytes(export.export(jax.jit(function))(*inputs).serialize())


FILTER = random(2, 2, 1, 3)
WEIGHTS = random(12, 6)
MASK = random(12, 6) > 0


def network(image: Array) -> Results:
    with jax.named_scope("features"):
        features = lax.conv_general_dilated(image, FILTER, (2, 2), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))
    scores = features.reshape(12) @ jnp.where(MASK, WEIGHTS, 0)
    picked = scores.at[np.array([1, 4])].add(1.5)[np.array([4, 0])]
    return lax.while_loop(lambda x: x.sum() < 9, lambda x: jnp.abs(x) * 2, picked), jnp.sort(scores)


def save_network() -> None:
    image = random(1, 3, 3, 1)
    record("network", network, image)
    lowered = jax.jit(network).lower(image).as_text(debug_info=True)
    with make_ir_context():
        for version in range(7):
            written = io.BytesIO()
            ir.Module.parse(lowered).operation.write_bytecode(written, version)
            (FILES / f"network.{version}.mlirbc").write_bytes(written.getvalue())
        for target in "0.9.0", "1.0.0", "1.17.0":
            artifact = stablehlo.serialize_portable_artifact(ir.Module.parse(lowered), target)
            (FILES / f"network.{target}.mlirbc").write_bytes(artifact)


def adjoint(a: Array) -> Array:
    return jnp.conj(jnp.swapaxes(a, -1, -2))


def decompositions(a: Array) -> Results:
    """Vectors are compared through their products, as their signs are free."""
    u, s, vh = jnp.linalg.svd(a)
    vectors, values = lax.linalg.eigh(a[:, :2, :2], lower=False, symmetrize_input=False)
    rebuilt = (u[..., : s.shape[-1]] * s[:, None]) @ vh[:, : s.shape[-1]]
    solved = lax.linalg.tridiagonal_solve(a[:, 0].at[:, 0].set(0), a[:, 1] + 1, a[:, 2].at[:, -1].set(0), adjoint(a))
    return (
        *jnp.linalg.qr(a + jnp.eye(*a.shape[1:]), mode="complete"),
        *(s, rebuilt, adjoint(u) @ u, vh @ adjoint(vh)),
        *(values, (vectors * values[:, None]) @ adjoint(vectors), solved),
    )


def sharded(x: Array, y: Array) -> Results:
    mesh = jax.make_mesh((2, 2), ("a", "b"), axis_types=(jax.sharding.AxisType.Auto,) * 2)

    def inner(x: Array) -> Array:
        return x * (lax.axis_index("b") + 1)

    def outer(x: Array) -> Array:
        return jax.shard_map(inner, in_specs=P(None, "b"), out_specs=P(None, "b"), axis_names={"b"})(x) + x.sum()

    def product(x: Array, y: Array) -> Array:
        return lax.psum(x @ y, "b")

    return (
        jax.shard_map(product, mesh=mesh, in_specs=(P("a", "b"), P("b")), out_specs=P("a"))(x, y),
        jax.shard_map(jnp.cumsum, mesh=mesh, in_specs=P(("b", "a")), out_specs=P(("b", "a")))(x),
        jax.shard_map(outer, mesh=mesh, in_specs=P("a"), out_specs=P("a"), axis_names={"a"})(x),
    )


def by_platform(angles: Array) -> Results:
    return (lax.platform_dependent(angles, cpu=jnp.sin, default=jnp.cos),)


def save_platforms() -> None:
    angles = random(3)
    exported = export.export(jax.jit(by_platform), platforms=["cuda", "cpu"])(angles)
    (FILES / "platforms.export").write_bytes(exported.serialize(vjp_order=1))


def save_tensorflow() -> None:
    """Two calls: one for two platforms and any batch, and one that calls TensorFlow back."""
    rows = random(2, 12)

    def first(x: Array) -> Array:
        return by_platform(x @ WEIGHTS)[0]

    def second(x: Array) -> Array:
        return jax2tf.call_tf(tf.math.square, call_tf_graph=True, ordered=True)(x) + 1

    record("tensorflow", lambda x: (first(x) ** 2 + 1,), rows)
    converted = jax2tf.convert(
        first, polymorphic_shapes=["b, 12"], native_serialization_platforms=["cuda", "cpu"], with_gradient=False
    )
    calls_back = jax2tf.convert(second, with_gradient=False)
    both = tf.function(lambda x: calls_back(tf.ensure_shape(converted(x), [2, 6])), autograph=False)
    concrete = both.get_concrete_function(tf.TensorSpec([None, 12]))
    (FILES / "tensorflow.mlir").write_text(tf.mlir.experimental.convert_function(concrete))


def save_tflite() -> None:
    """The converter cannot translate a call of LAPACK, so it keeps the whole module as a custom op."""

    def factor(x: Array) -> Results:
        return (jnp.linalg.qr(x @ WEIGHTS)[1],)

    record("factor", factor, random(2, 12))
    converted = tf.function(jax2tf.convert(factor, with_gradient=False), autograph=False)
    concrete = converted.get_concrete_function(tf.TensorSpec([2, 12]))
    converter = tf.lite.TFLiteConverter.from_concrete_functions([concrete])
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS, tf.lite.OpsSet.SELECT_TF_OPS]
    converter.allow_custom_ops = True
    (FILES / "factor.tflite").write_bytes(converter.convert())


save_network()
save_export("real", decompositions, np.stack([random(5, 3, dtype=np.float64), np.outer([1, 2, 3, 4, 5], [1, 0, 2])]))
save_export("complex", decompositions, random(2, 3, 4, dtype=np.complex128))
save_export("sharded", sharded, random(4, 6), random(6, 2))
save_platforms()
save_tensorflow()
save_tflite()
