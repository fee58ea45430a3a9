//! The flags and messages shared by the subcommands that write a reproducer's folder.

use std::path::{Path, PathBuf};

use mlirscope_core::report::{FolderError, Reproducer, ReproducerKind};

use super::{Failure, Terminal};

/// For a subcommand whose work is the folder.
#[derive(clap::Args)]
pub(super) struct FolderArgs {
    /// The folder to write to; it is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace the files of these names that the folder holds
    #[arg(long)]
    force: bool,
}

/// For a subcommand that may have a finding.
#[derive(clap::Args)]
pub(super) struct ReproducerArgs {
    /// Write the ops at fault to this folder, as a module with its inputs, a picture and a report
    #[arg(long, value_name = "DIR")]
    pub(super) reproducer: Option<PathBuf>,
    /// Replace the files of those names that the folder holds
    #[arg(long, requires = "reproducer")]
    force: bool,
}

/// A folder that was found fit to write to.
pub(super) struct OutputFolder {
    path: PathBuf,
    replaces: bool,
    inputs: Vec<PathBuf>,
}

fn explain(cause: FolderError) -> Failure {
    let is_taken = matches!(cause, FolderError::Taken { .. });
    format!("{cause}{}", if is_taken { "; choose another folder, or replace them with --force" } else { "" }).into()
}

impl FolderArgs {
    pub(super) fn check(&self, kind: ReproducerKind, inputs: Vec<PathBuf>) -> Result<OutputFolder, Failure> {
        OutputFolder::check(&self.output, self.force, kind, inputs)
    }
}

impl ReproducerArgs {
    pub(super) fn check(&self, kind: ReproducerKind, inputs: Vec<PathBuf>) -> Result<Option<OutputFolder>, Failure> {
        self.reproducer.as_deref().map(|path| OutputFolder::check(path, self.force, kind, inputs)).transpose()
    }
}

impl OutputFolder {
    fn check(path: &Path, replaces: bool, kind: ReproducerKind, inputs: Vec<PathBuf>) -> Result<Self, Failure> {
        kind.check_folder(path, replaces, &inputs).map_err(explain)?;
        Ok(Self { path: path.into(), replaces, inputs })
    }

    /// Says on standard error what it wrote, and what of the user's is in it.
    pub(super) fn write(&self, reproducer: &Reproducer, terminal: &mut Terminal) -> Result<(), Failure> {
        let write = |progress: &_| reproducer.write(&self.path, self.replaces, &self.inputs, progress);
        terminal.with_progress("Writing", write).map_err(explain)?;
        terminal.note(format_args!("wrote {}: {}", self.path.display(), Vec::from_iter(reproducer.files()).join(", ")));
        reproducer.caveats.iter().chain(&reproducer.disclosures()).for_each(|it| terminal.note(format_args!("  {it}")));
        Ok(())
    }

    /// The same after the finding itself, for a subcommand that prints nothing else.
    pub(super) fn print_and_write(&self, reproducer: &Reproducer, terminal: &mut Terminal) -> Result<(), Failure> {
        reproducer
            .facts
            .iter()
            .for_each(|(name, value)| terminal.line(format_args!("{:10} {value}", format!("{name}:"))));
        terminal.line("");
        reproducer.finding.iter().for_each(|line| terminal.line(line));
        terminal.line("\nTo see it again, in the folder:");
        reproducer.commands.iter().for_each(|command| terminal.line(format_args!("  {command}")));
        self.write(reproducer, terminal)
    }

    pub(super) fn note_unwritten(&self, why: &str, terminal: &mut Terminal) {
        terminal.note(format_args!("note: {why}, so {} was not written", self.path.display()));
    }
}
