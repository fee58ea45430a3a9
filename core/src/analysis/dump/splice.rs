//! Puts snapshots of inner ops back into their module, as text, so that lines still refer to the dump.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::outline::Outline;
use super::{DumpError, Snapshot};
use crate::ir::Module;
use crate::source::{Source, Span};
use crate::syntax;

/// Put around and between pieces.
const GLUE: &str = "module {\n}\n";
const OPEN: std::ops::Range<usize> = 0..9;
const BREAK: std::ops::Range<usize> = 8..9;
const CLOSE: std::ops::Range<usize> = 9..11;

/// An op as one snapshot printed it, with the children that later ones printed.
struct Piece<'a> {
    snapshot: &'a Snapshot,
    outline: &'a Outline,
    replaced: BTreeMap<usize, Piece<'a>>,
}

impl<'a> Piece<'a> {
    fn new(snapshot: &'a Snapshot, outline: &'a Outline) -> Self {
        Self { snapshot, outline, replaced: BTreeMap::new() }
    }

    fn child(&mut self, position: usize) -> &mut Self {
        self.replaced.entry(position).or_insert_with(|| Self::new(self.snapshot, &self.outline.children[position]))
    }

    fn at(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |piece, &position| piece.child(position))
    }

    /// The paths to the ops that `new` may be a later state of.
    fn places_for(&mut self, new: &Outline) -> Vec<Vec<usize>> {
        let outline = self.outline;
        let mut paths: Vec<Vec<usize>> = outline.children_like(new).map(|position| vec![position]).collect();
        for &position in &outline.holders {
            let below = self.child(position).places_for(new);
            paths.extend(below.into_iter().map(|path| [&[position], &path[..]].concat()));
        }
        paths
    }

    /// The only public function that a function of another name can have taken the place of.
    fn renamed_to(&self, new: &Outline) -> Option<Vec<usize>> {
        let face = new.face.as_ref()?;
        let mut alike = self.outline.children.iter().enumerate().filter(|(_, old)| old.face.as_ref() == Some(face));
        alike.next().filter(|_| alike.next().is_none()).map(|(position, _)| vec![position])
    }

    /// Among ops of one name, a pass has run on one that it has not just run on, and left most of its lines.
    fn likeness(&self, new: &Self) -> (bool, usize) {
        let is_other_pass = (&self.snapshot.pass, self.snapshot.when) != (&new.snapshot.pass, new.snapshot.when);
        let (Ok((ours, _)), Ok((theirs, _))) = (self.snapshot.read(), new.snapshot.read()) else { return (false, 0) };
        let lines: FxHashSet<&str> = ours.slice(self.outline.span).lines().map(str::trim).collect();
        (is_other_pass, theirs.slice(new.outline.span).lines().filter(|line| lines.contains(line.trim())).count())
    }

    /// Adds the text from `at` up to the last replaced child, and says where that ends.
    fn print(
        &self,
        source: &Arc<Source>,
        mut at: usize,
        out: &mut Vec<(Arc<Source>, Span)>,
    ) -> Result<usize, DumpError> {
        for (&position, piece) in &self.replaced {
            let old = self.outline.children[position].span;
            out.push((source.clone(), Span::new(at, old.start())));
            let is_same = std::ptr::eq(piece.snapshot, self.snapshot);
            piece.print_whole(if is_same { source.clone() } else { piece.snapshot.read()?.0 }, out)?;
            at = old.end();
        }
        Ok(at)
    }

    fn print_whole(&self, source: Arc<Source>, out: &mut Vec<(Arc<Source>, Span)>) -> Result<(), DumpError> {
        let at = self.print(&source, self.outline.span.start(), out)?;
        out.push((source, Span::new(at, self.outline.span.end())));
        Ok(())
    }
}

pub(super) struct Splice<'a> {
    frame: Option<Piece<'a>>,
    /// The ops that the frame does not have, by their symbol or else their name. First the functions, then the rest.
    extras: [BTreeMap<&'a str, Piece<'a>>; 2],
}

impl<'a> Splice<'a> {
    pub(super) fn new(frame: Option<&'a Snapshot>) -> Self {
        let frame = frame.map(|frame| Piece::new(frame, frame.outline()));
        let frame = frame.filter(|frame| frame.outline.end_of_body.is_some());
        Self { frame, extras: Default::default() }
    }

    /// Puts what a snapshot prints in its place. An op that is printed ahead of the frame may be gone from
    /// it, which is no renaming.
    pub(super) fn apply(&mut self, snapshot: &'a Snapshot, may_rename: bool) {
        snapshot.printed_ops().iter().for_each(|outline| self.put(Piece::new(snapshot, outline), may_rename));
    }

    fn put(&mut self, new: Piece<'a>, may_rename: bool) {
        let outline = new.outline;
        for holder in self.frame.iter_mut().chain(self.extras[1].values_mut()) {
            let mut paths = holder.places_for(outline);
            if paths.len() > 1 {
                paths.sort_by_cached_key(|path| std::cmp::Reverse(holder.at(path).likeness(&new)));
            }
            let renamed = || holder.renamed_to(outline).filter(|_| may_rename);
            if let Some(path) = paths.into_iter().next().or_else(renamed) {
                *holder.at(&path) = new;
                return;
            }
        }
        self.extras[usize::from(!outline.is_function)].insert(outline.symbol.as_ref().unwrap_or(&outline.op), new);
    }

    pub(super) fn parse(self, name: &str) -> Result<Module, DumpError> {
        let unreadable = |cause| DumpError::Open { path: name.to_owned(), cause };
        let glue = Source::from_text("", GLUE).map_err(unreadable)?;
        let glued = |range: std::ops::Range<usize>| (glue.clone(), Span::new(range.start, range.end));
        let mut pieces = Vec::new();
        let closing = match &self.frame {
            Some(frame) => {
                let (source, section) = frame.snapshot.read()?;
                let at = frame.print(&source, section.span.start(), &mut pieces)?;
                let end = frame.outline.end_of_body.unwrap_or(at).max(at);
                pieces.push((source.clone(), Span::new(at, end)));
                (source, Span::new(end, section.span.end()))
            }
            None => {
                pieces.push(glued(OPEN));
                glued(CLOSE)
            }
        };
        for extra in self.extras.iter().flat_map(BTreeMap::values) {
            pieces.push(glued(BREAK));
            extra.print_whole(extra.snapshot.read()?.0, &mut pieces)?;
            pieces.push(glued(BREAK));
        }
        pieces.push(closing);
        let pieces: Vec<(&Source, Span)> = pieces.iter().map(|(source, span)| (&**source, *span)).collect();
        let source = crate::import::with_embedded_modules(Source::stitch(name, &pieces)).map_err(unreadable)?;
        Ok(syntax::parse(&source, &source.sections()[0]))
    }
}
