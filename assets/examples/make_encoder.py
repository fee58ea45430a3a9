"""Trains a one-layer transformer that finds the largest of up to eight digits. Needs TensorFlow.

It writes encoder_float.tflite, encoder_int8.tflite and encoder_samples.npz. Zeros are padding, which attention masks
by adding -10000, as BERT does. That is what ruins it in int8.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tensorflow as tf

TOKENS, WIDTH = 8, 12
LAYERS = {"query": (WIDTH, WIDTH), "key": (WIDTH, WIDTH), "value": (WIDTH, WIDTH)}
LAYERS |= {"up": (WIDTH, 16), "down": (16, WIDTH), "head": (WIDTH, TOKENS)}


def sequences(count: int, rng: np.random.Generator) -> np.ndarray:
    digits = np.array([rng.permutation(9)[:TOKENS] + 1 for _ in range(count)])
    return (digits * (np.arange(TOKENS) < rng.integers(4, TOKENS + 1, (count, 1)))).astype(np.int32)


class Encoder(tf.Module):
    def __init__(self, rng: np.random.Generator) -> None:
        shapes = LAYERS | {"digits": (10, WIDTH), "places": (TOKENS, WIDTH)}
        self.weights = {
            name: tf.Variable(rng.normal(0, shape[0] ** -0.5, shape), dtype=tf.float32, name=name) for name, shape in shapes.items()
        }

    def dense(self, x: tf.Tensor, name: str) -> tf.Tensor:
        return tf.matmul(x, self.weights[name], name=name)

    def logits(self, digits: tf.Tensor) -> tf.Tensor:
        with tf.name_scope("embed"):
            x = tf.add(tf.gather(self.weights["digits"], digits, name="digits"), self.weights["places"], name="places")
        with tf.name_scope("attention"):
            mask = tf.multiply(tf.cast(tf.equal(digits[:, None], 0), tf.float32), -10000.0, name="mask")
            scores = tf.matmul(self.dense(x, "query"), self.dense(x, "key"), transpose_b=True, name="scores")
            shares = tf.nn.softmax(tf.add(scores, mask, name="mask_add"), name="softmax")
            x = tf.matmul(shares, self.dense(x, "value"), name="mix")
        with tf.name_scope("feed_forward"):
            x = tf.add(x, self.dense(tf.nn.relu(self.dense(x, "up")), "down"), name="residual")
        return self.dense(tf.reduce_mean(x, 1, name="pool"), "head")


def trained(rng: np.random.Generator) -> Encoder:
    model = Encoder(rng)
    optimizer = tf.keras.optimizers.Adam(0.01)

    @tf.function
    def step(digits: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(tf.argmax(digits, 1), model.logits(digits)))
        optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))

    for _ in range(150):
        step(sequences(64, rng))
    return model


def converter(model: Encoder, calibration: np.ndarray | None = None) -> tf.lite.TFLiteConverter:
    serve = tf.function(model.logits, input_signature=[tf.TensorSpec([1, TOKENS], tf.int32, "digits")])
    made = tf.lite.TFLiteConverter.from_concrete_functions([serve.get_concrete_function()])

    def samples() -> Iterator[list[np.ndarray]]:
        yield from ([row[None]] for row in calibration)

    if calibration is not None:
        made.optimizations = [tf.lite.Optimize.DEFAULT]
        made.representative_dataset = samples
    return made


def main() -> None:
    rng = np.random.default_rng(0)
    model = trained(rng)
    folder = Path(__file__).parent
    (folder / "encoder_float.tflite").write_bytes(converter(model).convert())
    (folder / "encoder_int8.tflite").write_bytes(converter(model, sequences(200, rng)).convert())
    np.savez(folder / "encoder_samples.npz", digits=sequences(32, rng))


if __name__ == "__main__":
    main()
