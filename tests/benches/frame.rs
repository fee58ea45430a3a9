//! A million ops in the window: the time and memory to the first frame, the time to open and close boxes, and the
//! processor's time for a frame at 1080p, UI plus tessellation, while panning and zooming. Then the same with every box
//! open, and frames with a tensor of 50 million elements in the Tensor pane.
//!
//! `FRAME_BENCH_FILE=model.mlir` measures a file in place of the generated graph.

use std::fs::File;
use std::hint::black_box;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::epaint::ClippedShape;
use egui::{Event, Modifiers, PointerButton, Pos2, Shape};
use mlirscope::window::{App, Camera, DocumentOrigin, Surroundings};
use mlirscope_core::ir::OpId;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::{Point, Rect, Scene};
use mlirscope_tests::{Scratch, peak_memory};

const OPS: usize = 1_000_000;
const FRAMES: usize = 600;
/// So many of the boxes that start closed are opened, each down to its innermost box.
const BOXES_OPENED: usize = 12;
const SCREEN: egui::Rect = egui::Rect { min: Pos2::ZERO, max: Pos2::new(1920.0, 1080.0) };

/// A training step: residual layers forwards, then backwards, each using what its forward layer kept.
fn write_training_step(text: &mut dyn Write) -> io::Result<()> {
    const TYPE: &str = "tensor<8x64xf32>";
    const OPS_PER_LAYER: usize = 25;
    let layers = OPS / OPS_PER_LAYER / 2;
    writeln!(text, "func.func @main(%v0: {TYPE}) -> {TYPE} {{")?;
    for value in 1..=OPS {
        let (layer, step) = ((value - 1) / OPS_PER_LAYER, (value - 1) % OPS_PER_LAYER);
        let (first, second) = match step {
            0..3 => (layer * OPS_PER_LAYER, layer * OPS_PER_LAYER),
            3 | 4 => (value - 3, value - 1),
            10 | 18 if layer >= layers => (value - 1, OPS - value),
            _ if step % 4 == 0 => (value - 1, value - step - 1),
            _ => (value - 1, value - 2),
        };
        let name = ["add", "multiply", "maximum", "subtract", "divide"][step % 5];
        let scope = format!("block_{}/layer_{layer}/{name}", layer / 50);
        writeln!(text, "  %v{value} = stablehlo.{name} %v{first}, %v{second} : {TYPE} loc(\"{scope}\")")?;
    }
    writeln!(text, "  return %v{OPS} : {TYPE}\n}}")?;
    text.flush()
}

struct Stage {
    ctx: egui::Context,
    app: App,
}

impl Stage {
    fn new() -> Self {
        let ctx = egui::Context::default();
        let mut stage = Self { app: App::new(&ctx, Surroundings::default()), ctx };
        stage.frame();
        stage
    }

    fn run(&mut self, events: Vec<Event>) -> egui::FullOutput {
        let input =
            egui::RawInput { screen_rect: Some(SCREEN), max_texture_side: Some(8192), events, ..Default::default() };
        let mut output = self.ctx.run_ui(input, |ui| self.app.show(ui));
        output.textures_delta.clear();
        output
    }

    fn frame_with(&mut self, events: Vec<Event>) -> Duration {
        let started = Instant::now();
        let output = self.run(events);
        black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        started.elapsed()
    }

    fn frame(&mut self) -> Duration {
        self.frame_with(vec![Event::PointerMoved(SCREEN.center())])
    }

    /// Draws frames until a text that starts like this is on screen, and says where.
    fn wait_for(&mut self, start: &str) -> Pos2 {
        let place = |clipped: ClippedShape| match clipped.shape {
            Shape::Text(text) if text.galley.text().starts_with(start) => Some(text.visual_bounding_rect().center()),
            _ => None,
        };
        let mut frames = (0..20).map(|_| {
            self.settle();
            self.run(Vec::new()).shapes
        });
        frames.find_map(|shapes| shapes.into_iter().find_map(place)).unwrap_or_else(|| panic!("{start:?} is not shown"))
    }

    fn click(&mut self, pos: Pos2) {
        self.run(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            self.run(vec![Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            }]);
        }
    }

    fn settle(&mut self) {
        while self.app.is_busy() {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.frame();
    }

    fn frame_at(&mut self, camera: Camera) -> Duration {
        self.app.document_mut().expect("the graph is open").canvas.camera = camera;
        self.frame()
    }

    fn scene(&self) -> Arc<Scene> {
        self.app.document().expect("the graph is open").canvas.scene().clone()
    }

    /// The time from asking to the frame that shows it.
    fn set_open(&mut self, key: BoxKey, open: bool) -> Duration {
        self.settle();
        let started = Instant::now();
        self.app.document_mut().expect("the graph is open").canvas.set_open(key, open);
        self.settle();
        started.elapsed()
    }

    /// Opens a box and the first closed one in it, and so on, and closes them again.
    fn open_and_close(&mut self, key: BoxKey, times: &mut Vec<Duration>) {
        times.push(self.set_open(key, true));
        let scene = self.scene();
        let is_inside = |inner: BoxKey| inner != key && scene.path(inner).contains(&key);
        if let Some((inner, _)) = scene.containers().find(|&(inner, open)| !open && is_inside(inner)) {
            self.open_and_close(inner, times);
        }
        times.push(self.set_open(key, false));
    }

    fn report_opening(&mut self) {
        let scene = self.scene();
        let mut times = Vec::new();
        for (key, _) in scene.containers().filter(|(_, open)| !open).take(BOXES_OPENED) {
            self.open_and_close(key, &mut times);
        }
        times.sort();
        if let Some(longest) = times.last() {
            println!(
                "opening or closing, {} times: median {:.2?}, longest {longest:.2?}",
                times.len(),
                times[times.len() / 2]
            );
        }
    }

    fn report_journeys(&mut self) {
        let scene = self.scene();
        let ops = scene.graph().module().ops();
        let stops = ops.clone().skip(ops.len() / 20).step_by(ops.len() / (FRAMES / 60));
        let stops: Vec<_> = stops.filter_map(|op| scene.rect_of(BoxKey::of_op(op.id()))).collect();
        let whole = 700.0 / scene.bounds().height.max(scene.bounds().width);
        let pans =
            [1.0, 0.5, 0.35, 0.2, 0.1, 0.02, 0.002].map(|zoom| (format!("pan at {zoom}"), journey(&stops, |_| zoom)));
        let there_and_back = |frame: usize| 2.0 * (whole / 2.0).powf((frame as f64 * 2.0 / FRAMES as f64 - 1.0).abs());
        let zoom = ("zoom from the whole to 2 and back".into(), journey(&stops, there_and_back));
        for (name, cameras) in pans.into_iter().chain([zoom]) {
            report(&name, cameras.into_iter().map(|camera| self.frame_at(camera)).collect());
        }
    }
}

/// Where the camera is in each frame. Every 60 frames it moves to another op; in between it pans 25 pixels a frame.
fn journey(stops: &[Rect], zoom: impl Fn(usize) -> f64) -> Vec<Camera> {
    let camera = |frame: usize| {
        let (Point { x, y }, zoom) = (stops[frame / 60].center(), zoom(frame));
        Camera { centre: Point { x, y: y + (frame % 60) as f64 * 25.0 / zoom }, zoom }
    };
    (0..FRAMES).map(camera).collect()
}

fn report(name: &str, mut times: Vec<Duration>) {
    times.sort();
    println!("{name}: median {:.2?}, 95th percentile {:.2?}", times[FRAMES / 2], times[FRAMES * 95 / 100]);
}

/// The pointer wanders over the heat map, and then the wheel scrolls the table, so that every frame has new text.
fn large_tensor() {
    const TYPE: &str = "tensor<5000x10000xf32>";
    let text = format!("func.func @main(%x: {TYPE}) -> {TYPE} {{ return %x : {TYPE} }}");
    let mut stage = Stage::new();
    stage.app.open(DocumentOrigin::Text { name: "tensor".into(), text: text.into() });
    stage.wait_for("@main");
    let started = Instant::now();
    assert!(stage.app.run("Run"));
    let over_map = stage.wait_for("extreme of each") - egui::vec2(0.0, 60.0);
    println!("50 million elements made up, summed up and mapped after {:.2?}", started.elapsed());
    let wander = |frame: usize| Event::PointerMoved(over_map + egui::vec2((frame % 80) as f32, (frame / 80) as f32));
    report("heat map", (0..FRAMES).map(|frame| stage.frame_with(vec![wander(frame)])).collect());

    stage.click(over_map);
    stage.wait_for("Go to index");
    let wheel = Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: egui::vec2(-5.0, -60.0),
        phase: egui::TouchPhase::Move,
        modifiers: Modifiers::NONE,
    };
    report("table", (0..FRAMES).map(|frame| stage.frame_with(vec![wander(frame), wheel.clone()])).collect());
}

fn main() {
    let scratch = Scratch::default();
    let generated = || {
        let path = PathBuf::from(scratch.file("generated.mlir", ""));
        File::create(&path).and_then(|file| write_training_step(&mut BufWriter::new(file))).expect("room for the file");
        path
    };
    let path = std::env::var_os("FRAME_BENCH_FILE").map_or_else(generated, PathBuf::from);
    let mut stage = Stage::new();
    let started = Instant::now();
    stage.app.open(DocumentOrigin::path(path));
    stage.settle();
    let ops = stage.scene().graph().module().ops().len();
    println!("{ops} ops on screen after {:.2?}, {}", started.elapsed(), peak_memory());
    stage.report_opening();

    let started = Instant::now();
    stage.app.document_mut().expect("the graph is open").reveal(OpId::new(ops / 2));
    stage.settle();
    println!("the boxes around one op open after {:.2?}", started.elapsed());
    stage.report_journeys();

    assert!(stage.app.run("Clear the trace, search or selection"));
    let started = Instant::now();
    assert!(stage.app.run("Open every box"));
    stage.settle();
    println!("every box open after {:.2?}, {}", started.elapsed(), peak_memory());
    assert_eq!(stage.scene().closed_count(), 0);
    stage.report_journeys();
    if let Some((last, _)) = stage.scene().containers().last() {
        println!("the last of them closed after {:.2?}", stage.set_open(last, false));
    }
    drop(stage);
    large_tensor();
}
