//! Files of several TFLite models, each of which becomes a named module.

pub(super) mod litertlm;
pub(super) mod task;

use super::{Damage, Printout, tflite};
use crate::source::ByteRange;

struct BundledModel {
    name: String,
    bytes: Result<ByteRange, Damage>,
    weights: Option<ByteRange>,
}

fn print_models(models: Vec<BundledModel>, file: &ByteRange, out: &mut Printout) -> Result<(), Damage> {
    if models.is_empty() {
        return Err(Damage::new(file.start(), "it holds no TFLite model"));
    }
    for BundledModel { name, bytes, weights } in models {
        if let Err(damage) = bytes.and_then(|bytes| tflite::print(Some(&name), &bytes, weights.as_ref(), out)) {
            out.begin_module(Some(&name));
            out.error(damage.within(format_args!("{name:?}")));
            out.push("module {\n}\n");
        }
    }
    Ok(())
}
