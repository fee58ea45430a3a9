//! The way from a location back to the program that built the model: its file, its line, and the user's editor.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::escaping::is_unsafe;
use crate::ir::CallSite;

/// A location may name any file at all.
const MOST_BYTES_READ: u64 = 16 << 20;
const LONGEST_LINE: usize = 240;
const LIBRARY_SIGNS: [&str; 5] = ["site-packages", "dist-packages", "third_party/", "/lib/python", "<frozen "];

/// How each editor is told a line. Any other gets `+LINE FILE`, as `vi` does.
const LINE_WORDS: [(&str, &[&str]); 3] = [
    ("code code-insiders codium cursor windsurf", &["--goto", "%s:%l"]),
    ("subl sublime_text zed zeditor hx helix", &["%s:%l"]),
    ("pycharm charm idea clion kate xed mate", &["--line", "%l", "%s"]),
];
const IN_TERMINAL: &str = "vi vim nvim nano pico micro hx helix kak joe";

/// A call with its file, where that is on this machine.
#[derive(Clone, Debug)]
pub struct FoundSite {
    pub site: CallSite,
    pub path: Option<PathBuf>,
    /// The line as the file has it now.
    pub text: Option<String>,
}

fn line_of(path: &Path, line: usize) -> Option<String> {
    let file = BufReader::new(std::fs::File::open(path).ok()?.take(MOST_BYTES_READ));
    let bytes = file.split(b'\n').nth(line.checked_sub(1)?)?.ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim().trim_start_matches('\u{feff}');
    let (start, rest) = text.split_at(text.floor_char_boundary(LONGEST_LINE));
    Some(start.replace(is_unsafe, "\u{fffd}") + if rest.is_empty() { "" } else { "…" })
}

impl FoundSite {
    /// A relative name is tried from the model's folder, each folder above that, and the current one.
    pub fn new(site: CallSite, model: Option<&Path>) -> Self {
        let model = model.and_then(|path| std::path::absolute(path).ok());
        let folders = model.iter().flat_map(|path| path.ancestors().skip(1)).chain([Path::new("")]);
        // Even to look for a file on a network share is to call its host.
        let is_local = !site.file.replace('\\', "/").starts_with("//");
        let mut tried = folders.filter(|_| is_local).map(|folder| folder.join(&site.file));
        // What the kernel makes up, as under /proc, has no length, and reading it may never end.
        let path = tried.find(|path| path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0));
        let path = path.and_then(|path| std::path::absolute(path).ok());
        Self { text: path.as_deref().and_then(|path| line_of(path, site.line)), path, site }
    }

    /// Whether it is in a framework or in Python itself, and so not where the user will look.
    pub fn is_library(&self) -> bool {
        LIBRARY_SIGNS.iter().any(|sign| self.site.file.contains(sign))
    }
}

/// Such as `layer, net.py:3`.
impl std::fmt::Display for CallSite {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.function.iter().try_for_each(|function| write!(f, "{function}, "))?;
        write!(f, "{}:{}", self.file, self.line)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum EditorError {
    #[error("no editor is chosen; set MLIRSCOPE_EDITOR, VISUAL or EDITOR to one, such as `code` or `vim`")]
    NotChosen,
    #[error("cannot run {program}: {cause}")]
    Io { program: String, cause: io::Error },
}

/// The user's own command. Never what the desktop would open a file with, as that may run it.
#[derive(Clone, Debug)]
pub struct Editor {
    /// Never empty.
    words: Vec<String>,
}

fn setting(name: &str) -> Option<Vec<String>> {
    shlex::split(&std::env::var(name).ok()?).filter(|words| !words.is_empty())
}

impl Editor {
    pub fn chosen() -> Result<Self, EditorError> {
        let words = ["MLIRSCOPE_EDITOR", "VISUAL", "EDITOR"].into_iter().find_map(setting);
        Ok(Self { words: words.ok_or(EditorError::NotChosen)? })
    }

    fn is_among(&self, names: &str) -> bool {
        Path::new(&self.words[0]).file_stem().is_some_and(|stem| names.split(' ').any(|name| stem == name))
    }

    /// The file's absolute path stays within one word, and cannot pass for a flag.
    fn words_for(&self, file: &Path, line: usize) -> Vec<OsString> {
        let known = LINE_WORDS.iter().find(|(names, _)| self.is_among(names)).map_or(&["+%l", "%s"][..], |it| it.1);
        let added = if self.words.iter().any(|word| word.contains("%s")) { &[] } else { known };
        let fill = |word: &str| {
            let pieces = word.split("%s").map(|piece| OsString::from(piece.replace("%l", &line.to_string())));
            pieces.collect::<Vec<_>>().join(file.as_os_str())
        };
        self.words.iter().map(String::as_str).chain(added.iter().copied()).map(fill).collect()
    }

    /// Waits until the editor ends, as one in this terminal needs. With no terminal, such a one gets its own.
    pub fn open(&self, file: &Path, line: usize, has_terminal: bool) -> Result<(), EditorError> {
        let mut words = self.words_for(file, line);
        if !has_terminal && self.is_among(IN_TERMINAL) {
            let terminal = setting("TERMINAL").unwrap_or_else(|| vec!["x-terminal-emulator".into()]);
            words.splice(..0, terminal.into_iter().chain(["-e".into()]).map(OsString::from));
        }
        let input = if has_terminal { Stdio::inherit() } else { Stdio::null() };
        let failed = |cause| EditorError::Io { program: words[0].to_string_lossy().into(), cause };
        let status = Command::new(&words[0]).args(&words[1..]).stdin(input).status().map_err(failed)?;
        if status.success() { Ok(()) } else { Err(failed(io::Error::other(status.to_string()))) }
    }
}
