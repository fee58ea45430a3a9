//! Which float model the quantized one is compared with.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mlirscope_assets::Example;
use mlirscope_core::ir::{Module, Op};
use mlirscope_core::{Progress, import, ops};

use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::jobs::JobError;
use crate::window::context::origin::{self, DocumentOrigin};
use crate::window::context::paths::file_name;

#[derive(Clone)]
pub(super) enum Float {
    Itself,
    Open(Arc<Module>),
    File(PathBuf),
    Example(&'static Example),
}

/// Whether it is in float, and takes and gives what `quantized` does.
fn is_twin(float: &Module, quantized: &Module) -> bool {
    let shapes = |entry: Op| {
        let results = entry.children().last().into_iter().flat_map(Op::operands);
        entry.arguments().chain(results).map(|value| value.ty().shape().map(<[i64]>::to_vec)).collect::<Vec<_>>()
    };
    let [theirs, ours] = [float, quantized].map(|module| ops::find_entry(module, None).ok().map(shapes));
    theirs.is_some() && theirs == ours && float.values().all(|value| value.ty().uniform().is_none())
}

impl Float {
    /// What goes with a quantized document: the other of its two files, the only open model that fits, or its example's.
    pub(super) fn likely(document: &Document, host: &Host) -> Self {
        let module = document.module();
        let mut twins = host.documents.iter().map(|(_, other)| other).filter(|other| is_twin(other, module));
        let is_shown = |path: &PathBuf| Path::new(module.source().name()).ends_with(path);
        match (&document.origin, document.origin.files(), twins.next(), twins.next()) {
            (_, [float, own], ..) | (_, [own, float], ..) if is_shown(own) => Self::File(float.clone()),
            (DocumentOrigin::Example(example), ..) => example.float_twin().map_or(Self::Itself, Self::Example),
            (.., Some(only), None) => Self::Open(only.clone()),
            _ => Self::Itself,
        }
    }

    /// Its file's name, with the folder if the quantized model's file has the same name.
    pub(super) fn title(&self, quantized: &Module) -> Option<String> {
        let path: &Path = match self {
            Self::Itself => return None,
            Self::Open(module) => module.source().name().as_ref(),
            Self::File(path) => path,
            Self::Example(example) => example.file_name.as_ref(),
        };
        let is_namesake = path.file_name() == Path::new(quantized.source().name()).file_name();
        Some(match path.parent().and_then(Path::file_name).filter(|_| is_namesake) {
            Some(folder) => Path::new(folder).join(file_name(path)).display().to_string(),
            None => file_name(path),
        })
    }

    /// Of a bundle, the model with this index. Reads files, so call it on a worker.
    pub(super) fn read(&self, index: usize, progress: &Progress) -> Result<Option<Arc<Module>>, JobError> {
        let source = match self {
            Self::Itself => return Ok(None),
            Self::Open(module) => return Ok(Some(module.clone())),
            Self::File(path) => import::open(path).map_err(|cause| format!("{} {cause}", path.display()))?,
            Self::Example(example) => import::from_bytes(example.file_name, example.bytes.into())?,
        };
        origin::parse(&source, index, progress).map(Some)
    }

    /// Takes up an open model anew once its own tab has reloaded it, and says whether it has.
    pub(super) fn follow(&mut self, host: &Host) -> bool {
        let Self::Open(known) = self else { return false };
        let mut open = host.documents.iter().map(|(_, module)| module);
        let is_outdated = open.clone().all(|module| !Arc::ptr_eq(module.source(), known.source()));
        let reloaded = open.find(|module| is_outdated && module.source().name() == known.source().name());
        reloaded.map(|module| *known = module.clone()).is_some()
    }
}
