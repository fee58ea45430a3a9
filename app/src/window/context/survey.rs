//! Every module of a file, read in the background, so that problems and searches reach past the one on screen.

use std::ops::Range;
use std::sync::Arc;

use mlirscope_core::Progress;
use mlirscope_core::analysis::review::Review;
use mlirscope_core::ir::{Module, Severity};
use mlirscope_core::source::Source;
use mlirscope_core::view::graph::Graph;

use super::canvas::GraphCanvas;
use super::jobs::{Job, JobError, Jobs};
use super::origin;

/// All modules stay in memory, so those of a larger file are not read until they are shown.
const MOST_BYTES: usize = 64 << 20;

pub(crate) struct ListedProblem {
    /// The index of its module in the file.
    pub module: usize,
    pub severity: Severity,
    pub offset: usize,
    pub message: String,
}

#[derive(Default)]
pub(crate) struct FileSurvey {
    /// By index in the file. Reading a module again numbers its ops alike, so their ids hold on the canvas too.
    pub modules: Vec<(usize, Arc<Graph>)>,
    /// In the order of the source.
    pub problems: Vec<ListedProblem>,
    pub errors: usize,
}

impl FileSurvey {
    fn add(&mut self, index: usize, graph: Arc<Graph>, review: &Review) {
        let module = graph.module();
        let first = self.problems.len();
        let problem = |severity, offset, message: &str| ListedProblem {
            module: index,
            severity,
            offset,
            message: message.into(),
        };
        let of_reading =
            module.diagnostics().iter().map(|found| problem(found.severity, found.span.start(), &found.message));
        let of_review = (review.warnings().iter())
            .map(|found| problem(Severity::Warning, module.op(found.op).span().start(), &found.message));
        self.problems.extend(of_reading.chain(of_review));
        self.problems[first..].sort_by_key(|problem| problem.offset);
        self.errors += self.problems[first..].iter().filter(|problem| problem.severity == Severity::Error).count();
        self.modules.push((index, graph));
    }

    fn of_screen(canvas: &GraphCanvas, index: usize) -> Self {
        let mut survey = Self::default();
        survey.add(index, canvas.scene().graph().clone(), canvas.review());
        survey
    }

    fn of_file(source: &Arc<Source>, progress: &Progress) -> Result<Self, JobError> {
        let mut survey = Self::default();
        let count = source.sections().len();
        for index in 0..count {
            progress.report(index, count)?;
            let module = origin::parse(source, index, &Progress::default())?;
            let review = Review::of(&module);
            survey.add(index, Arc::new(Graph::new(module)), &review);
        }
        Ok(survey)
    }

    pub(crate) fn problems_in(&self, bytes: Range<usize>) -> &[ListedProblem] {
        let from_start = &self.problems[self.problems.partition_point(|problem| problem.offset < bytes.start)..];
        &from_start[..from_start.partition_point(|problem| problem.offset < bytes.end)]
    }

    fn first_module(&self) -> Option<&Arc<Module>> {
        self.modules.first().map(|(_, graph)| graph.module())
    }
}

/// Keeps a survey in step with a canvas. Until the whole file is read, it is of the module on screen.
#[derive(Default)]
pub(crate) struct Surveyor {
    pub survey: Arc<FileSurvey>,
    job: Option<Job<FileSurvey>>,
}

impl Surveyor {
    /// The canvas shows the module with this index, of so many.
    pub(crate) fn update(&mut self, canvas: &GraphCanvas, (index, count): (usize, usize), jobs: &Jobs) {
        let source = canvas.module().source();
        let is_same_file = self.survey.first_module().is_some_and(|known| Arc::ptr_eq(known.source(), source));
        if !is_same_file {
            let source = source.clone();
            self.job = (count > 1 && source.text().len() <= MOST_BYTES).then(|| {
                jobs.spawn("Reading the other modules", move |progress| FileSurvey::of_file(&source, progress))
            });
        }
        if let Some(Ok(survey)) = Job::finished(&mut self.job) {
            self.survey = Arc::new(survey);
            return;
        }
        let is_whole = is_same_file && count > 1 && self.survey.modules.len() == count;
        if !is_whole && !self.survey.first_module().is_some_and(|known| Arc::ptr_eq(known, canvas.module())) {
            self.survey = Arc::new(FileSurvey::of_screen(canvas, index));
        }
    }
}
