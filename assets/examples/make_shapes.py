"""Trains a small classifier of drawn shapes, and writes it as shapes.tflite in int8. Needs TensorFlow.

Its input is a 24 by 24 grey picture from 0 to 1, light on dark. Its classes are disc, square and cross.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tensorflow as tf

SIDE = 24
LAYERS = {"stem": [3, 3, 1, 8], "block/depthwise": [3, 3, 8, 1], "block/pointwise": [1, 1, 8, 8], "top": [3, 3, 8, 16]}


def pictures(count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    radius = rng.uniform(5, 9, (count, 1, 1))
    y, x = (abs(grid - rng.uniform(9, 14, (count, 1, 1))) / radius for grid in np.mgrid[:SIDE, :SIDE])
    square = np.maximum(x, y) < 1
    labels = rng.integers(3, size=count)
    drawn = np.choose(labels[:, None, None], [np.hypot(x, y) < 1, square, square & (np.minimum(x, y) < 0.3)])
    grey = drawn * rng.uniform(0.6, 1, (count, 1, 1)) + rng.normal(0, 0.04, drawn.shape)
    return grey.clip(0, 1)[..., None].astype(np.float32), labels


class Classifier(tf.Module):
    def __init__(self, rng: np.random.Generator) -> None:
        shapes = LAYERS | {"head": [16, 3]}
        self.weights = {
            name: tf.Variable(rng.normal(0, np.prod(shape[:-1]) ** -0.5, shape), dtype=tf.float32)
            for name, shape in shapes.items()
        }
        self.biases = {name: tf.Variable(tf.zeros(8 if "depth" in name else shape[-1])) for name, shape in shapes.items()}

    def layer(self, name: str, x: tf.Tensor, stride: int) -> tf.Tensor:
        convolve = tf.nn.depthwise_conv2d if "depth" in name else tf.nn.conv2d
        with tf.name_scope(name):
            return tf.nn.relu6(tf.nn.bias_add(convolve(x, self.weights[name], [1, stride, stride, 1], "SAME"), self.biases[name]))

    def logits(self, picture: tf.Tensor) -> tf.Tensor:
        x = self.layer("stem", picture, 2)
        x = tf.add(x, self.layer("block/pointwise", self.layer("block/depthwise", x, 1), 1), name="block/residual")
        x = tf.reduce_max(self.layer("top", x, 2), [1, 2], name="pool")
        with tf.name_scope("head"):
            return tf.nn.bias_add(x @ self.weights["head"], self.biases["head"])


def main() -> None:
    rng = np.random.default_rng(0)
    model = Classifier(rng)
    optimizer = tf.keras.optimizers.Adam(0.01)

    @tf.function
    def step(batch: tf.Tensor, labels: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, model.logits(batch)))
        optimizer.apply_gradients(zip(tape.gradient(loss, model.trainable_variables), model.trainable_variables))

    for _ in range(500):
        step(*pictures(32, rng))

    @tf.function(input_signature=[tf.TensorSpec([1, SIDE, SIDE, 1], name="picture")])
    def serve(picture: tf.Tensor) -> dict[str, tf.Tensor]:
        return {"probabilities": tf.nn.softmax(model.logits(picture))}

    def samples() -> Iterator[list[np.ndarray]]:
        yield from ([picture[None]] for picture in pictures(100, rng)[0])

    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(model, folder, serve)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.representative_dataset = samples
        Path(__file__).with_name("shapes.tflite").write_bytes(converter.convert())


if __name__ == "__main__":
    main()
