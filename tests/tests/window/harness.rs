//! A window without a display. Each action waits until the window has come to rest.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use mlirscope::window::{App, Document, DocumentOrigin, GraphCanvas, Surroundings};
use mlirscope_core::view::graph::BoxKey;

const PATIENCE: Duration = Duration::from_secs(120);
/// A window that still asks for frames after this many, with no job running, never rests.
const MOST_FRAMES: usize = 60;

#[derive(Default)]
pub(crate) struct State {
    app: Option<App>,
    copied: String,
}

pub(crate) struct Window {
    pub harness: Harness<'static, State>,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

impl Window {
    pub(crate) fn empty() -> Self {
        Self::with_settings(None)
    }

    pub(crate) fn with_settings(settings: Option<PathBuf>) -> Self {
        Self::in_surroundings(Surroundings { settings, ..Surroundings::default() })
    }

    pub(crate) fn in_surroundings(surroundings: Surroundings) -> Self {
        let mut surroundings = Some(surroundings);
        let frame = move |ui: &mut egui::Ui, state: &mut State| {
            let Some(app) = &mut state.app else {
                state.app = surroundings.take().map(|surroundings| App::new(ui.ctx(), surroundings));
                return;
            };
            app.show(ui);
            for command in ui.ctx().output(|output| output.commands.clone()) {
                if let egui::OutputCommand::CopyText(text) = command {
                    state.copied = text;
                }
            }
        };
        let builder = Harness::builder().with_size([1440.0, 900.0]).with_step_dt(0.1).with_theme(egui::Theme::Light);
        let mut window = Self { harness: builder.build_ui_state(frame, State::default()) };
        window.settle();
        window
    }

    /// With the outline and the source beside the graph, for the test to read.
    pub(crate) fn with(origin: DocumentOrigin) -> Self {
        let mut window = Self::first_opening(origin);
        window.show_outline_and_source();
        window
    }

    pub(crate) fn show_outline_and_source(&mut self) {
        let in_front = ["Problems", "Passes"]
            .into_iter()
            .find(|title| self.texts().iter().any(|text| text.starts_with(title) && text.ends_with(" pane")));
        for title in ["Outline", "Source"].into_iter().chain(in_front) {
            self.app_mut().run(&format!("Pane: {title}"));
            self.settle();
        }
    }

    pub(crate) fn first_opening(origin: DocumentOrigin) -> Self {
        let mut window = Self::empty();
        window.app_mut().open(origin);
        window.settle();
        window
    }

    pub(crate) fn with_text(text: &str) -> Self {
        Self::with(DocumentOrigin::Text { name: "test.mlir".into(), text: text.into() })
    }

    pub(crate) fn with_example(name: &str) -> Self {
        Self::with(DocumentOrigin::example(mlirscope_assets::example(name).expect("a bundled example")))
    }

    pub(crate) fn app(&self) -> &App {
        self.harness.state().app.as_ref().expect("the first frame has run")
    }

    pub(crate) fn app_mut(&mut self) -> &mut App {
        self.harness.state_mut().app.as_mut().expect("the first frame has run")
    }

    #[track_caller]
    pub(crate) fn document(&self) -> &Document {
        self.app().document().unwrap_or_else(|| panic!("no document is open: {:?}", self.texts()))
    }

    #[track_caller]
    pub(crate) fn canvas(&self) -> &GraphCanvas {
        &self.document().canvas
    }

    pub(crate) fn clipboard(&self) -> &str {
        &self.harness.state().copied
    }

    /// How long the window would sleep before drawing again.
    pub(crate) fn repaint_delay(&self) -> Duration {
        self.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay
    }

    /// Draws frames until no job runs and no frame is asked for.
    #[track_caller]
    pub(crate) fn settle(&mut self) {
        let started = Instant::now();
        let mut quiet = 0;
        let mut frames = 0;
        while quiet < 2 {
            while self.app().is_busy() {
                assert!(started.elapsed() < PATIENCE, "a job does not end");
                std::thread::sleep(Duration::from_millis(1));
                frames = 0;
            }
            self.harness.step();
            quiet = if self.app().is_busy() || self.repaint_delay().is_zero() { 0 } else { quiet + 1 };
            frames += 1;
            assert!(frames < MOST_FRAMES, "the window does not rest: {:?}", self.harness.ctx.repaint_causes());
        }
    }

    /// For what happens by itself, such as a reload.
    #[track_caller]
    pub(crate) fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_done(self) {
            assert!(started.elapsed() < PATIENCE, "it never happened: {:?}", self.texts());
            std::thread::sleep(Duration::from_millis(30));
            self.harness.step();
        }
        self.settle();
    }

    /// The label or value of everything on screen but the canvas.
    pub(crate) fn texts(&self) -> Vec<String> {
        let nodes = self
            .harness
            .root()
            .children_recursive()
            .filter(|node| node.accesskit_node().role() != egui::accesskit::Role::TextRun);
        nodes.flat_map(|node| [node.accesskit_node().label(), node.value()]).flatten().collect()
    }

    pub(crate) fn shows(&self, text: &str) -> bool {
        self.texts().iter().any(|shown| shown.contains(text))
    }

    #[track_caller]
    pub(crate) fn assert_shows(&self, text: &str) {
        assert!(self.shows(text), "{text:?} is not among {:#?}", self.texts());
    }

    /// The last widget with this label, or else the first whose label starts with it.
    #[track_caller]
    pub(crate) fn find<'a>(&'a self, label: &'a str) -> Node<'a> {
        let starts =
            |node: &Node| node.accesskit_node().label().or(node.value()).is_some_and(|text| text.starts_with(label));
        let found = self
            .harness
            .query_all_by_label(label)
            .last()
            .or_else(|| self.harness.root().children_recursive().find(starts));
        found.unwrap_or_else(|| panic!("{label:?} is not among {:#?}", self.texts()))
    }

    /// Whether a row or a line is shown as selected.
    #[track_caller]
    pub(crate) fn is_marked(&self, label: &str) -> bool {
        self.find(label).accesskit_node().toggled() == Some(egui::accesskit::Toggled::True)
    }

    #[track_caller]
    pub(crate) fn click(&mut self, label: &str) {
        let rect = self.find(label).rect();
        self.click_at(rect.center().min(rect.min + egui::vec2(100.0, 100.0)));
    }

    pub(crate) fn click_at(&mut self, at: Pos2) {
        self.press(at, PointerButton::Primary, Modifiers::NONE, 1);
    }

    pub(crate) fn press(&mut self, pos: Pos2, button: PointerButton, modifiers: Modifiers, times: usize) {
        self.harness.hover_at(pos);
        // Long enough for this not to make a double or triple click with the last.
        self.harness.run_steps(3);
        for pressed in [true, false].repeat(times) {
            self.harness.input_mut().events.push(Event::ModifiersChanged(modifiers));
            self.harness.input_mut().events.push(Event::PointerButton { pos, button, pressed, modifiers });
            self.harness.step();
        }
        self.harness.input_mut().events.push(Event::ModifiersChanged(Modifiers::NONE));
        self.settle();
    }

    pub(crate) fn drag(&mut self, from: Pos2, to: Pos2, modifiers: Modifiers) {
        let button = |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        let moves = [from.lerp(to, 0.5), to, to].map(Event::PointerMoved);
        let start = [Event::ModifiersChanged(modifiers), Event::PointerMoved(from), button(from, true)];
        for event in start.into_iter().chain(moves).chain([button(to, false), Event::ModifiersChanged(Modifiers::NONE)])
        {
            self.harness.input_mut().events.push(event);
            self.harness.step();
        }
        self.settle();
    }

    pub(crate) fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.settle();
    }

    pub(crate) fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Types into whatever has the focus.
    pub(crate) fn type_text(&mut self, text: &str) {
        self.send(Event::Text(text.into()));
    }

    /// Replaces the text of the field with this label.
    #[track_caller]
    pub(crate) fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.key(Modifiers::COMMAND, Key::A);
        self.type_text(text);
    }

    /// Replaces the text of a field, and presses Enter there.
    #[track_caller]
    pub(crate) fn enter(&mut self, label: &str, text: &str) {
        self.fill(label, text);
        self.key(Modifiers::NONE, Key::Enter);
    }

    /// Runs a command by its title in the palette.
    #[track_caller]
    pub(crate) fn command(&mut self, title: &str) {
        assert!(self.app_mut().run(title), "no enabled command is called {title:?}");
        self.settle();
    }

    pub(crate) fn drop_files(&mut self, paths: &[&str]) {
        self.harness.input_mut().dropped_files.extend(paths.iter().map(|path| Arc::new(Dropped(path.into())) as _));
        self.settle();
    }

    /// The first op whose text starts with `start`, such as `%sum`.
    #[track_caller]
    pub(crate) fn op(&self, start: &str) -> BoxKey {
        let found = self.document().module().ops().skip(1).find(|op| op.text().starts_with(start));
        BoxKey::of_op(found.unwrap_or_else(|| panic!("no op starts with {start:?}")).id())
    }

    /// A point in the heading of an op's box.
    #[track_caller]
    pub(crate) fn place_of(&self, start: &str) -> Pos2 {
        let rect = self.canvas().screen_rect(self.op(start)).expect("the op is in the scene");
        rect.center_top() + egui::vec2(0.0, 10.0 * self.canvas().camera.zoom as f32)
    }

    /// Selects an op and brings it into view.
    #[track_caller]
    pub(crate) fn select(&mut self, start: &str) {
        let key = self.op(start);
        self.app_mut().document_mut().expect("an open document").canvas.reveal(key);
        self.settle();
    }

    /// The text of the op that is selected.
    #[track_caller]
    pub(crate) fn selected_text(&self) -> &str {
        self.document().selected_op().expect("a selected op").text()
    }
}

/// Two functions, a call, a region, a fork and a join.
pub(crate) const SMALL: &str = r#"func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = "tf.Abs"(%x) {device = "/device:CPU:0"} : (tensor<4xf32>) -> tensor<4xf32> loc("first/abs")
  %b = "tf.Neg"(%a) {device = "/device:CPU:0", note = "left"} : (tensor<4xf32>) -> tensor<4xf32> loc("first/neg")
  %c = "tf_device.cluster"() ({
    %inner = "tf.Tanh"(%a) : (tensor<4xf32>) -> tensor<4xf32>
    tf_device.return %inner : tensor<4xf32>
  }) : () -> tensor<4xf32>
  %d = "tf.AddV2"(%b, %c) {device = "/device:GPU:0"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32> loc("second/add")
  %e = func.call @helper(%d) : (tensor<4xf32>) -> tensor<4xf32> loc("second/call")
  return %e : tensor<4xf32>
}
func.func private @helper(%y: tensor<4xf32>) -> tensor<4xf32> {
  %f = "tf.Relu"(%y) : (tensor<4xf32>) -> tensor<4xf32>
  return %f : tensor<4xf32>
}
"#;

/// One function with the ops `%v1` to `%v{length}`, each using the one before.
pub(crate) fn chain(length: usize) -> String {
    let op = |index| format!("  %v{index} = \"tf.Neg\"(%v{}) : (tensor<f32>) -> tensor<f32>\n", index - 1);
    format!("func.func @main(%v0: tensor<f32>) {{\n{}  return\n}}\n", (1..=length).map(op).collect::<String>())
}
