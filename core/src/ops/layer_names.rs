//! What the model's author called an op or a tensor.

use crate::ir::{Definition, Location, Op, Value};

/// LiteRT's importer wraps each name in the place that it had in the flatbuffer, which differs from file to file.
fn is_importer_wrapper(name: &str) -> bool {
    name.starts_with("tflite.subgraph=")
}

/// TensorFlow also lists the types of layers, as `Conv2D:`.
fn is_layer_name(name: &str) -> bool {
    !name.ends_with(':') && !is_importer_wrapper(name)
}

impl Location {
    /// The names of the layers that the op came from, in the order written.
    pub(crate) fn layer_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().map(String::as_str).filter(|name| is_layer_name(name))
    }

    /// The name that best identifies the op: its first layer's, or else its type.
    pub fn name(&self) -> Option<&str> {
        self.layer_names().next().or_else(|| self.names.iter().map(String::as_str).find(|name| name.ends_with(':')))
    }
}

impl Op<'_> {
    /// Such as `model/dense/MatMul`. In a TFLite model it is the whole name of the op's first output tensor.
    pub fn layer_name(self) -> Option<String> {
        let own = |op: Op<'_>| op.location_names().find(|name| is_layer_name(name));
        own(self).or_else(|| own(self.wrapped().or_else(|| self.wrapper())?))
    }
}

impl Value<'_> {
    /// The index of the TFLite tensor that an argument or a constant is. An op's location lacks those of its results.
    pub(crate) fn tensor_index(self) -> Option<usize> {
        let place = self.location()?.names.into_iter().find(|name| is_importer_wrapper(name))?;
        place.split_once(".tensor=")?.1.split(':').next()?.parse().ok()
    }

    /// An argument's own name, a TFLite tensor's, or else that of the layer whose result this is.
    pub fn layer_name(self) -> Option<String> {
        let value = self.unwrapped();
        let Definition::Result(op, index) = value.definition() else {
            return Some(value.location()?.layer_names().next()?.to_owned());
        };
        let imported = op.location().filter(|location| location.names.iter().any(|name| is_importer_wrapper(name)));
        let tensors = imported.filter(|location| location.layer_names().count() >= op.results().len());
        tensors.and_then(|location| Some(location.layer_names().nth(index)?.to_owned())).or_else(|| op.layer_name())
    }
}
