//! Puts the snapshot of one function back into its module, as text, so that lines still refer to the dump.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::text::Printed;
use super::{DumpError, Snapshot, Standing};
use crate::ir::{Module, Op};
use crate::source::{Source, Span};
use crate::syntax;

/// Put around and between pieces.
const GLUE: &str = "module {\n}\n";
const OPEN: std::ops::Range<usize> = 0..9;
const BREAK: std::ops::Range<usize> = 8..9;
const CLOSE: std::ops::Range<usize> = 9..11;

#[derive(Clone, Debug)]
struct Function {
    name: String,
    span: Span,
    /// What stays the same when the converter renames an entry; `None` for a private function.
    face: Option<String>,
}

/// Where a snapshot's functions lie in its text.
#[derive(Debug)]
pub(super) struct Outline {
    functions: Vec<Function>,
    /// Where another function could go.
    end_of_body: Option<usize>,
}

fn face(function: Op<'_>) -> Option<String> {
    if function.attr("sym_visibility").and_then(|attr| attr.as_str()) == Some("private") {
        return None;
    }
    let arity = || function.region(0)?.entry().map(|entry| entry.arguments().len().to_string());
    function.attr("tf_saved_model.exported_names").map(ToString::to_string).or_else(arity)
}

/// A piece that starts its line keeps that line's number.
fn with_indent(op: Op<'_>) -> Span {
    let before = &op.module().source().text()[..op.span().start()];
    Span::new(before.trim_end_matches([' ', '\t']).len(), op.span().end())
}

impl Outline {
    fn of(module: &Module) -> Self {
        let outermost = module.functions().filter(|op| op.parent().and_then(Op::function).is_none());
        let function =
            |op: Op<'_>| Some(Function { name: op.symbol_name()?.into(), span: with_indent(op), face: face(op) });
        let last = module.root().children().filter(|op| !op.is_implicit()).last();
        Self { functions: outermost.filter_map(function).collect(), end_of_body: last.map(|op| op.span().end()) }
    }
}

/// A snapshot with its text at hand.
struct Part<'a> {
    source: Arc<Source>,
    span: Span,
    outline: &'a Outline,
}

impl<'a> Part<'a> {
    fn of(snapshot: &'a Snapshot) -> Result<Self, DumpError> {
        let (source, section) = snapshot.read()?;
        let outline = snapshot.outline.get_or_init(|| Outline::of(&syntax::parse(&source, &section)));
        Ok(Self { source, span: section.span, outline })
    }
}

/// The snapshots of the same run before this one, nearest first, and those after it.
fn around(snapshots: &[Snapshot], index: usize) -> [Box<dyn Iterator<Item = usize> + '_>; 2] {
    let same_run = move |other: &usize| snapshots[*other].series == snapshots[index].series;
    [Box::new((0..index).rev().take_while(same_run)), Box::new((index + 1..snapshots.len()).take_while(same_run))]
}

pub(super) fn standing(snapshots: &[Snapshot], index: usize) -> Standing {
    if snapshots.get(index).is_none_or(|snapshot| snapshot.cut_off || snapshot.printed().function().is_none()) {
        return Standing::Whole;
    }
    let is_module = |other: &usize| *snapshots[*other].printed() == Printed::Module && !snapshots[*other].cut_off;
    let [mut earlier, mut later] = around(snapshots, index);
    let within = earlier.find(is_module).map(Standing::Within);
    within.or_else(|| later.find(is_module).map(Standing::Ahead)).unwrap_or(Standing::AmongFunctions)
}

/// For each function printed between the module and now, the snapshot that best tells its state; oldest first.
fn freshest(snapshots: &[Snapshot], index: usize, standing: Standing) -> Vec<usize> {
    let (first, last) = match standing {
        Standing::Within(module) => (module, index),
        Standing::Ahead(module) => (0, module),
        _ => (0, snapshots.len()),
    };
    let [earlier, later] = around(snapshots, index);
    let nearest_first = earlier.take_while(|&other| other >= first).chain(later.take_while(|&other| other < last));
    let mut seen = FxHashSet::default();
    let mut chosen: Vec<usize> = std::iter::once(index).chain(nearest_first).collect();
    chosen.retain(|&other| {
        !snapshots[other].cut_off && snapshots[other].printed().function().is_some_and(|name| seen.insert(name))
    });
    chosen.sort_unstable();
    chosen
}

/// Which of a module's functions a function of another name has taken the place of.
fn renamed(functions: &[Function], new: &Function) -> Option<usize> {
    let mut alike = functions.iter().enumerate().filter(|(_, old)| old.face.is_some() && old.face == new.face);
    alike.next().filter(|_| alike.next().is_none()).map(|(slot, _)| slot)
}

pub(super) fn module(snapshots: &[Snapshot], index: usize) -> Result<Module, DumpError> {
    let standing = standing(snapshots, index);
    let frame = match standing {
        Standing::Whole => {
            let (source, section) = snapshots[index].read()?;
            return Ok(syntax::parse(&source, &section));
        }
        Standing::Within(module) | Standing::Ahead(module) => Some(Part::of(&snapshots[module])?),
        Standing::AmongFunctions => None,
    };
    let frame = frame.filter(|frame| frame.outline.end_of_body.is_some());
    let old = frame.as_ref().map_or(&[][..], |frame| &frame.outline.functions);
    let slots: FxHashMap<&str, usize> = old.iter().enumerate().rev().map(|(slot, f)| (&*f.name, slot)).collect();
    let mut replacements: Vec<Option<(Arc<Source>, Span)>> = vec![None; old.len()];
    let mut extras = Vec::new();
    let chosen = freshest(snapshots, index, standing);
    for &other in &chosen {
        let part = Part::of(&snapshots[other])?;
        if part.outline.functions.is_empty() {
            extras.push((part.source.clone(), part.span));
        }
        for new in &part.outline.functions {
            // Functions that are printed ahead of the module may be gone from it, which is no renaming.
            let rename = || renamed(old, new).filter(|_| matches!(standing, Standing::Within(_)));
            let piece = (part.source.clone(), new.span);
            match slots.get(&*new.name).copied().or_else(rename) {
                Some(slot) => replacements[slot] = Some(piece),
                None => extras.push(piece),
            }
        }
    }

    let glue = Source::from_text("", GLUE).map_err(|cause| DumpError::Open { path: String::new(), cause })?;
    let glued = |range: std::ops::Range<usize>| (&*glue, Span::new(range.start, range.end));
    let mut pieces = Vec::new();
    let closing = match &frame {
        Some(Part { source, span, outline }) => {
            let mut at = span.start();
            for (function, replacement) in old.iter().zip(&replacements) {
                let Some((other, new)) = replacement else { continue };
                pieces.extend([(&**source, Span::new(at, function.span.start())), (&**other, *new)]);
                at = function.span.end();
            }
            let end = outline.end_of_body.unwrap_or(at).max(at);
            pieces.push((&**source, Span::new(at, end)));
            (&**source, Span::new(end, span.end()))
        }
        None => {
            pieces.push(glued(OPEN));
            glued(CLOSE)
        }
    };
    for (source, span) in &extras {
        pieces.extend([glued(BREAK), (&**source, *span), glued(BREAK)]);
    }
    pieces.push(closing);
    let source = Source::stitch(snapshots[index].read()?.0.name(), &pieces);
    let source =
        crate::import::with_embedded_modules(source).map_err(|cause| DumpError::Open { path: String::new(), cause })?;
    Ok(syntax::parse(&source, &source.sections()[0]))
}
