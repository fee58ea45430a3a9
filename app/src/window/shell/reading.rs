//! Reading what a tab shows. Runs on workers, and knows no widget.

use std::any::Any;
use std::sync::Arc;

use mlirscope_core::Progress;
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::ir::Module;

use crate::window::context::jobs::JobError;
use crate::window::context::origin::{DocumentOrigin, parse};
use crate::window::context::plugin::Opening;
use crate::window::features::timeline;

pub(super) struct ReadContents {
    pub module: Arc<Module>,
    pub claim: Option<Arc<dyn Any + Send + Sync>>,
}

fn claim(opening: Opening, progress: &Progress) -> Result<Option<ReadContents>, JobError> {
    Ok(timeline::claim(opening, progress)?.map(|claim| ReadContents { module: claim.module, claim: Some(claim.state) }))
}

/// Reads the module with this index, or the last one if there are fewer.
pub(super) fn read(origin: &DocumentOrigin, index: usize, progress: &Progress) -> Result<ReadContents, JobError> {
    let source = match origin {
        DocumentOrigin::Text { name, text } => mlirscope_core::import::from_bytes(name, text.as_bytes().into())
            .map_err(|cause| format!("{name} {cause}"))?,
        DocumentOrigin::Example(example) => mlirscope_core::import::from_bytes(example.file_name, example.bytes.into())
            .map_err(|cause| format!("{} {cause}", example.file_name))?,
        DocumentOrigin::Paths(paths) => match &paths[..] {
            [path] if !path.is_dir() && !Dump::is_heavy_log(path) => {
                mlirscope_core::import::open(path).map_err(|cause| format!("{} {cause}", path.display()))?
            }
            _ => {
                let claimed = claim(Opening::Paths(paths), progress)?;
                return claimed.ok_or_else(|| format!("{} holds no pass dump", origin.title()).into());
            }
        },
    };
    match claim(Opening::Source(&source), progress)? {
        Some(contents) => Ok(contents),
        None => Ok(ReadContents { module: parse(&source, index, progress)?, claim: None }),
    }
}
