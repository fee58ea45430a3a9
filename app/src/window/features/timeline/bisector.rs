//! A dump's bisection: its settings, its job and what it found.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use eframe::egui::{DragValue, Ui};
use mlirscope_core::analysis::bisect::{BisectOptions, Bisection, Culprit, Stretch, Trial, Unchecked};
use mlirscope_core::analysis::contrast::Tolerances;
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::ir::OpId;

use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::inputs::LoadedInputs;
use crate::window::context::jobs::Job;
use crate::window::widgets;
use crate::window::widgets::tensor_pair::{PairedViews, TensorPair};

pub(super) struct BisectOutcome {
    pub found: Bisection,
    pub options: BisectOptions,
    /// The wrong op, in its snapshot's own module.
    pub wrong: Option<(usize, OpId)>,
    pub tensors: Option<TensorPair>,
    pub stretches: Vec<Stretch>,
    pub unchecked: Vec<Stretch>,
}

impl BisectOutcome {
    /// Slow: call it on a worker.
    pub(super) fn new(found: Bisection, options: BisectOptions, dump: &Dump) -> Self {
        let culprit = found.culprit.as_ref();
        Self {
            wrong: culprit.and_then(|it| Some((it.snapshot, it.op_in(&*dump.module(it.snapshot).ok()?)?))),
            tensors: culprit.and_then(Culprit::wrong_value).map(TensorPair::new),
            stretches: found.stretches(dump),
            unchecked: found.unchecked_stretches(dump),
            found,
            options,
        }
    }
}

#[derive(Default)]
pub(super) struct Bisector {
    pub tolerances: Tolerances,
    /// Those that it was last started on.
    pub inputs: LoadedInputs,
    pub job: Option<Job<BisectOutcome>>,
    /// What the job has found so far, each time that it says.
    pub interim: Option<Receiver<BisectOutcome>>,
    pub finding: Option<Arc<BisectOutcome>>,
    views: PairedViews,
}

impl Bisector {
    pub(super) fn without_results(self) -> Self {
        Self { job: None, interim: None, finding: None, ..self }
    }

    pub(super) fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// Bisecting takes too long to start again unasked.
    pub(super) fn is_outdated(&self, outcome: &BisectOutcome, document: &Document) -> bool {
        document.inputs.supersedes(&self.inputs) || outcome.options.tolerances != self.tolerances
    }

    pub(super) fn found(&self) -> Option<&Bisection> {
        self.finding.as_ref().map(|finding| &finding.found)
    }

    pub(super) fn trial(&self, snapshot: usize) -> Option<&Trial> {
        self.found()?.trials.get(snapshot)
    }

    /// Why a snapshot's verdict may not be the whole truth.
    pub(super) fn doubts(&self, snapshot: usize) -> &[Unchecked] {
        let all = self.found().map_or(&[][..], |found| &found.unchecked);
        &all[all.partition_point(|it| it.snapshot < snapshot)..all.partition_point(|it| it.snapshot <= snapshot)]
    }

    pub(super) fn has_tensors(&self) -> bool {
        self.finding.as_ref().is_some_and(|finding| finding.tensors.is_some())
    }

    /// Gives the wrong op once, when it has just been found.
    pub(super) fn update(&mut self, host: &mut Host) -> Option<(usize, OpId)> {
        let ended = host.result_of(&mut self.job);
        let interim = self.interim.as_ref().and_then(|receiver| receiver.try_iter().last());
        let outcome = ended.or(interim)?;
        let is_new = self.finding.as_ref().is_none_or(|known| known.wrong != outcome.wrong);
        if is_new {
            self.views = PairedViews::default();
        }
        self.finding.insert(Arc::new(outcome)).wrong.filter(|_| is_new)
    }

    pub(super) fn tensors(&mut self, ui: &mut Ui, document: &Document, host: &mut Host) {
        let Some(BisectOutcome { found, tensors, .. }) = self.finding.as_deref() else { return };
        if let Some((culprit, pair)) = found.culprit.as_ref().zip(tensors.as_ref())
            && let Some(wrong) = culprit.wrong_value()
        {
            let titles = [("Expected, as", culprit.reference), ("Found", culprit.snapshot)];
            let titles = titles.map(|(what, snapshot)| format!("{what} in snapshot {}", snapshot + 1));
            self.views.show(wrong, pair, titles, ui, document, host);
        }
    }

    pub(super) fn settings(&mut self, ui: &mut Ui, document: &Document, host: &mut Host) {
        widgets::inputs::summary(ui, &document.inputs, host);
        let tolerances = &mut self.tolerances;
        let fields = [
            ("Relative", "How far a float may move, as a share of its size", &mut tolerances.relative),
            ("Absolute", "How far a float may move, added to the relative tolerance", &mut tolerances.absolute),
            ("Steps", "How many steps a quantized result, or one narrower than f32, may move", &mut tolerances.steps),
        ];
        for (name, help, value) in fields {
            let speed = (*value * 0.02).max(1e-9);
            let spell = |value: f64, _| {
                if value < 0.01 && value > 0.0 { format!("{value:.1e}") } else { format!("{value:.2}") }
            };
            let field = DragValue::new(value).range(0.0..=1e9).speed(speed).max_decimals(12).custom_formatter(spell);
            widgets::field(ui, name, |ui| _ = ui.add(field).on_hover_text(help));
        }
    }
}
