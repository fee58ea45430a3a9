//! MediaPipe's `.task`: a zip archive of models, other tasks, and files that we pass over.

use std::io::{BufReader, Read};

use zip::{CompressionMethod, ZipArchive};

use super::{BundledModel, print_models};
use crate::import::{Damage, Printout, little_endian, tflite};
use crate::source::{ByteRange, MOST_BYTES};

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// A task may hold other tasks.
const MOST_NESTED: usize = 4;
const HEAD_BYTES: usize = 16;

/// MediaPipe puts zeros first, to align the models.
fn from_zip_magic(head: &[u8]) -> Option<&[u8]> {
    let padding = head.iter().take(HEAD_BYTES - ZIP_MAGIC.len()).take_while(|&&byte| byte == 0).count();
    Some(&head[padding..]).filter(|rest| rest.starts_with(ZIP_MAGIC))
}

pub(in crate::import) fn recognizes(head: &[u8], file: &ByteRange) -> bool {
    from_zip_magic(head).is_some() && !TaskReader::models(file, false).is_empty()
}

pub(in crate::import) fn print(file: &ByteRange, out: &mut Printout) -> Result<(), Damage> {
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
            let number = |field: std::ops::Range<usize>| little_endian(&header[field]);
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
