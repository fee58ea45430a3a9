"""Writes shapes_device.npz: every tensor of shapes.tflite, as a device with one faulty kernel computes it. Needs LiteRT.

The device is LiteRT on a copy of the model in which channel 4 of block/pointwise has the weights of channel 3.
"""

from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType

HERE = Path(__file__).parent


def interpreter(model: bytes) -> Interpreter:
    made = Interpreter(
        model_content=model,
        experimental_preserve_all_tensors=True,
        experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    )
    made.allocate_tensors()
    return made


def main() -> None:
    model = (HERE / "shapes.tflite").read_bytes()
    sound = interpreter(model)
    tensors = sound.get_tensor_details()
    weights = next(sound.get_tensor(it["index"]) for it in tensors if list(it["shape"]) == [8, 1, 1, 8])
    device = interpreter(model.replace(weights.tobytes(), weights[[0, 1, 2, 3, 3, 5, 6, 7]].tobytes()))

    y, x = np.mgrid[:24, :24]
    disc = 0.9 * (np.hypot(x - 11, y - 12) < 7)
    picture = device.get_input_details()[0]["index"]
    device.set_tensor(picture, disc[None, ..., None].astype(np.float32))
    device.invoke()
    indices = [picture] + [index for op in device._get_ops_details() for index in op["outputs"]]
    np.savez_compressed(HERE / "shapes_device.npz", **{tensors[it]["name"]: device.get_tensor(it) for it in indices})


if __name__ == "__main__":
    main()
