//! A pass dump in the window: scrubbing through its snapshots, what each pass changed, and bisecting.
//!
//! The user's wishes are one [`Request`]. A worker turns it into a [`Stage`], one at a time, so scrubbing skips
//! what it passes over.

mod bisect;
mod bisector;
mod commands;
mod details;
mod hooks;
mod labels;
mod lists;
mod op_history;
mod stage;
mod strip;
mod track;

use std::sync::{Arc, OnceLock, mpsc};

use bisector::Bisector;
use mlirscope_core::Progress;
use mlirscope_core::analysis::diff::Counts;
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::ir::{Module, OpId};
use mlirscope_core::source::When;
use mlirscope_core::view::graph::BoxKey;
use op_history::OpHistory;
use stage::{DiffMode, Request, Stage, StageOrder, Staged};

use crate::window::context::document::Document;
use crate::window::context::host::{Host, PathAnswer};
use crate::window::context::jobs::{Job, JobError};
use crate::window::context::pane::{self, Pane, PanePlace};
use crate::window::context::plugin::{Claim, Opening, Plugin};
use crate::window::widgets::beside::Beside;

/// A dump of more snapshots opens with those hidden that changed nothing.
const MOST_SHOWN_UNASKED: usize = 60;
const OVERLAY: &str = "Pass changes";
const PASSES: Pane = Pane { id: "passes", title: "Passes", place: PanePlace::Left };
const TEXT: Pane = Pane { id: "text diff", title: "Text diff", place: PanePlace::Bottom };
const BISECT: Pane = Pane { id: "bisect", title: "Bisect", place: PanePlace::Right };
const TENSORS: Pane = Pane { id: "wrong value", title: "Wrong value", place: PanePlace::Centre };

/// What each snapshot changed; `None` for the first, and for one that cannot be read.
type Summaries = Arc<[OnceLock<Option<Counts>>]>;

#[derive(Default)]
struct Timeline {
    /// `None` for a document that is no dump.
    open: Option<OpenDump>,
    other_file: Option<PathAnswer>,
}

struct OpenDump {
    dump: Arc<Dump>,
    wanted: Request,
    stage: Arc<Stage>,
    on_its_way: Option<mpsc::Receiver<Staged>>,
    arrived: Option<Staged>,
    /// An op of the wanted snapshot to select once it is shown.
    reveal: Option<OpId>,
    /// The op that was selected last, to select again if a pass removes it and the user scrubs back.
    lost: Option<(Arc<Module>, OpId)>,
    summaries: Summaries,
    _summarising: Job<()>,
    hides_unchanged: bool,
    /// The snapshot that the list of passes last scrolled to.
    listed: Option<usize>,
    beside: Option<Beside>,
    history: OpHistory,
    bisector: Bisector,
}

pub(crate) fn plugin() -> Box<dyn Plugin> {
    Box::<Timeline>::default()
}

/// A failed pass is what its dump was made for. Files that name no pass were opened to be compared.
fn first_request(dump: &Dump) -> Request {
    let snapshots = dump.snapshots();
    let is_pair = dump.programs()[0].snapshots.len() == 2 && snapshots.iter().all(|snapshot| snapshot.pass.is_none());
    let failed = snapshots.iter().position(|snapshot| snapshot.failed && !snapshot.cut_off);
    let mode = if is_pair { DiffMode::Merged } else { DiffMode::Snapshot };
    Request { at: failed.unwrap_or(is_pair.into()), mode, ..Request::default() }
}

/// Runs on a worker before anything is parsed. `None` leaves a source to open as plain modules.
pub(crate) fn claim(opening: Opening, progress: &Progress) -> Result<Option<Claim>, JobError> {
    let dump = match opening {
        Opening::Paths(paths) => Dump::open(paths, progress)?,
        Opening::Source(source) if Dump::is_log(source) => Dump::from_source(source),
        Opening::Source(_) => return Ok(None),
    };
    let first = dump.module(first_request(&dump).at);
    let module = first.or_else(|cause| (0..dump.snapshots().len()).find_map(|it| dump.module(it).ok()).ok_or(cause))?;
    Ok(Some(Claim { module, state: Arc::new(dump) }))
}

impl OpenDump {
    fn new(dump: Arc<Dump>, document: &Document, earlier: Option<Self>) -> Self {
        let count = dump.snapshots().len();
        let summaries: Summaries = (0..count).map(|_| OnceLock::new()).collect();
        let shared = dump.clone();
        let filled = summaries.clone();
        let summarising = document.jobs.spawn("Comparing the passes", move |progress| {
            for (index, summary) in filled.iter().enumerate() {
                progress.report(index, count)?;
                summary.get_or_init(|| shared.changes(index).ok().flatten());
            }
            Ok(())
        });
        // In a large dump, passes would go on vanishing from the track for a while.
        let hides_unchanged = count > MOST_SHOWN_UNASKED && dump.is_small();
        let fresh = Self {
            wanted: first_request(&dump),
            stage: Arc::new(Stage::bare(&dump, document.module().clone(), first_request(&dump))),
            dump,
            on_its_way: None,
            arrived: None,
            reveal: None,
            lost: None,
            summaries,
            _summarising: summarising,
            hides_unchanged,
            listed: None,
            beside: None,
            history: OpHistory::default(),
            bisector: Bisector::default(),
        };
        let Some(Self { wanted, stage, hides_unchanged, bisector, .. }) = earlier else { return fresh };
        let wanted = Request { wrong: None, ..wanted.within(count) };
        Self { wanted, stage, hides_unchanged, bisector: bisector.without_results(), ..fresh }
    }

    fn count(&self) -> usize {
        self.dump.snapshots().len()
    }

    /// The snapshots of the program on screen.
    fn program(&self) -> std::ops::Range<usize> {
        self.dump.program_of(self.wanted.at).snapshots.clone()
    }

    fn summary(&self, index: usize) -> Option<Counts> {
        *self.summaries[index].get()?
    }

    fn is_idle(&self, index: usize) -> bool {
        let snapshot = &self.dump.snapshots()[index];
        self.summary(index).is_some_and(|counts| counts.total() == 0) && snapshot.breakdown().is_none()
    }

    /// Whether it is what one pass was given, and so only repeats what the last gave. It is listed once it is seen to differ.
    fn is_echo(&self, index: usize) -> bool {
        let snapshots = self.dump.snapshots();
        let follows_a_pass =
            index > self.dump.program_of(index).snapshots.start && snapshots[index - 1].when == When::After;
        let is_before = snapshots[index].when == When::Before && snapshots[index].pass.is_some();
        let is_pending = self.summaries[index].get().is_none() && snapshots[index].breakdown().is_none();
        follows_a_pass && is_before && (is_pending || self.is_idle(index))
    }

    /// The snapshots on the timeline. The one on screen is never hidden.
    fn visible(&self) -> Vec<usize> {
        let is_hidden = |index: usize| self.is_echo(index) || self.hides_unchanged && self.is_idle(index);
        self.program().filter(|&index| index == self.wanted.at || !is_hidden(index)).collect()
    }

    fn go(&mut self, snapshot: usize, reveal: Option<OpId>) {
        self.wanted.at = snapshot;
        self.reveal = reveal;
    }

    fn neighbour(&self, forwards: bool) -> Option<usize> {
        let mut visible = self.visible().into_iter();
        if forwards { visible.find(|&it| it > self.wanted.at) } else { visible.rfind(|&it| it < self.wanted.at) }
    }

    fn step(&mut self, forwards: bool) {
        self.go(self.neighbour(forwards).unwrap_or(self.wanted.at), None);
    }

    /// Compares with this snapshot from now on; a second time, with the previous one again.
    fn pin(&mut self, snapshot: usize) {
        self.wanted.base = Some(snapshot).filter(|_| self.wanted.base != Some(snapshot));
    }

    fn set_mode(&mut self, mode: DiffMode, document: &mut Document, host: &mut Host) {
        self.wanted.mode = mode;
        document.overlay = Some(OVERLAY);
        host.show_pane(pane::GRAPH.id);
    }

    /// The op of the merged graph that is selected on either canvas.
    fn selected(&self, document: &Document) -> Option<OpId> {
        let removed = self.beside.as_ref().and_then(Beside::selected).zip(self.stage.comparison.as_ref());
        let here = document.canvas.selected().and_then(BoxKey::as_op).and_then(|op| self.stage.in_merged(op));
        here.or_else(|| removed.and_then(|(op, comparison)| comparison.merged.of_before(op)))
    }

    /// Selects an op of the merged graph, wherever it is drawn. A removed one needs a mode that shows it.
    fn show(&mut self, op: OpId, document: &mut Document) {
        let Some(merged) = self.stage.comparison.as_ref().map(|comparison| &comparison.merged) else { return };
        match (self.stage.of_merged(op), merged.in_before(op), &mut self.beside) {
            (Some(shown), ..) => document.reveal(shown),
            (None, Some(old), Some(beside)) => beside.reveal(old, document),
            _ => {
                self.wanted.mode = DiffMode::Merged;
                self.order(document, Some(op));
            }
        }
    }

    fn step_change(&mut self, forwards: bool, document: &mut Document) {
        let stops = self.stage.comparison.as_ref().map_or(&[][..], |comparison| &comparison.stops);
        let here = self.selected(document);
        let next = if forwards {
            stops.iter().find(|&&stop| Some(stop) > here).or(stops.first())
        } else {
            stops.iter().rfind(|&&stop| Some(stop) < here).or(stops.last())
        };
        if let Some(&next) = next {
            self.show(next, document);
        }
    }

    fn order(&mut self, document: &mut Document, reveal_merged: Option<OpId>) {
        let order = StageOrder {
            dump: self.dump.clone(),
            request: self.wanted,
            from: self.stage.clone(),
            view: document.canvas.view().clone(),
            reveal: self.reveal.take(),
            reveal_merged,
            lost: self.lost.clone().filter(|_| document.canvas.selected().is_none()),
        };
        let (sender, receiver) = mpsc::channel();
        self.on_its_way = Some(receiver);
        self.arrived = None;
        document.canvas.swap("Reading the snapshot", move |shown, progress| {
            let (swap, staged) = order.fill(shown, progress)?;
            // A later order may have taken this one's place.
            _ = sender.send(staged);
            Ok(swap)
        });
    }

    /// Takes up the stage whose module the canvas has just come to show, and orders the next.
    fn catch_up(&mut self, document: &mut Document) {
        self.arrived = self.arrived.take().or_else(|| self.on_its_way.as_ref()?.try_recv().ok());
        if let Some(Staged { stage, before, found }) =
            self.arrived.take_if(|it| Arc::ptr_eq(it.stage.shown(), document.module()))
        {
            self.beside = before.map(|before| Beside::new(before, document));
            if let Some(op) = found.filter(|_| document.canvas.selected().is_none()) {
                document.canvas.select([BoxKey::of_op(op)]);
            }
            self.stage = Arc::new(stage);
            self.on_its_way = None;
        } else if self.on_its_way.is_some() && !document.canvas.is_busy() {
            // It was cancelled, so the timeline goes back to what is on screen.
            self.on_its_way = None;
            self.arrived = None;
            self.reveal = None;
            self.wanted = self.stage.request.within(self.count());
        }
    }

    /// Only a selection that a pass took away is kept in mind, not one that the user let go.
    fn remember_selection(&mut self, document: &Document) {
        match document.canvas.selected() {
            Some(key) => {
                let op = key.as_op().and_then(|op| self.stage.in_snapshot(op));
                self.lost = op.map(|op| (self.stage.snapshot.clone(), op));
            }
            None => _ = self.lost.take_if(|(module, _)| Arc::ptr_eq(module, &self.stage.snapshot)),
        }
    }

    fn update(&mut self, document: &mut Document, host: &mut Host) {
        self.catch_up(document);
        self.remember_selection(document);
        if let Some((snapshot, op)) = self.bisector.update(host) {
            self.wanted.wrong = Some((snapshot, op));
            self.wanted.base = None;
            document.overlay = Some(OVERLAY);
            self.go(snapshot, Some(op));
            host.show_pane(pane::GRAPH.id);
        }
        self.history.update(host);
        if self.on_its_way.is_some() {
            return;
        }
        if let Some(beside) = &mut self.beside {
            beside.update(document);
        }
        if self.wanted != self.stage.request.within(self.count()) {
            self.order(document, None);
        } else if let Some(op) = self.reveal.take().and_then(|op| self.stage.of_snapshot(op)) {
            document.reveal(op);
        }
    }
}
