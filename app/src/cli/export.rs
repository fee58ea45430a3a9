//! `mlirscope export`: draws a module without a display, or writes it as MLIR text.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;
use mlirscope_core::files::{FileKind, check_outputs, write_atomically};
use mlirscope_core::import;
use mlirscope_core::ir::Module;
use mlirscope_core::source::Source;
use mlirscope_core::view::graph::{BoxKey, Expansion, Graph, Grouping, View, ViewScope};
use mlirscope_core::view::overlays::OverlayKind;
use mlirscope_core::view::scene::{Overlay, Rect, Scene};

use super::picture::{Style, lay_out, picture_output, write_picture};
use super::{CommandOutcome, Failure, Terminal, input};

const EXAMPLES: &str = "\
Examples:
  mlirscope export model.mlir -o model.png
  mlirscope export model.mlir -o body.svg --function body --expand all --theme dark
  mlirscope export model.mlir -o devices.png --group device --overlay device
  mlirscope export model.mlir -o block.png --select loc:block_3/ --scale 3
  mlirscope export model.tflite -o third.svg --layer 3 --direction right
  mlirscope export passes.log -o fifth.png --module 5
  mlirscope export model.tflite -o model.mlir";

const MOST_NAMED: usize = 8;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The model to draw; `-` is standard input
    file: PathBuf,
    /// Where to write; the extension picks png, svg, dot, json, or mlir for text with its weights
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Which module of the file, from 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    module: usize,
    /// Draw only the function of this name
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Draw only the ops that a search finds, such as `op:conv loc:block_3`
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
    select: Option<String>,
    /// Which boxes are open
    #[arg(long, value_enum, default_value_t = Expand::Auto)]
    expand: Expand,
    /// Put ops into boxes that the IR does not have
    #[arg(long, value_enum, default_value_t = Group::Auto)]
    group: Group,
    /// Open each run of repeated layers to this one, from 1, or to `all`
    #[arg(long, value_name = "N|all", value_parser = layer_choice)]
    layer: Option<LayerChoice>,
    /// Which way edges run
    #[arg(long, value_enum, default_value_t = Direction::Down)]
    direction: Direction,
    /// What the colours mean
    #[arg(long, value_enum, default_value_t = Colouring::Auto)]
    overlay: Colouring,
    /// Draw only this rectangle, in the points that JSON gives
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_parser = rectangle, allow_hyphen_values = true)]
    area: Option<Rect>,
    #[command(flatten)]
    style: Style,
}

#[derive(Clone, Copy, ValueEnum)]
enum Expand {
    /// As many as stay readable
    Auto,
    All,
    None,
}

#[derive(Clone, Copy, ValueEnum)]
enum Group {
    /// Only large functions: by repeated layers and name scopes
    Auto,
    None,
    Device,
    /// By the name scopes in locations
    Scope,
}

#[derive(Clone, Copy, ValueEnum)]
enum Colouring {
    /// Quantization if the module has any, else none
    Auto,
    /// Each op's family
    None,
    #[value(alias = "quant")]
    Quantization,
    Device,
    Dialect,
    Size,
    Parameters,
    Multiplications,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Direction {
    Down,
    Right,
}

#[derive(Clone, Copy)]
enum LayerChoice {
    All,
    One(NonZeroUsize),
}

fn layer_choice(text: &str) -> Result<LayerChoice, String> {
    match text {
        "all" => Ok(LayerChoice::All),
        _ => text.parse().map(LayerChoice::One).map_err(|_| "expected a number from 1, or `all`".into()),
    }
}

/// Opens the runs that a scene shows closed.
fn open_runs(scene: &Scene, choice: LayerChoice, view: &mut View) -> Result<(), Failure> {
    let runs: Vec<BoxKey> = scene.runs().collect();
    let longest = runs.iter().map(|&run| scene.children(Some(run)).len()).max();
    match (choice, longest) {
        (_, None) => return Err("`--layer` needs repeated layers, and this picture has none".into()),
        (LayerChoice::All, _) => runs.into_iter().for_each(|run| view.set_all_layers(run, true)),
        (LayerChoice::One(number), Some(longest)) if number.get() > longest => {
            return Err(format!("there is no layer {number}; the longest run has {longest}").into());
        }
        (LayerChoice::One(number), _) => {
            let layers = runs.into_iter().filter_map(|run| scene.children(Some(run)).get(number.get() - 1).copied());
            layers.for_each(|layer| scene.pick_layer(layer, view));
        }
    }
    Ok(())
}

fn rectangle(text: &str) -> Result<Rect, String> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    match numbers.as_deref() {
        Some(&[x, y, width, height]) if width > 0.0 && height > 0.0 => Ok(Rect { x, y, width, height }),
        _ => Err("expected four numbers with a width and height above 0, such as 0,0,800,600".into()),
    }
}

pub(super) fn run(args: Args, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    if FileKind::of_name(&args.output) == Some(FileKind::Mlir) {
        return write_text(&args, terminal);
    }
    check_outputs(&[picture_output(&args.output)?], std::slice::from_ref(&args.file))?;
    let source = input::open_source(&args.file)?;
    let graph = Arc::new(Graph::new(Arc::new(input::read_module(&source, args.module, terminal)?)));
    let mut view = View::default();
    view.scope = scope(&args, &graph)?;
    view.expansion = match args.expand {
        Expand::Auto => Expansion::Auto,
        Expand::All => Expansion::All,
        Expand::None => Expansion::None,
    };
    view.grouping = match args.group {
        Group::Auto => Grouping::Auto,
        Group::None => Grouping::None,
        Group::Device => Grouping::Device,
        Group::Scope => Grouping::NameScope,
    };
    let overlay = match args.overlay {
        Colouring::Auto => OverlayKind::suggested(graph.module()),
        Colouring::None => None,
        Colouring::Quantization => Some(OverlayKind::Quantization),
        Colouring::Device => Some(OverlayKind::Device),
        Colouring::Dialect => Some(OverlayKind::Dialect),
        Colouring::Size => Some(OverlayKind::Size),
        Colouring::Parameters => Some(OverlayKind::Parameters),
        Colouring::Multiplications => Some(OverlayKind::Multiplications),
    };
    view.is_sideways = args.direction == Direction::Right;
    let mut scene = lay_out(&graph, &view, terminal)?;
    if let Some(choice) = args.layer {
        open_runs(&scene, choice, &mut view)?;
        scene = lay_out(&graph, &view, terminal)?;
    }
    let overlay = overlay.map(|kind| Overlay::of(kind, &graph));
    write_picture(scene.clone(), overlay, args.area, &args.output, &args.style, terminal)?;
    if view.expansion == Expansion::Auto && scene.closed_count() > 0 {
        terminal.note(format_args!("closed boxes: {}; `--expand all` opens them", scene.closed_count()));
    }
    note_other_modules(&source, args.module, terminal);
    Ok(CommandOutcome::Clean)
}

fn note_other_modules(source: &Source, number: usize, terminal: &mut Terminal) {
    let count = source.modules().count();
    if count > 1 {
        let name = source
            .modules()
            .nth(number - 1)
            .and_then(|it| it.name.as_ref())
            .map(|name| format!(" ({name})"))
            .unwrap_or_default();
        terminal.note(format_args!("this is module {number} of {count}{name}; `--module` picks another"));
    }
}

fn write_text(args: &Args, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    if args.function.is_some() || args.select.is_some() || args.area.is_some() {
        return Err(
            "MLIR is written a whole module at a time; `--function`, `--select` and `--area` are for pictures".into()
        );
    }
    check_outputs(&[(&args.output, FileKind::Mlir)], std::slice::from_ref(&args.file))?;
    let source = input::open_source(&args.file)?;
    let module = input::read_module(&source, args.module, terminal)?;
    let section = source.modules().nth(args.module - 1).expect("it was just read");
    let written = terminal.with_progress("Writing", |progress| {
        write_atomically(&args.output, |out| import::write_mlir(&source, section, out, progress))
    });
    written.map_err(|cause| format!("cannot write {}: {cause}", args.output.display()))?;
    terminal.note(format_args!("wrote {}", args.output.display()));
    note_other_modules(&source, args.module, terminal);
    Ok(if input::has_errors(&module) { CommandOutcome::Finding } else { CommandOutcome::Clean })
}

fn scope(args: &Args, graph: &Graph) -> Result<ViewScope, Failure> {
    let functions = args.function.as_deref().map(|name| functions_named(graph.module(), name)).transpose()?;
    let Some(query) = &args.select else {
        return Ok(match functions {
            None => ViewScope::Module,
            Some(keys) if keys.len() == 1 => ViewScope::Box(keys[0]),
            Some(keys) => ViewScope::Selection(keys),
        });
    };
    let mut hits = input::search(graph, query)?;
    if let Some(functions) = functions {
        hits.retain(|&hit| functions.iter().any(|function| graph.module().op(function.op()).contains(hit)));
    }
    if hits.is_empty() {
        return Err(format!("no op matches `{query}` in that function").into());
    }
    Ok(ViewScope::Selection(hits.into_iter().map(BoxKey::of_op).collect()))
}

/// Several functions may share a name, in nested modules or in invalid IR.
fn functions_named(module: &Module, name: &str) -> Result<Vec<BoxKey>, Failure> {
    let name = name.strip_prefix('@').unwrap_or(name);
    let named = module.functions().filter(|function| function.symbol_name() == Some(name));
    let keys: Vec<BoxKey> = named.map(|function| BoxKey::of_op(function.id())).collect();
    if !keys.is_empty() {
        return Ok(keys);
    }
    let known: Vec<&str> = module.functions().filter_map(|function| function.symbol_name()).collect();
    let choices = match known.len() {
        0 => "none".into(),
        1..=MOST_NAMED => format!("@{}", known.join(", @")),
        count => format!("@{} and {} more", known[..MOST_NAMED].join(", @"), count - MOST_NAMED),
    };
    Err(format!("there is no function @{name}; the module has {choices}").into())
}
