//! The fonts, icon and examples that the binary embeds. Knows nothing of how they are used.

/// Subsets without kerning or ligatures, so every painter measures a text alike. Licences are in `fonts/`.
pub mod fonts {
    pub const REGULAR: &[u8] = include_bytes!("../fonts/Inter-Regular.otf");
    pub const STRONG: &[u8] = include_bytes!("../fonts/Inter-SemiBold.otf");
    pub const MONO: &[u8] = include_bytes!("../fonts/JetBrainsMono-Regular.ttf");
    /// Arrows, shapes and signs: the fallback of the other three.
    pub const SYMBOLS: &[u8] = include_bytes!("../fonts/Symbols.ttf");
}

/// 256 pixels square.
pub const ICON_PNG: &[u8] = include_bytes!("../icon.png");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    /// What `--example` takes.
    pub name: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    pub file_name: &'static str,
    pub bytes: &'static [u8],
}

impl Example {
    /// Empty for one that is not text.
    pub fn text(&self) -> &'static str {
        str::from_utf8(self.bytes).unwrap_or_default()
    }

    /// The name and the bytes of the device's tensors that come with it.
    pub fn capture(&self) -> Option<(&'static str, &'static [u8])> {
        (self.name == "faulty-device").then_some(("shapes_device.npz", include_bytes!("../examples/shapes_device.npz")))
    }

    /// The model that it was quantized from.
    pub fn float_twin(&self) -> Option<&'static Self> {
        let name = format!("{}-float", self.name.strip_suffix("-int8")?);
        EXAMPLES.iter().chain(FLOAT_TWINS).find(|example| example.name == name)
    }

    /// The name and the bytes of an `.npz` of real inputs.
    pub fn samples(&self) -> Option<(&'static str, &'static [u8])> {
        let bytes = include_bytes!("../examples/encoder_samples.npz");
        self.name.starts_with("encoder-").then_some(("encoder_samples.npz", bytes))
    }
}

macro_rules! examples {
    ($($name:literal $file:literal $title:literal $summary:literal,)*) => {
        &[$(Example {
            name: $name,
            title: $title,
            summary: $summary,
            file_name: $file,
            bytes: include_bytes!(concat!("../examples/", $file)),
        }),*]
    };
}

pub const EXAMPLES: &[Example] = examples! {
    "broken-pass" "broken_pass.log" "Broken pass" "A converter's pass log: press Bisect to find the faulty pass",
    "encoder-int8" "encoder_int8.tflite" "Ruined int8 model" "A tiny transformer: press Check accuracy for why, and the cure",
    "convnet-int8" "convnet_int8.mlir" "Int8 convnet" "A quantized TFLite classifier, with per-axis weights",
    "faulty-device" "shapes.tflite" "Faulty device" "A model and a device's tensors: which of its kernels is wrong?",
    "convnet-float" "convnet_float.mlir" "Float convnet" "The same classifier before quantization",
    "executor-loop" "executor_loop.mlir" "Executor loop" "A TensorFlow graph that loops through Switch and Merge",
    "tpu-cluster" "tpu_cluster.mlir" "TPU cluster" "A training step replicated on two TPU cores",
    "attention" "attention.mlir" "Attention" "A StableHLO while loop that calls a softmax",
    "shapes" "shapes.tflite" "Shapes (.tflite)" "A trained int8 model: is a picture a disc, a square or a cross?",
};

/// Only there to be compared with.
const FLOAT_TWINS: &[Example] = examples! {
    "encoder-float" "encoder_float.tflite" "Float transformer" "The ruined model before quantization",
};

pub fn example(name: &str) -> Option<&'static Example> {
    EXAMPLES.iter().find(|example| example.name == name)
}
