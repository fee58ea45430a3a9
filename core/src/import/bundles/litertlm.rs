//! `.litertlm`: a header that lists sections, some of which are models and some their weights.

use super::{BundledModel, print_models};
use crate::import::flatbuffer::{Flatbuffer, Table};
use crate::import::{Damage, Printout, little_endian};
use crate::source::ByteRange;

const MAGIC: &[u8] = b"LITERTLM";

pub(in crate::import) fn recognizes(head: &[u8], _: &ByteRange) -> bool {
    head.starts_with(MAGIC)
}

/// After the magic come three numbers of the version, padding, the offset of the header's end, and the header.
pub(in crate::import) fn print(file: &ByteRange, out: &mut Printout) -> Result<(), Damage> {
    const HEADER_START: u64 = 32;
    const MODEL: u8 = 3;
    const WEIGHTS: u8 = 7;
    let prefix = file.slice(0, HEADER_START).ok_or_else(|| Damage::new(file.len(), "the file is cut off"))?;
    let prefix = Damage::read(&prefix)?;
    let version = little_endian(&prefix[8..12]);
    if version != 1 {
        return Err(Damage::new(8, format_args!("its format has version {version}, and only 1 is known")));
    }
    let end = little_endian(&prefix[24..]);
    let header = end.checked_sub(HEADER_START).and_then(|length| file.slice(HEADER_START, length));
    let header =
        header.ok_or_else(|| Damage::new(24, "its header runs past the end: the file is cut off or damaged"))?;
    let header = Flatbuffer::new(header);
    let root = header.root()?;
    let mut models = Vec::new();
    let mut weights = rustc_hash::FxHashMap::default();
    let mut unclaimed = file.len();
    for (index, section) in root.table(1)?.unwrap_or(root.emptied()).tables(0)?.into_iter().enumerate() {
        let start: u64 = section.get(1)?;
        let end: u64 = section.get(2)?;
        // What is left of a section that was cut off may still be read.
        let bytes = end.min(file.len()).checked_sub(start).filter(|&length| length <= unclaimed);
        let bytes = bytes.and_then(|length| file.slice(start, length));
        unclaimed -= bytes.as_ref().map_or(0, ByteRange::len);
        let cut_off = || section.damage(format_args!("its section, from byte {start} to {end}, is cut off or damaged"));
        match section.get(3)? {
            MODEL => {
                let name = model_type(section)?.unwrap_or_else(|| format!("section {index}"));
                models.push(BundledModel { name, bytes: bytes.ok_or_else(cut_off), weights: None });
            }
            WEIGHTS => _ = weights.insert(model_type(section)?, bytes.unwrap_or_else(|| Vec::new().into())),
            _ => {}
        }
    }
    for model in &mut models {
        model.weights = weights.get(&Some(model.name.clone())).cloned();
    }
    print_models(models, file, out)
}

/// Such as `tf_lite_prefill_decode`. It also pairs a model with its weights.
fn model_type(section: Table) -> Result<Option<String>, Damage> {
    const TEXT: u8 = 9;
    for item in section.tables(0)? {
        if item.string(0)?.as_deref() == Some("model_type") && item.get::<u8>(1)? == TEXT {
            return item.table(2)?.map_or(Ok(None), |value| value.string(0));
        }
    }
    Ok(None)
}
