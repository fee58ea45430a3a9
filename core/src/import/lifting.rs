//! Lifts long hex constants out of a text while it is read. A dump repeats a model's weights in every snapshot, and
//! they are nearly all of its bytes. Each is hashed as it streams by, and is decoded and held only the first time.

use std::io::{Read, Write};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use memchr::{memchr, memmem};
use rustc_hash::FxHashMap;
use twox_hash::XxHash3_128;

use crate::source::{CHUNK_BYTES, MOST_BYTES, OpenError, Packing, RESOURCE_PREFIX, Resources, StoredValues};

const OPENING: &[u8] = b"dense<\"0x";
const CLOSING: &[u8] = b"\">";
const LEAST_DIGITS: usize = 512;
/// Room for the type after a constant.
const TYPE_BYTES: usize = 200;
/// An importer numbers its resources from 0.
const FIRST_KEY: usize = 1_000_000;

/// Each constant by the hash of its digits: its key, and its values while any source has them. There is one for the
/// whole process, so that in any two texts the same key means the same values.
type Pool = FxHashMap<u128, (usize, Weak<StoredValues>)>;
static POOL: LazyLock<Mutex<Pool>> = LazyLock::new(Mutex::default);

/// `None` unless it is all pairs of hex digits.
fn pooled(digits: &[u8]) -> Option<(usize, Arc<StoredValues>)> {
    let hash = XxHash3_128::oneshot(digits);
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let unused_key = FIRST_KEY + pool.len();
    let (key, known) = pool.entry(hash).or_insert((unused_key, Weak::new()));
    if let Some(values) = known.upgrade() {
        return Some((*key, values));
    }
    let mut bytes = digits.len().is_multiple_of(2).then(|| vec![0; digits.len() / 2])?;
    faster_hex::hex_decode(digits, &mut bytes).ok()?;
    let values = Arc::new(StoredValues::new(bytes.into(), Packing::Whole));
    *known = Arc::downgrade(&values);
    Some((*key, values))
}

/// Whether the digits before this text are plain elements. Booleans may be packed, and a string may start with `0x`.
fn has_plain_type(after: &[u8]) -> bool {
    let ty = after.strip_prefix(b"\"> : tensor<").and_then(|rest| Some(&rest[..memchr(b'>', rest)?]));
    ty.is_some_and(|ty| !ty.contains(&b'!') && !ty.ends_with(b"xi1"))
}

/// What has been read of a stream and not yet dealt with. It holds one constant at the most.
struct Backlog<R> {
    stream: R,
    buffer: Vec<u8>,
    start: usize,
}

impl<R: Read> Backlog<R> {
    fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// False at the end of the stream.
    fn read_more(&mut self) -> Result<bool, OpenError> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        if self.buffer.len() > MOST_BYTES {
            return Err(OpenError::TooLarge);
        }
        self.buffer.reserve(CHUNK_BYTES);
        Ok((&mut self.stream).take(CHUNK_BYTES as u64).read_to_end(&mut self.buffer)? > 0)
    }

    fn pass_on(&mut self, count: usize, text: &mut Vec<u8>) {
        text.extend_from_slice(&self.bytes()[..count]);
        self.start += count;
    }

    /// Reads all of the constant that it starts with, and the type after that. Says where the digits end.
    fn read_constant(&mut self) -> Result<usize, OpenError> {
        let mut end = OPENING.len();
        loop {
            let found = memchr(b'"', &self.bytes()[end..]);
            end = found.map_or(self.bytes().len(), |found| end + found);
            if self.bytes().len() >= end + TYPE_BYTES || !self.read_more()? {
                return Ok(end);
            }
        }
    }
}

/// The text with a `dense_resource` in place of each long constant, on the same lines, and their values.
pub(super) fn lift(stream: impl Read) -> Result<(Vec<u8>, Resources), OpenError> {
    let mut backlog = Backlog { stream, buffer: Vec::new(), start: 0 };
    let mut text = Vec::new();
    let mut resources = Resources::new();
    let opening = memmem::Finder::new(OPENING);
    while text.len() <= MOST_BYTES {
        let Some(start) = opening.find(backlog.bytes()) else {
            backlog.pass_on(backlog.bytes().len().saturating_sub(OPENING.len()), &mut text);
            if backlog.read_more()? {
                continue;
            }
            text.extend_from_slice(backlog.bytes());
            return Ok((text, resources));
        };
        backlog.pass_on(start, &mut text);
        let end = backlog.read_constant()?;
        let (constant, after) = backlog.bytes().split_at(end);
        let digits = Some(&constant[OPENING.len()..]).filter(|digits| digits.len() >= LEAST_DIGITS);
        match digits.filter(|_| has_plain_type(&after[..after.len().min(TYPE_BYTES)])).and_then(pooled) {
            Some((key, values)) => {
                write!(text, "dense_resource<{RESOURCE_PREFIX}{key}>")?;
                resources.insert(key, values);
                backlog.start += end + CLOSING.len();
            }
            None => backlog.pass_on(end, &mut text),
        }
    }
    Err(OpenError::TooLarge)
}
