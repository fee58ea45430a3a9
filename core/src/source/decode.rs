//! Bytes to text: gzip and encodings.

use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::{MOST_BYTES, OpenError, foreign};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const SNIFF_BYTES: usize = 4096;

pub(super) fn read(path: &Path) -> Result<Vec<u8>, OpenError> {
    let (reader, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(io::stdin().lock()), 0)
    } else {
        let file = std::fs::File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(OpenError::Foreign {
                kind: "a folder",
                advice: "name a file in it, or use `passes` for a dump",
            });
        }
        (Box::new(file), metadata.len())
    };
    if size > MOST_BYTES as u64 {
        return Err(OpenError::TooLarge);
    }
    let mut bytes = crate::huge_pages::vec_with_capacity(size as usize + 1);
    reader.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn gunzip(packed: &[u8]) -> Result<Vec<u8>, OpenError> {
    let mut bytes = Vec::new();
    let unpacked = flate2::read::MultiGzDecoder::new(packed).take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes);
    match unpacked {
        Ok(length) if length > MOST_BYTES => Err(OpenError::TooLarge),
        Ok(_) => Ok(bytes),
        Err(cause) => {
            Err(io::Error::new(cause.kind(), format!("its gzip data is damaged or cut off ({cause})")).into())
        }
    }
}

/// MLIR is nearly all ASCII, so in UTF-16 every other byte is zero.
fn unmarked_utf16(head: &[u8]) -> Option<&'static Encoding> {
    let zeros = |parity: usize| head.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let most = head.len() * 2 / 5;
    match (zeros(0), zeros(1)) {
        (0, odd) if odd > most => Some(UTF_16LE),
        (even, 0) if even > most => Some(UTF_16BE),
        _ => None,
    }
}

pub(super) fn to_text(mut bytes: Vec<u8>) -> Result<String, OpenError> {
    if bytes.starts_with(GZIP_MAGIC) {
        bytes = gunzip(&bytes)?;
    }
    let head = &bytes[..bytes.len().min(SNIFF_BYTES)];
    if let Some(encoding) = Encoding::for_bom(head).map(|(encoding, _)| encoding).or_else(|| unmarked_utf16(head)) {
        return Ok(encoding.decode(&bytes).0.into_owned());
    }
    if let Some(foreign) = foreign::name_binary(head) {
        return Err(foreign);
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned()))
}
