//! Writes a module's text with the weights that an importer left in the file, a chunk at a time.

use std::io::{self, Write};

use super::spelling::lists_opening;
use crate::Progress;
use crate::source::{MARKS, RESOURCE_PREFIX, Section, Source, StoredValues};

const RESOURCE: &str = "dense_resource<";

/// Every constant is written in place, which all versions of MLIR and all of its passes understand.
/// An op that was not read whole gets a comment, by which we know not to run it.
pub fn write_mlir(source: &Source, section: &Section, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    let mut writer = WeightWriter { source, out, progress, done: 0, total: 0 };
    writer.total =
        resource_places(source, source.slice(section.span)).iter().map(|(_, stored)| stored.bytes.len()).sum();
    let mut copied = section.span.start();
    for problems in source.imported().problems_in(section.span).chunk_by(|a, b| a.line == b.line) {
        let mut marked =
            MARKS.iter().filter_map(|&(harm, mark)| Some((problems.iter().find(|it| it.harm == harm)?, mark)));
        let Some((problem, mark)) = marked.next() else { continue };
        let line_start = source.text()[..problem.line.start()].trim_end_matches(' ').len();
        writer.write(&source.text()[copied..line_start])?;
        writeln!(writer.out, "{mark}{}", problem.message.replace(char::is_control, " "))?;
        copied = line_start;
    }
    writer.write(&source.text()[copied..section.span.end()])
}

struct WeightWriter<'a> {
    source: &'a Source,
    out: &'a mut dyn Write,
    progress: &'a Progress,
    /// In bytes of weights.
    done: u64,
    total: u64,
}

impl WeightWriter<'_> {
    fn write(&mut self, text: &str) -> io::Result<()> {
        let mut copied = 0;
        for (place, stored) in resource_places(self.source, text) {
            let before = &text[copied..place.start];
            self.out.write_all(before.as_bytes())?;
            copied = place.end;
            let ty = text[place.end..].strip_prefix(" : tensor<").and_then(|rest| Some(rest.split_once('>')?.0));
            match ty {
                // TFLite's dialect takes these bytes in an attribute of its own.
                Some(ty) if before.ends_with("custom_option = ") => {
                    self.hex("#tfl<const_bytes : ", stored)?;
                    copied += " : tensor<>".len() + ty.len();
                }
                Some(ty) if let Some(sizes) = ty.strip_suffix("xi1") => write_booleans(sizes, stored, self.out)?,
                _ => self.hex("dense<", stored)?,
            }
            self.done += stored.bytes.len();
        }
        self.out.write_all(&text.as_bytes()[copied..])
    }

    fn hex(&mut self, open: &str, stored: &StoredValues) -> io::Result<()> {
        write!(self.out, "{open}\"0x")?;
        for chunk in stored.chunks() {
            self.progress.report((self.done >> 10) as usize, (self.total >> 10) as usize).map_err(io::Error::other)?;
            self.out.write_all(faster_hex::hex_string_upper(&chunk?).as_bytes())?;
        }
        self.out.write_all(b"\">")
    }
}

/// Each `dense_resource<…>` whose values are in the file. One inside a string is only text.
fn resource_places<'s>(source: &'s Source, text: &str) -> Vec<(std::ops::Range<usize>, &'s StoredValues)> {
    let mut places = Vec::new();
    let mut scanned = 0;
    let mut in_string = false;
    for (start, _) in text.match_indices(&format!("{RESOURCE}{RESOURCE_PREFIX}")) {
        let mut bytes = text[scanned..start].bytes();
        while let Some(byte) = bytes.next() {
            match byte {
                b'\\' => _ = bytes.next(),
                b'"' => in_string = !in_string,
                b'\n' => in_string = false,
                _ => {}
            }
        }
        scanned = start;
        let inside = &text[start + RESOURCE.len()..];
        let key = inside[..inside.floor_char_boundary(32)].split('>').next().unwrap_or_default();
        let stored = source.imported().resource(key).filter(|_| !in_string);
        places.extend(stored.map(|stored| (start..start + RESOURCE.len() + key.len() + 1, &**stored)));
    }
    places
}

/// In hex, some versions of MLIR take a bit for each and others a byte.
fn write_booleans(sizes: &str, stored: &StoredValues, out: &mut dyn Write) -> io::Result<()> {
    let brackets = lists_opening(sizes.split('x').map(|size| size.parse().unwrap_or(1)));
    let mut index = 0;
    out.write_all(b"dense<")?;
    for chunk in stored.chunks() {
        for &byte in chunk?.iter() {
            let comma = if index > 0 { ", " } else { "" };
            write!(out, "{comma}{}{}{}", "[".repeat(brackets(index)), byte != 0, "]".repeat(brackets(index + 1)))?;
            index += 1;
        }
    }
    out.write_all(b">")
}
