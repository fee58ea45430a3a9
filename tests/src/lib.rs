//! What the end-to-end tests and benchmarks share.

pub mod flatbuffer;
pub mod heavy;
pub mod tflite;

/// What a command line printed, and its exit status.
#[derive(Debug)]
pub struct Reply {
    pub status: u8,
    pub out: String,
    pub err: String,
}

impl Reply {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|cause| panic!("{cause}: {self:?}"))
    }
}

/// Runs `mlirscope` with these words, in this process.
pub fn mlirscope(words: &[&str]) -> Reply {
    let (mut out, mut err) = (Vec::new(), Vec::new());
    let words = std::iter::once("mlirscope").chain(words.iter().copied());
    let status = mlirscope::cli::run(words, &mut mlirscope::cli::Terminal::captured(&mut out, &mut err));
    let text = |bytes| String::from_utf8(bytes).expect("output is UTF-8");
    Reply { status, out: text(out), err: text(err) }
}

/// Such as `peak memory 35 MB`. Only Linux tells.
pub fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = || status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<u64>().ok();
    kibibytes().map_or("peak memory not measured".into(), |it| format!("peak memory {} MB", it * 1024 / 1_000_000))
}

/// A folder that is removed when the test ends.
pub struct Scratch(tempfile::TempDir);

impl Default for Scratch {
    fn default() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }
}

impl Scratch {
    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// Writes a file and returns its path.
    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::write(&path, contents).expect("a writable folder");
        path
    }
}
