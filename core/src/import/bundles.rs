//! Files of several TFLite models, each of which becomes a named module: MediaPipe's `.task`, and `.litertlm`.

use std::io::{BufReader, Read};

use zip::{CompressionMethod, ZipArchive};

use super::flatbuffer::{Flatbuffer, Table};
use super::{Damage, Printout, tflite};
use crate::source::{ByteRange, MOST_BYTES};

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const LITERTLM_MAGIC: &[u8] = b"LITERTLM";
/// A task may hold other tasks.
const MOST_NESTED: usize = 4;
const HEAD_BYTES: usize = 16;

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

/// MediaPipe puts zeros first, to align the models.
fn from_zip_magic(head: &[u8]) -> Option<&[u8]> {
    let padding = head.iter().take(HEAD_BYTES - ZIP_MAGIC.len()).take_while(|&&byte| byte == 0).count();
    Some(&head[padding..]).filter(|rest| rest.starts_with(ZIP_MAGIC))
}

pub(super) fn is_task(head: &[u8], file: &ByteRange) -> bool {
    from_zip_magic(head).is_some() && !TaskReader::models(file, false).is_empty()
}

pub(super) fn print_task(file: &ByteRange, out: &mut Printout) -> Result<(), Damage> {
    print_models(TaskReader::models(file, true), file, out)
}

struct TaskReader {
    models: Vec<BundledModel>,
    /// False where it only matters whether there is a model.
    wants_contents: bool,
    /// How many more bytes may be unpacked.
    room: u64,
}

impl TaskReader {
    fn models(file: &ByteRange, wants_contents: bool) -> Vec<BundledModel> {
        let mut reader = Self { models: Vec::new(), wants_contents, room: MOST_BYTES as u64 };
        reader.archive(file, "", 0);
        reader.models
    }

    fn add(&mut self, name: String, bytes: Result<ByteRange, Damage>) {
        self.models.push(BundledModel { name, bytes, weights: None });
    }

    fn archive(&mut self, file: &ByteRange, folder: &str, depth: usize) {
        let mut archive = match ZipArchive::new(BufReader::new(file.stream())) {
            Ok(archive) => archive,
            Err(cause) => return self.salvage(file, folder, cause),
        };
        // Members could overlap, and so be read any number of times.
        let mut unclaimed = file.len();
        for index in 0..archive.len() {
            let name = format!("{folder}{}", member_name(&archive, index));
            match self.member(&mut archive, index, file, &mut unclaimed) {
                Ok(Some((MemberKind::Model, bytes))) => self.add(name, Ok(bytes)),
                Ok(Some((MemberKind::Task, bytes))) if depth < MOST_NESTED => {
                    self.archive(&bytes, &(name + "/"), depth + 1)
                }
                Ok(_) => {}
                // Its contents cannot tell whether it was a model.
                Err(damage) if name.ends_with(".tflite") || !self.models.is_empty() => self.add(name, Err(damage)),
                Err(_) => {}
            }
        }
    }

    fn member(
        &mut self,
        archive: &mut ZipArchive<impl Read + std::io::Seek>,
        index: usize,
        file: &ByteRange,
        unclaimed: &mut u64,
    ) -> Result<Option<(MemberKind, ByteRange)>, Damage> {
        let mut member = archive.by_index(index).map_err(|cause| Damage::new(file.start(), cause))?;
        let start = member.data_start().unwrap_or(0);
        let damage = |cause: &dyn std::fmt::Display| Damage::new(file.start().saturating_add(start), cause);
        *unclaimed = unclaimed.checked_sub(member.compressed_size()).ok_or_else(|| damage(&"members overlap"))?;
        let mut bytes = Vec::new();
        (&mut member).take(HEAD_BYTES as u64).read_to_end(&mut bytes).map_err(|cause| damage(&cause))?;
        let kind = match from_zip_magic(&bytes) {
            Some(_) => MemberKind::Task,
            None if tflite::recognizes(&bytes) => MemberKind::Model,
            None => return Ok(None),
        };
        if member.compression() == CompressionMethod::Stored {
            let bytes = file.slice(start, member.compressed_size()).ok_or_else(|| damage(&"it runs past the end"))?;
            return Ok(Some((kind, bytes)));
        }
        if self.wants_contents || matches!(kind, MemberKind::Task) {
            let past_limit = || damage(&"its models unpack to more than the limit of 4 GiB; unzip it, and open one");
            self.room = self.room.checked_sub(member.size()).ok_or_else(past_limit)?;
            let rest = member.size().saturating_sub(bytes.len() as u64);
            // One more byte is asked for, so that the checksum is reached.
            member.take(rest + 1).read_to_end(&mut bytes).map_err(|cause| damage(&cause))?;
        }
        Ok(Some((kind, bytes.into())))
    }

    /// The list of members comes last, so a file that was cut off has none. Each member still has its own header.
    fn salvage(&mut self, file: &ByteRange, folder: &str, cause: impl std::fmt::Display) {
        const HEADER_BYTES: usize = 30;
        let found = self.models.len();
        let mut at = 0;
        while let Ok(head) = file.read_at_most(at, HEAD_BYTES + HEADER_BYTES)
            && let Some(header) = from_zip_magic(&head).filter(|header| header.len() >= HEADER_BYTES)
        {
            let number = |field: std::ops::Range<usize>| {
                header[field].iter().rev().fold(0, |all, &byte| all << 8 | u64::from(byte))
            };
            let name_start = at + (head.len() - header.len() + HEADER_BYTES) as u64;
            let start = name_start + number(26..28) + number(28..30);
            let Some(bytes) = file.slice(start, number(18..22).min(file.len().saturating_sub(start))) else { break };
            if bytes.read_at_most(0, HEAD_BYTES).is_ok_and(|head| tflite::recognizes(&head)) {
                let name = file.read_at_most(name_start, number(26..28) as usize).unwrap_or_default();
                self.add(format!("{folder}{}", String::from_utf8_lossy(&name)), Ok(bytes.clone()));
            }
            at = start + bytes.len();
        }
        if self.models.len() > found {
            let cause = format!("the list of members cannot be read, so the file is cut off or damaged ({cause})");
            self.add(format!("{folder}the rest"), Err(Damage::new(file.start() + at, cause)));
        }
    }
}

enum MemberKind {
    Model,
    Task,
}

fn member_name(archive: &ZipArchive<impl Read + std::io::Seek>, index: usize) -> String {
    archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().into_owned()
}

pub(super) fn is_litertlm(head: &[u8], _: &ByteRange) -> bool {
    head.starts_with(LITERTLM_MAGIC)
}

/// After the magic come three numbers of the version, padding, the offset of the header's end, and the header.
pub(super) fn print_litertlm(file: &ByteRange, out: &mut Printout) -> Result<(), Damage> {
    const HEADER_START: u64 = 32;
    const MODEL: u8 = 3;
    const WEIGHTS: u8 = 7;
    let prefix = file.slice(0, HEADER_START).ok_or_else(|| Damage::new(file.len(), "the file is cut off"))?;
    let prefix = Damage::read(&prefix)?;
    let version = u32::from_le_bytes(prefix[8..12].try_into().expect("four bytes"));
    if version != 1 {
        return Err(Damage::new(8, format_args!("its format has version {version}, and only 1 is known")));
    }
    let end = u64::from_le_bytes(prefix[24..].try_into().expect("eight bytes"));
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
