//! A pass dump in the window: scrubbing through its snapshots, what each pass changed, and bisecting.
//!
//! The user's wishes are one [`Request`]. A worker turns it into a [`Stage`], one at a time, so scrubbing skips
//! what it passes over.

mod beside;
mod bisect;
mod commands;
mod details;
mod lists;
mod stage;
mod strip;
mod tensors;
mod track;

use std::sync::{Arc, OnceLock, mpsc};

use beside::Beside;
use bisect::Bisector;
use details::History;
use eframe::egui::{Color32, Ui};
use mlirscope_core::Progress;
use mlirscope_core::analysis::diff::{Change, Counts};
use mlirscope_core::analysis::dump::{Dump, Snapshot};
use mlirscope_core::ir::{Module, OpId};
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::Overlay;
use stage::{Mode, Order, Request, Stage, Staged};

use super::command::Command;
use super::debugger::inputs_beside;
use super::document::Document;
use super::jobs::{Job, JobError};
use super::origin::Origin;
use super::plugin::{Claim, Opening, Pane, Place, Plugin, SourceMark};
use super::shell::{PathAnswer, Shell};
use super::{panes, theme};

/// A dump of more snapshots opens with those hidden that changed nothing.
const MOST_SHOWN_UNASKED: usize = 60;
const OVERLAY: &str = "Pass changes";
const PASSES: Pane = Pane { id: "passes", title: "Passes", place: Place::Left };
const TEXT: Pane = Pane { id: "text diff", title: "Text diff", place: Place::Bottom };
const BISECT: Pane = Pane { id: "bisect", title: "Bisect", place: Place::Right };
const TENSORS: Pane = Pane { id: "wrong value", title: "Wrong value", place: Place::Centre };

/// What each snapshot changed; `None` for the first, and for one that cannot be read.
type Summaries = Arc<[OnceLock<Option<Counts>>]>;

#[derive(Default)]
struct Timeline {
    /// `None` for a document that is no dump.
    open: Option<Open>,
    other_file: Option<PathAnswer>,
}

struct Open {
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
    history: History,
    bisector: Bisector,
}

pub(super) fn plugin() -> Box<dyn Plugin> {
    Box::<Timeline>::default()
}

/// A failed pass is what its dump was made for. Files that name no pass were opened to be compared.
fn first_request(dump: &Dump) -> Request {
    let snapshots = dump.snapshots();
    let is_pair = snapshots.len() == 2 && snapshots.iter().all(|snapshot| snapshot.pass.is_none());
    let failed = snapshots.iter().position(|snapshot| snapshot.failed && !snapshot.cut_off);
    let mode = if is_pair { Mode::Merged } else { Mode::Snapshot };
    Request { at: failed.unwrap_or(is_pair.into()), mode, ..Request::default() }
}

/// Runs on a worker before anything is parsed. `None` leaves a source to open as plain modules.
pub(super) fn claim(opening: Opening, progress: &Progress) -> Result<Option<Claim>, JobError> {
    let dump = match opening {
        Opening::Paths(paths) => Dump::open(paths, progress)?,
        Opening::Source(source) if Dump::is_log(source) => Dump::from_source(source),
        Opening::Source(_) => return Ok(None),
    };
    let first = dump.module(first_request(&dump).at);
    let module = first.or_else(|cause| (0..dump.snapshots().len()).find_map(|it| dump.module(it).ok()).ok_or(cause))?;
    Ok(Some(Claim { module, state: Arc::new(dump) }))
}

fn colour(ui: &Ui, change: Change) -> Color32 {
    theme::colour(theme::scene_theme(ui).palette().tint(change.tint()))
}

/// Such as `+3 −1 Δ2`.
fn signed(counts: Counts) -> String {
    counts.nonzero().map(|(change, count)| format!("{}{count}", change.sign())).collect::<Vec<_>>().join(" ")
}

/// A pass's name where room is short, without its namespace and the word that nearly all end in.
fn short_title(snapshot: &Snapshot) -> &str {
    let title = snapshot.title().rsplit("::").next().unwrap_or_default();
    title.strip_suffix("Pass").filter(|rest| !rest.is_empty()).unwrap_or(title)
}

impl Open {
    fn new(dump: Arc<Dump>, document: &Document, earlier: Option<Self>) -> Self {
        let count = dump.snapshots().len();
        let summaries: Summaries = (0..count).map(|_| OnceLock::new()).collect();
        let (shared, filled) = (dump.clone(), summaries.clone());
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
            history: History::default(),
            bisector: Bisector::with_inputs(inputs_beside(document.origin.files())),
        };
        let Some(Self { wanted, stage, hides_unchanged, bisector, .. }) = earlier else { return fresh };
        let wanted = Request { wrong: None, ..wanted.within(count) };
        Self { wanted, stage, hides_unchanged, bisector: bisector.without_results(), ..fresh }
    }

    fn count(&self) -> usize {
        self.dump.snapshots().len()
    }

    fn summary(&self, index: usize) -> Option<Counts> {
        *self.summaries[index].get()?
    }

    fn is_idle(&self, index: usize) -> bool {
        let snapshot = &self.dump.snapshots()[index];
        self.summary(index).is_some_and(|counts| counts.total() == 0)
            && !snapshot.failed
            && snapshot.diagnostic.is_none()
    }

    /// The snapshots on the timeline. The one on screen is never hidden.
    fn visible(&self) -> Vec<usize> {
        (0..self.count()).filter(|&it| !self.hides_unchanged || it == self.wanted.at || !self.is_idle(it)).collect()
    }

    fn go(&mut self, snapshot: usize, reveal: Option<OpId>) {
        (self.wanted.at, self.reveal) = (snapshot, reveal);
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

    fn set_mode(&mut self, mode: Mode, document: &mut Document, shell: &mut Shell) {
        (self.wanted.mode, document.overlay) = (mode, Some(OVERLAY));
        shell.show_pane(panes::GRAPH.id);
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
                self.wanted.mode = Mode::Merged;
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
        let order = Order {
            dump: self.dump.clone(),
            request: self.wanted,
            from: self.stage.clone(),
            view: document.canvas.view().clone(),
            reveal: self.reveal.take(),
            reveal_merged,
            lost: self.lost.clone().filter(|_| document.canvas.selected().is_none()),
        };
        let (sender, receiver) = mpsc::channel();
        (self.on_its_way, self.arrived) = (Some(receiver), None);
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
            (self.stage, self.on_its_way) = (Arc::new(stage), None);
        } else if self.on_its_way.is_some() && !document.canvas.is_busy() {
            // It was cancelled, so the timeline goes back to what is on screen.
            (self.on_its_way, self.arrived, self.reveal) = (None, None, None);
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

    fn update(&mut self, document: &mut Document, shell: &mut Shell) {
        self.catch_up(document);
        self.remember_selection(document);
        if let Some(culprit) = self.bisector.update(shell) {
            (self.wanted.wrong, self.wanted.base) = (Some((culprit.snapshot, culprit.op)), None);
            document.overlay = Some(OVERLAY);
            self.go(culprit.snapshot, Some(culprit.op));
            shell.show_pane(panes::GRAPH.id);
        }
        self.history.update(shell);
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

impl Plugin for Timeline {
    fn update(&mut self, document: &mut Document, shell: &mut Shell) {
        if let Some(other) = self.other_file.as_ref().and_then(PathAnswer::take) {
            shell.open(Origin::Paths([document.origin.files(), &[other]].concat()));
        }
        let dump = document.claim.clone().and_then(|claim| claim.downcast::<Dump>().ok());
        match dump {
            Some(dump) if self.open.as_ref().is_none_or(|open| !Arc::ptr_eq(&open.dump, &dump)) => {
                if self.open.is_none() {
                    document.overlay = Some(OVERLAY);
                    shell.show_pane(PASSES.id);
                }
                if let [first, rest @ ..] = dump.left_out() {
                    let more = if rest.is_empty() { String::new() } else { format!(" (and {} more)", rest.len()) };
                    shell.notify(format!("Left out: {first}{more}"));
                }
                let mut open = Open::new(dump, document, self.open.take());
                open.order(document, None);
                self.open = Some(open);
            }
            Some(_) => self.open.iter_mut().for_each(|open| open.update(document, shell)),
            None => self.open = None,
        }
    }

    fn commands(&self, document: &Document) -> Vec<Command> {
        commands::all(self, document)
    }

    fn panes(&self, _: &Document) -> Vec<Pane> {
        let Some(open) = &self.open else { return Vec::new() };
        [PASSES, TEXT, BISECT].into_iter().chain(open.wanted.wrong.map(|_| TENSORS)).collect()
    }

    fn pane(&mut self, id: &str, ui: &mut Ui, document: &mut Document, shell: &mut Shell) {
        let Some(open) = &mut self.open else { return };
        match id {
            _ if id == PASSES.id => lists::passes(open, ui),
            _ if id == TEXT.id => lists::text(open, ui, document),
            _ if id == TENSORS.id => open.bisector.tensors(ui, document, shell),
            _ => bisect::pane(open, ui, document, shell),
        }
    }

    fn around_panes(&mut self, ui: &mut Ui, document: &mut Document, shell: &mut Shell) {
        self.open.iter_mut().for_each(|open| strip::show(open, ui, document, shell));
    }

    fn around_canvas(&mut self, ui: &mut Ui, document: &mut Document, _: &mut Shell) {
        let Some(open) = &mut self.open else { return };
        strip::banners(open, ui);
        open.beside.iter_mut().for_each(|beside| beside.show(ui, document));
    }

    fn export_caveat(&self) -> Option<&'static str> {
        let caveat = "Only the right half is drawn. The merged view has both snapshots in one picture.";
        self.open.as_ref()?.beside.as_ref().map(|_| caveat)
    }

    fn overlays(&self, _: &Document) -> Vec<(&'static str, Arc<Overlay>)> {
        self.open.iter().filter_map(|open| Some((OVERLAY, open.stage.overlay.clone()?))).collect()
    }

    fn source_mark(&self, op: OpId, _: &Document) -> Option<SourceMark> {
        let stage = &self.open.as_ref()?.stage;
        let change = stage.comparison.as_ref()?.merged.change(stage.in_merged(op)?);
        let tint = theme::colour(mlirscope_core::view::scene::Theme::Light.palette().tint(change.tint()));
        (change != Change::Same).then(|| SourceMark { background: Some(tint.gamma_multiply(0.12)), gutter: None })
    }

    fn inspector(&mut self, key: BoxKey, ui: &mut Ui, document: &mut Document, _: &mut Shell) {
        if let Some((open, op)) = self.open.as_mut().zip(key.as_op()) {
            details::show(open, op, ui, document);
        }
    }
}
