//! Runs a program of the user's on a file: with no shell, within a time limit, and until it is cancelled.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::str::FromStr;
use std::time::{Duration, Instant};

use crate::source::MOST_BYTES;
use crate::{Cancelled, Progress};

/// Stands for the file, as in a lit test.
const FILE_MARK: &str = "%s";
const SHELL_OPERATORS: [&str; 11] = ["|", "|&", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"];
const LONGEST_NAP: Duration = Duration::from_millis(20);

/// A command line, split into words as a POSIX shell would. Only `%s` and a leading `~/` are expanded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tool {
    /// Never empty.
    words: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    #[error("the command is empty")]
    Empty,
    #[error("the command has a quote that is not closed")]
    OpenQuote,
    #[error("the command is run without a shell, so `{0}` would be a plain argument; put it in a script")]
    NeedsShell(String),
    #[error("cannot run {program}: {cause}")]
    Io { program: String, cause: io::Error },
    #[error("{program} was stopped at the time limit of {} s", .limit.as_secs_f64())]
    PastTimeLimit { program: String, limit: Duration },
    #[error("{program} was stopped at the limit of 4 GiB of output")]
    PastOutputLimit { program: String },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// What a program that ended by itself left behind.
#[derive(Clone, Debug)]
pub struct ToolRun {
    pub status: ExitStatus,
    pub out: Vec<u8>,
    pub err: String,
}

impl FromStr for Tool {
    type Err = ToolError;

    fn from_str(line: &str) -> Result<Self, ToolError> {
        let words = shlex::split(line).ok_or(ToolError::OpenQuote)?;
        match words.iter().find(|word| SHELL_OPERATORS.contains(&word.as_str())) {
            Some(operator) => Err(ToolError::NeedsShell(operator.clone())),
            None if words.is_empty() => Err(ToolError::Empty),
            None => Ok(Self { words }),
        }
    }
}

/// As a shell would take it.
impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shell_line(self.words.iter().map(String::as_str)))
    }
}

/// The words as one line to paste into a shell, which then acts on nothing in them.
pub fn shell_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    // The quoter also quotes `=`, `%` and `,`, which are common in flags and harmless in an argument.
    let is_plain = |word: &str| word.chars().all(|it| it.is_ascii_alphanumeric() || "-_./:=,+@%".contains(it));
    let quote = |word: &'a str| match !word.is_empty() && is_plain(word) {
        true => word.into(),
        false => quoter.quote(word).unwrap_or_default(),
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// Ends the program when dropped, with all that it started.
struct Started(Child);

impl Drop for Started {
    fn drop(&mut self) {
        // Either fails only if there is nothing left to end.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn contents(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}

impl Tool {
    pub fn program(&self) -> &str {
        &self.words[0]
    }

    /// The file takes the place of each `%s`, or else comes last. Whatever its name, it stays within one word.
    fn words_for(&self, file: &Path) -> Vec<OsString> {
        let expand = |word: &String| {
            let in_home = word.strip_prefix('~').filter(|rest| rest.starts_with('/')).zip(std::env::home_dir());
            let (rest, start) = in_home.unwrap_or((word, Default::default()));
            let mut expanded = start.into_os_string();
            expanded.push(rest.split(FILE_MARK).map(OsString::from).collect::<Vec<_>>().join(file.as_os_str()));
            expanded
        };
        let is_placed = self.words.iter().any(|word| word.contains(FILE_MARK));
        self.words.iter().map(expand).chain((!is_placed).then(|| file.into())).collect()
    }

    /// The line that does in a shell what [`Self::run`] does.
    pub fn line_for(&self, file: &Path) -> String {
        let words: Vec<String> = self.words_for(file).iter().map(|word| word.to_string_lossy().into()).collect();
        shell_line(words.iter().map(String::as_str))
    }

    /// The program is given the file's absolute path, which cannot pass for a flag, and no standard input.
    pub fn run(&self, file: &Path, limit: Option<Duration>, progress: &Progress) -> Result<ToolRun, ToolError> {
        let program = || self.program().to_owned();
        let failed = |cause| ToolError::Io { program: program(), cause };
        // Files, unlike pipes, neither fill up nor stay open in a process that the program left behind.
        let out = tempfile::tempfile().map_err(failed)?;
        let err = tempfile::tempfile().map_err(failed)?;
        let mut started = self.start(file, [&out, &err]).map_err(failed)?;
        let began = Instant::now();
        let status = loop {
            if let Some(status) = started.0.try_wait().map_err(failed)? {
                break status;
            }
            if progress.is_cancelled() {
                return Err(Cancelled.into());
            }
            if let Some(limit) = limit.filter(|&limit| began.elapsed() > limit) {
                return Err(ToolError::PastTimeLimit { program: program(), limit });
            }
            if [&out, &err].iter().any(|file| file.metadata().is_ok_and(|it| it.len() > MOST_BYTES as u64)) {
                return Err(ToolError::PastOutputLimit { program: program() });
            }
            std::thread::sleep((began.elapsed() / 8).clamp(Duration::from_millis(1), LONGEST_NAP));
        };
        drop(started);
        let err = String::from_utf8_lossy(&contents(&err).map_err(failed)?).into_owned();
        Ok(ToolRun { status, out: contents(&out).map_err(failed)?, err })
    }

    fn start(&self, file: &Path, [out, err]: [&File; 2]) -> io::Result<Started> {
        let words = self.words_for(&std::path::absolute(file)?);
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::null()).stdout(out.try_clone()?).stderr(err.try_clone()?);
        // A script's children end with it, and Ctrl+C at the terminal does not pass for the program's own failure.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn().map(Started)
    }
}
