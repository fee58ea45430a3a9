//! All that the command line prints goes through here, so that text from the IR stays text.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::mpsc;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressStyle};
use mlirscope_core::Progress;
use mlirscope_core::escaping::{is_unsafe, write_json};
use signal_hook::consts::{SIGINT, SIGTERM};

struct Stream<'a> {
    writer: Box<dyn Write + 'a>,
    coloured: bool,
}

pub struct Terminal<'a> {
    out: Stream<'a>,
    err: Stream<'a>,
    interactive: bool,
    /// These are the process's own streams, so its signals are meant for the command.
    is_standard: bool,
    /// The first failure to write standard output; later writes are skipped.
    failure: Option<io::Error>,
}

pub(super) fn plain(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let spell = |c: char| if is_unsafe(c) { c.escape_unicode().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}

impl<'a> Terminal<'a> {
    /// The process's own streams. Colour follows `NO_COLOR` and whether each is a terminal.
    pub fn standard() -> Self {
        let out = io::stdout();
        let err = io::stderr();
        Self {
            interactive: err.is_terminal(),
            is_standard: true,
            out: Stream {
                coloured: AutoStream::choice(&out) != ColorChoice::Never,
                writer: Box::new(BufWriter::with_capacity(1 << 16, out)),
            },
            err: Stream { coloured: AutoStream::choice(&err) != ColorChoice::Never, writer: Box::new(err) },
            failure: None,
        }
    }

    pub fn captured(out: &'a mut Vec<u8>, err: &'a mut Vec<u8>) -> Self {
        let stream = |buffer: &'a mut Vec<u8>| Stream { writer: Box::new(buffer), coloured: false };
        Self { out: stream(out), err: stream(err), interactive: false, is_standard: false, failure: None }
    }

    fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if self.failure.is_none() {
            self.failure = write(&mut self.out.writer).err();
        }
    }

    fn write_error(&mut self, text: &str) {
        self.write(|out| out.flush());
        // There is nowhere left to report a failure to write standard error.
        let _ = self.err.writer.write_all(text.as_bytes());
    }

    /// A line on standard output, with control characters spelled out.
    pub(super) fn line(&mut self, text: impl Display) {
        self.write(|out| writeln!(out, "{}", plain(&text.to_string())));
    }

    /// Indented lines, and after `most` of them the flag that lists the rest.
    pub(super) fn list(&mut self, mut rows: impl Iterator<Item = impl Display>, most: usize, flag: &str) {
        rows.by_ref().take(most).for_each(|row| self.line(format_args!("  {row}")));
        if let rest @ 1.. = rows.count() {
            self.line(format_args!("  … and {rest} more; {flag} lists them all"));
        }
    }

    /// A line on standard error, with control characters spelled out.
    pub(super) fn note(&mut self, text: impl Display) {
        self.write_error(&format!("{}\n", plain(&text.to_string())));
    }

    pub(super) fn json(&mut self, value: &impl serde::Serialize) {
        self.write(|out| {
            let mut out = BufWriter::with_capacity(1 << 16, out);
            write_json(&mut out, value)?;
            out.flush()
        });
    }

    /// Text with colour escapes of our own; what it quotes from the IR must be [`plain`] already.
    pub(super) fn styled(&mut self, to_standard_error: bool, text: &str) {
        let coloured = if to_standard_error { self.err.coloured } else { self.out.coloured };
        let text = if coloured { text.to_owned() } else { anstream::adapter::strip_str(text).to_string() };
        if to_standard_error {
            self.write_error(&text);
        } else {
            self.write(|out| out.write_all(text.as_bytes()));
        }
    }

    /// Does `work`, with a progress bar if it takes a while and someone is watching.
    pub(super) fn with_progress<T>(&mut self, label: &str, work: impl FnOnce(&Progress) -> T) -> T {
        self.with_progress_and_notes(label, |progress, _| work(progress))
    }

    /// The same for work that has lines for standard error before it ends.
    pub(super) fn with_progress_and_notes<T>(
        &mut self,
        label: &str,
        work: impl FnOnce(&Progress, &mut dyn FnMut(&str)) -> T,
    ) -> T {
        const STEPS: f32 = 1000.0;
        let progress = &Progress::default();
        if !self.interactive {
            return work(progress, &mut |text| self.note(text));
        }
        let (running, finished) = mpsc::channel::<()>();
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {elapsed}");
        let bar = &ProgressBar::new(STEPS as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(plain(label).into_owned());
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while finished.recv_timeout(Duration::from_millis(200)) == Err(mpsc::RecvTimeoutError::Timeout) {
                    bar.set_position((progress.fraction() * STEPS) as u64);
                    progress.news().into_iter().for_each(|news| bar.set_message(format!("{}: {news}", plain(label))));
                    bar.tick();
                }
                bar.finish_and_clear();
            });
            let _running = running;
            work(progress, &mut |text| bar.suspend(|| self.note(text)))
        })
    }

    /// Like [`Self::with_progress`], but the first Ctrl+C only cancels `work`, so that it can keep what it has.
    pub(super) fn until_interrupted<T>(&mut self, label: &str, work: impl FnOnce(&Progress) -> T) -> io::Result<T> {
        let is_standard = self.is_standard;
        self.with_progress(label, |progress| {
            for signal in [SIGINT, SIGTERM].into_iter().filter(|_| is_standard) {
                signal_hook::flag::register_conditional_default(signal, progress.cancel_flag())?;
                signal_hook::flag::register(signal, progress.cancel_flag())?;
            }
            Ok(work(progress))
        })
    }

    /// Flushes. A reader that closed the pipe early has had all it wanted, which is no error.
    pub(super) fn finish(&mut self) -> Result<(), String> {
        self.write(|out| out.flush());
        match &self.failure {
            Some(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(format!("cannot write standard output: {cause}"))
            }
            _ => Ok(()),
        }
    }
}
