//! The function, inputs and limits that the user has chosen for a document. Whatever runs the document takes these.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mlirscope_core::analysis::bisect::BisectOptions;
use mlirscope_core::eval::{Given, InputError, Inputs, Limits, MadeUp, Settings};
use mlirscope_core::ir::{Module, Op, Value};
use mlirscope_core::ops::{self, EntryError, Port};
use mlirscope_core::tensor::{Fill, PixelScaling};

use super::jobs::JobError;
use super::limits::explain_input;
use super::naming::op_title;
use super::origin::DocumentOrigin;
use super::paths::file_name;

const ARCHIVE_ENDINGS: [&str; 2] = ["npz", "safetensors"];

/// The command line's input flags, as fields. Functions and arguments go by name, so that these outlive a reload.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct LoadedInputs {
    pub entry: Option<String>,
    /// A file of several named arrays, or a folder of samples.
    pub archive: Option<PathBuf>,
    /// The name and the bytes of an example's own archive, which serves while nothing else is given.
    bundled: Option<(&'static str, &'static [u8])>,
    /// For each argument that has one, a literal or a path.
    pub texts: BTreeMap<String, String>,
    /// The shapes in which dynamic arguments are made up.
    pub shapes: BTreeMap<String, Vec<usize>>,
    pub scaling: Option<PixelScaling>,
    /// `None` leaves it to whatever runs.
    pub fill: Option<Fill>,
    pub seed: u64,
    pub limits: Limits,
    revision: u64,
}

pub(crate) fn is_input_file(path: &Path) -> bool {
    has_ending(path, &Given::FILE_ENDINGS) || Given::is_sample_folder(path)
}

fn is_archive(path: &Path) -> bool {
    has_ending(path, &ARCHIVE_ENDINGS) || path.is_dir()
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}

/// An `inputs.npz` beside the file, or in the folder, that a document was read from.
pub(crate) fn inputs_beside(paths: &[PathBuf]) -> Option<PathBuf> {
    let folder = paths.first().and_then(|path| if path.is_dir() { Some(&**path) } else { path.parent() })?;
    Some(folder.join("inputs.npz")).filter(|path| path.is_file())
}

impl LoadedInputs {
    pub(crate) fn of(origin: &DocumentOrigin) -> Self {
        let bundled = if let DocumentOrigin::Example(example) = origin { example.samples() } else { None };
        Self { bundled, ..Self::default() }
    }

    fn bundled(&self) -> Option<(&'static str, &'static [u8])> {
        self.bundled.filter(|_| self.archive.is_none() && self.texts.is_empty())
    }

    /// Whether pixels may have to become numbers.
    pub(crate) fn may_have_images(&self) -> bool {
        let texts = self.texts.values().map(|text| Path::new(text.trim()));
        texts.chain(self.archive.as_deref()).any(|path| Given::is_image_file(path) || path.is_dir())
    }

    /// Says that the user has finished a change, so that what was run on the old inputs is run again.
    pub(crate) fn commit(&mut self) {
        self.revision += 1;
    }

    /// Whether a change has been finished since `earlier` was cloned from these.
    pub(crate) fn supersedes(&self, earlier: &Self) -> bool {
        self.revision != earlier.revision
    }

    /// The function chosen, if the module has it, or else the module's first entry.
    pub(crate) fn entry_in<'m>(&self, module: &'m Module) -> Result<Op<'m>, EntryError> {
        match ops::find_entry(module, self.entry.as_deref()) {
            Err(EntryError::Several(_) | EntryError::Unknown { .. }) => {
                ops::entries(module).first().copied().ok_or(EntryError::NoFunction)
            }
            found => found,
        }
    }

    /// The values given mean nothing to another function, so they go.
    pub(crate) fn choose_entry(&mut self, function: Op) {
        if self.entry_in(function.module()).ok() != Some(function) {
            self.archive = None;
            self.texts.clear();
            self.shapes.clear();
            self.entry = function.symbol_name().map(Into::into);
            self.commit();
        }
    }

    /// Takes an archive for all arguments. Any other file goes to the argument that it is named after, or else to the
    /// first that could hold it and that no other of these files has taken.
    pub(crate) fn take_files(&mut self, paths: &[PathBuf], module: &Module) -> Result<(), JobError> {
        let entry = self.entry_in(module)?;
        let ports = ops::argument_ports(entry);
        let mut free: Vec<_> = ports.iter().zip(entry.arguments()).filter(|(port, _)| !port.is_bound).collect();
        let is_namesake = |path: &Path, port: &Port| {
            path.file_stem().is_some_and(|stem| port.own_names.iter().chain([&port.name]).any(|name| stem == &**name))
        };
        let mut paths: Vec<_> = paths.iter().collect();
        paths.sort_by_key(|path| (!is_archive(path), !ports.iter().any(|port| is_namesake(path, port))));
        if paths.get(1).is_some_and(|second| is_archive(second)) {
            return Err("Only one archive of inputs is used at a time; choose one.".into());
        }
        self.commit();
        for path in paths {
            if is_archive(path) {
                self.archive = Some(path.clone());
                self.texts.clear();
                continue;
            }
            // A scalar, such as the platform index that comes first in a JAX export, is the last resort.
            let least_rank = if Given::is_image_file(path) { 3 } else { 1 };
            let could_hold = |argument: Value| argument.ty().shape().is_none_or(|shape| shape.len() >= least_rank);
            let named = free.iter().position(|(port, _)| is_namesake(path, port));
            let index = named.or_else(|| free.iter().position(|&(_, argument)| could_hold(argument))).unwrap_or(0);
            if free.is_empty() {
                return Err(format!("{} has no argument left for {}.", op_title(entry), file_name(path)).into());
            }
            self.texts.insert(free.remove(index).0.name.clone(), path.display().to_string());
        }
        Ok(())
    }

    /// Every file that these are read from.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        let typed = self.texts.values().filter_map(|text| Given::path_in(text));
        self.archive.iter().cloned().chain(typed).flat_map(Given::files_of)
    }

    /// Reads the files, so call it on a worker.
    pub(crate) fn given(&self) -> Result<Given, InputError> {
        let mut given = Given::default();
        given.scaling = self.scaling;
        given.takes_first_sample = true;
        self.bundled().into_iter().try_for_each(|(name, bytes)| given.add_archive(name, bytes))?;
        self.shapes.iter().for_each(|(name, shape)| given.add_shape(name, shape.clone()));
        self.archive.iter().try_for_each(|path| given.add_file(path))?;
        self.texts.iter().try_for_each(|(name, text)| given.add(name, text))?;
        Ok(given)
    }

    pub(crate) fn made_up(&self) -> MadeUp {
        let usual = MadeUp::default();
        MadeUp { fill: self.fill.unwrap_or(usual.fill), seed: self.seed, memory: self.limits.memory, ..usual }
    }

    /// Reads the files too.
    pub(crate) fn bind(&self, entry: Op) -> Result<Inputs, String> {
        self.given().and_then(|given| Inputs::new(entry, &given, &self.made_up())).map_err(|it| explain_input(&it))
    }

    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.limits = self.limits;
        settings
    }

    /// For every entry. Reads the files too.
    pub(crate) fn bisect_options(&self) -> Result<BisectOptions, InputError> {
        let Self { fill, seed, limits, .. } = *self;
        Ok(BisectOptions { given: self.given()?, fill, seed, limits, ..BisectOptions::default() })
    }

    /// Such as `cat.png, typed mask`, or `made up`.
    pub(crate) fn summary(&self) -> String {
        let of_text = |(name, text): (&String, &String)| match Path::new(text.trim()) {
            path if has_ending(path, &Given::FILE_ENDINGS) || path.is_dir() => file_name(path),
            _ => format!("typed {name}"),
        };
        let parts: Vec<_> =
            self.archive.as_deref().map(file_name).into_iter().chain(self.texts.iter().map(of_text)).collect();
        if parts.is_empty() { self.bundled().map_or("made up", |(name, _)| name).into() } else { parts.join(", ") }
    }
}
