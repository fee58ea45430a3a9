//! Every module of a file, read in the background, so that problems and searches reach past the one on screen.

use std::ops::Range;
use std::sync::Arc;

use mlirscope_core::Progress;
use mlirscope_core::analysis::review::Review;
use mlirscope_core::ir::{Diagnostic, Module, Severity};
use mlirscope_core::source::Source;
use mlirscope_core::view::graph::Graph;

use super::canvas::GraphCanvas;
use super::jobs::{Job, JobError, Jobs};
use super::origin;

/// All modules stay in memory, so those of a larger file are not read until they are shown.
const MOST_BYTES: usize = 64 << 20;

#[derive(Clone)]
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
    /// What was read, with what a compiler has reported.
    pub survey: Arc<FileSurvey>,
    read: Arc<FileSurvey>,
    reported: Option<(Arc<Source>, Vec<Diagnostic>)>,
    job: Option<Job<FileSurvey>>,
}

impl Surveyor {
    /// Lists a compiler's diagnostics in place of its last ones, for as long as this version of the file is shown.
    pub(crate) fn report(&mut self, source: Arc<Source>, diagnostics: Vec<Diagnostic>) {
        self.reported = Some((source, diagnostics)).filter(|(_, diagnostics)| !diagnostics.is_empty());
        self.merge();
    }

    fn merge(&mut self) {
        self.survey = self.read.clone();
        let is_shown =
            |source: &Arc<Source>| self.read.first_module().is_some_and(|it| Arc::ptr_eq(it.source(), source));
        let Some((source, diagnostics)) = self.reported.as_ref().filter(|(source, _)| is_shown(source)) else { return };
        let listed = |found: &Diagnostic| ListedProblem {
            module: source.section_at(found.span.start()),
            severity: found.severity,
            offset: found.span.start(),
            message: found.message.clone(),
        };
        let mut problems: Vec<_> = diagnostics.iter().map(listed).chain(self.read.problems.iter().cloned()).collect();
        problems.sort_by_key(|problem| problem.offset);
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        self.survey = Arc::new(FileSurvey { modules: self.read.modules.clone(), problems, errors });
    }

    /// The canvas shows the module with this index, of so many.
    pub(crate) fn update(&mut self, canvas: &GraphCanvas, (index, count): (usize, usize), jobs: &Jobs) {
        let source = canvas.module().source();
        let is_same_file = self.read.first_module().is_some_and(|known| Arc::ptr_eq(known.source(), source));
        if !is_same_file {
            let source = source.clone();
            self.job = (count > 1 && source.text().len() <= MOST_BYTES).then(|| {
                jobs.spawn("Reading the other modules", move |progress| FileSurvey::of_file(&source, progress))
            });
        }
        if let Some(Ok(survey)) = Job::finished(&mut self.job) {
            self.read = Arc::new(survey);
            return self.merge();
        }
        let is_whole = is_same_file && count > 1 && self.read.modules.len() == count;
        if !is_whole && !self.read.first_module().is_some_and(|known| Arc::ptr_eq(known, canvas.module())) {
            self.read = Arc::new(FileSurvey::of_screen(canvas, index));
            self.merge();
        }
    }
}
