//! Where a device goes wrong: takes a capture, and shows the first wrong op, its tensors and an overlay.

mod pane;
mod strips;

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::Ui;
use mlirscope_core::analysis::verify::{Capture, DeviceFinding, Verification, VerifyError, VerifyOptions, verify};
use mlirscope_core::escaping::write_json;
use mlirscope_core::eval::Program;
use mlirscope_core::ir::{Module, ValueId};
use mlirscope_core::report::Reproducer;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::Overlay;

use crate::window::context::command::{Menu, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::{Host, PathAnswer};
use crate::window::context::inputs::{LoadedInputs, inputs_beside};
use crate::window::context::jobs::Job;
use crate::window::context::limits;
use crate::window::context::origin::DocumentOrigin;
use crate::window::context::pane::{GRAPH, Pane, PanePlace};
use crate::window::context::paths::Wanted;
use crate::window::context::plugin::Plugin;
use crate::window::context::reproducer::ReproducerRequest;
use crate::window::widgets::tensor_pair::{PairedViews, TensorPair};

const PANE: Pane = Pane { id: "device", title: "Device", place: PanePlace::Right };
const TENSORS: Pane = Pane { id: "device-tensors", title: "Model and device", place: PanePlace::Centre };
const OVERLAY: &str = "Device against model";

pub(crate) fn plugin() -> Box<dyn Plugin> {
    Box::<DeviceCheck>::default()
}

#[derive(Clone)]
enum CaptureOrigin {
    Paths(Vec<PathBuf>),
    /// An example's, with its file's name.
    Bundled(&'static str, &'static [u8]),
}

impl CaptureOrigin {
    fn title(&self) -> String {
        match self {
            Self::Paths(paths) => DocumentOrigin::Paths(paths.clone()).title(),
            Self::Bundled(name, _) => (*name).into(),
        }
    }
}

/// One tensor that is being looked at.
struct Examined {
    finding: DeviceFinding,
    pair: TensorPair,
    sentences: Vec<String>,
}

impl Examined {
    fn new(found: &Verification, finding: DeviceFinding) -> Self {
        let pair = if finding.is_image { TensorPair::of_image } else { TensorPair::new };
        Self { pair: pair(&finding.wrong), sentences: found.sentences(&finding), finding }
    }
}

struct Verified {
    found: Arc<Verification>,
    options: VerifyOptions,
    overlay: Arc<Overlay>,
    /// Each check's name, and the lines that close the report.
    names: Vec<String>,
    closing: Vec<String>,
    examined: Option<Examined>,
    /// An archive beside the capture or the model, to be offered for inputs that are missing.
    nearby: Option<PathBuf>,
}

impl Verified {
    /// The finding that is looked at, if it has ops to cut out.
    fn reproducible(&self) -> Option<&DeviceFinding> {
        Some(&self.examined.as_ref()?.finding).filter(|finding| !finding.stretch.is_empty())
    }

    fn reproduce(&self, document: &mut Document, host: &Host) {
        let Some(finding) = self.reproducible().cloned() else { return };
        let found = self.found.clone();
        let options = self.options.clone();
        let make = move |progress: &_| Ok(Reproducer::of_device(&found, &finding, &options, progress)?);
        document.ask_for_reproducer(ReproducerRequest::new("device", make), host);
    }
}

#[derive(Default)]
struct DeviceCheck {
    capture: Option<CaptureOrigin>,
    answer: Option<PathAnswer>,
    options: VerifyOptions,
    /// What the last verification was of. Another module, or other inputs, are verified anew.
    subject: Option<(Arc<Module>, LoadedInputs)>,
    job: Option<Job<Verified>>,
    outcome: Option<Result<Verified, String>>,
    examining: Option<Job<Option<Examined>>>,
    views: PairedViews,
    /// The selection as it was last followed.
    followed: Option<BoxKey>,
}

fn explain(cause: VerifyError) -> String {
    match &cause {
        VerifyError::Stopped { stop, .. } => format!("{cause}{}", limits::advice_on_stop(stop)),
        VerifyError::Inputs(cause) => limits::explain_input(cause),
        VerifyError::PastMemoryLimit(_) => format!("{cause}{}", limits::RAISE),
        _ => cause.to_string(),
    }
}

impl Plugin for DeviceCheck {
    fn take_files(&mut self, paths: &mut Vec<PathBuf>, document: &mut Document, host: &mut Host) {
        let Ok(entry) = document.inputs.entry_in(document.module()) else { return };
        let taken = Capture::among(paths, entry);
        if !taken.is_empty() {
            paths.retain(|path| !taken.contains(path));
            self.choose(CaptureOrigin::Paths(taken), host);
        }
    }

    fn update(&mut self, document: &mut Document, host: &mut Host) {
        if let (None, DocumentOrigin::Example(example)) = (&self.capture, &document.origin)
            && let Some((name, bytes)) = example.capture()
        {
            self.choose(CaptureOrigin::Bundled(name, bytes), host);
        }
        if let Some(path) = self.answer.as_ref().and_then(PathAnswer::take) {
            self.choose(CaptureOrigin::Paths(vec![path]), host);
        }
        let is_current = |(module, inputs): &(Arc<Module>, LoadedInputs)| {
            Arc::ptr_eq(module, document.module()) && !document.inputs.supersedes(inputs)
        };
        if !self.subject.as_ref().is_some_and(is_current) {
            self.start(document);
        }
        match Job::outcome(&mut self.job) {
            Some(Ok(verified)) => self.present(verified, document, host),
            Some(Err(cause)) => self.outcome = Some(Err(cause)),
            None => {}
        }
        self.follow_selection(document);
        if let (Some(Ok(Some(examined))), Some(Ok(verified))) = (Job::finished(&mut self.examining), &mut self.outcome)
        {
            verified.examined = Some(examined);
            self.views = PairedViews::default();
        }
    }

    fn commands(&self, _: &Document) -> Vec<UiCommand> {
        let command = |title, action: fn(&mut Self, &mut Host)| {
            UiCommand::new(Menu::Run, title, move |me, _, host| action(me, host)).group("Verify a device")
        };
        let reproduce = |me: &mut Self, document: &mut Document, host: &mut Host| {
            me.verified().into_iter().for_each(|verified| verified.reproduce(document, host));
        };
        vec![
            command("Against a capture…", |me, host| me.ask(false, host)),
            command("Against a folder of tensors…", |me, host| me.ask(true, host)),
            command("Export as JSON…", |me, host| me.export(host)).enabled(self.verified().is_some()).separated(),
            UiCommand::new(Menu::Run, "Make a reproducer", reproduce)
                .group("Verify a device")
                .enabled(self.verified().and_then(Verified::reproducible).is_some()),
        ]
    }

    fn panes(&self, _: &Document) -> Vec<Pane> {
        let has_tensors = self.verified().is_some_and(|verified| verified.examined.is_some());
        self.capture.iter().map(|_| PANE).chain(has_tensors.then_some(TENSORS)).collect()
    }

    fn pane(&mut self, id: &str, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        if id == PANE.id {
            return self.show(ui, document, host);
        }
        if let Some(Ok(Verified { examined: Some(examined), .. })) = &self.outcome {
            let titles = ["Expected, as the model computes it", "Found on the device"].map(String::from);
            self.views.show(&examined.finding.wrong, &examined.pair, titles, ui, document, host);
        }
    }

    fn overlays(&self, _: &Document) -> Vec<(&'static str, Arc<Overlay>)> {
        self.verified().map(|verified| (OVERLAY, verified.overlay.clone())).into_iter().collect()
    }

    fn edge_tooltip(&mut self, value: ValueId, ui: &mut Ui, _: &Document) {
        let Some(Verified { found, .. }) = self.verified() else { return };
        if let Some(check) = found.place_of(value).map(|place| &found.checks[place]) {
            let error = check.own.map(|own| format!("; largest error: {own}")).unwrap_or_default();
            ui.label(format!("On the device: {}{error}", check.verdict.name()));
        }
    }
}

impl DeviceCheck {
    fn verified(&self) -> Option<&Verified> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    fn ask(&mut self, for_folder: bool, host: &mut Host) {
        self.answer = Some(match for_folder {
            true => host.ask_for("The folder of the device's tensors", Wanted::Folder),
            false => host.ask_for_file("The device's tensors"),
        });
    }

    fn choose(&mut self, capture: CaptureOrigin, host: &mut Host) {
        self.capture = Some(capture);
        self.subject = None;
        host.show_pane(PANE.id);
    }

    fn start(&mut self, document: &Document) {
        let Some(origin) = self.capture.clone() else { return };
        let module = document.module().clone();
        let inputs = document.inputs.clone();
        let files = document.origin.files().to_vec();
        let mut options = self.options.clone();
        self.subject = Some((module.clone(), inputs.clone()));
        self.outcome = None;
        self.examining = None;
        self.job = Some(document.jobs.spawn("Verifying the device", move |progress| {
            options.entry = inputs.entry_in(&module)?.symbol_name().map(Into::into);
            options.inputs = inputs.given()?;
            options.limits = inputs.limits;
            let (capture, nearby) = match &origin {
                CaptureOrigin::Bundled(_, bytes) => (Capture::from_npz(bytes)?, None),
                CaptureOrigin::Paths(paths) => {
                    let beside = paths[0].parent().and_then(|folder| inputs_beside(&[folder.into()]));
                    (Capture::open(paths, options.limits.memory).map_err(explain)?, inputs_beside(paths).or(beside))
                }
            };
            let found = verify(&Program::new(module), &capture, &options, progress).map_err(explain)?;
            Ok(Verified {
                overlay: Arc::new(Overlay::of_verification(&found, &origin.title())),
                names: found.checks.iter().map(|check| found.short_name(check)).collect(),
                closing: found.closing(),
                examined: found.culprit.clone().map(|culprit| Examined::new(&found, culprit)),
                nearby: nearby.or_else(|| inputs_beside(&files)).filter(|_| found.lacks_inputs()),
                found: Arc::new(found),
                options,
            })
        }));
    }

    fn present(&mut self, verified: Verified, document: &mut Document, host: &mut Host) {
        document.overlay = Some(OVERLAY);
        if let Some(culprit) = &verified.found.culprit {
            document.canvas.reveal(BoxKey::of_value(verified.found.module.value(culprit.value)));
            host.show_pane(GRAPH.id);
        }
        self.followed = document.canvas.selected();
        self.views = PairedViews::default();
        self.outcome = Some(Ok(verified));
    }

    /// Selecting an op whose result was captured shows that tensor.
    fn follow_selection(&mut self, document: &Document) {
        let selected = document.canvas.selected();
        if std::mem::replace(&mut self.followed, selected) == selected {
            return;
        }
        let Some(Verified { found, .. }) = self.verified() else { return };
        let results = document.selected_op().into_iter().flat_map(|op| op.unwrapped().results());
        let values = selected.and_then(|key| key.value(&found.module)).into_iter().chain(results);
        let place = values.filter_map(|value| found.place_of(value.id())).min();
        if let Some(place) = place {
            self.examine(place, document);
        }
    }

    fn examine(&mut self, place: usize, document: &Document) {
        let Some(found) = self.verified().map(|verified| verified.found.clone()) else { return };
        let work = move |_: &_| Ok(found.examine(place).map(|finding| Examined::new(&found, finding)));
        self.examining = Some(document.jobs.spawn("Reading a tensor", work));
    }

    fn export(&self, host: &mut Host) {
        if let Some(found) = self.verified().map(|verified| verified.found.clone()) {
            host.save_as("device.json", move |out| write_json(out, &found.report()));
        }
    }
}
