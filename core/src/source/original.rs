//! A text in another language that an importer translated, and which part of the one stands for which of the other.

use super::{Source, Span};

#[derive(Debug, Default)]
pub(crate) struct Correspondence {
    /// From each offset on, the printed text comes from this part of the written one. In order.
    pub origins: Vec<(usize, Span)>,
    /// From each offset on, the written text is best shown by the op at this offset of the printed one.
    pub places: Vec<(usize, usize)>,
}

#[derive(Debug)]
pub(crate) struct Original {
    source: Source,
    correspondence: Correspondence,
}

impl Original {
    pub(crate) fn new(source: Source, mut correspondence: Correspondence) -> Self {
        correspondence.places.sort_by_key(|&(written, _)| written);
        correspondence.places.dedup_by_key(|&mut (written, _)| written);
        Self { source, correspondence }
    }
}

fn last_up_to<T: Copy + Default>(entries: &[(usize, T)], offset: usize) -> T {
    let after = entries.partition_point(|&(start, _)| start <= offset);
    entries.get(after.saturating_sub(1)).map(|&(_, found)| found).unwrap_or_default()
}

impl Source {
    /// Whether its MLIR stands for a text in another language, to which lines refer.
    pub fn is_translated(&self) -> bool {
        self.imported.original.is_some()
    }

    /// The text to show a person: the one that was translated, or else this one.
    pub fn written(&self) -> &Self {
        self.imported.original.as_ref().map_or(self, |original| &original.source)
    }

    /// The part of [`Self::written`] that the op or problem with this span comes from.
    pub fn written_span(&self, span: Span) -> Span {
        self.imported.original.as_ref().map_or(span, |it| last_up_to(&it.correspondence.origins, span.start()))
    }

    pub fn written_offset(&self, offset: usize) -> usize {
        self.written_span(Span::new(offset, offset)).start()
    }

    /// Where the MLIR has what stands at this offset of [`Self::written`].
    pub fn printed_offset(&self, written: usize) -> usize {
        self.imported.original.as_ref().map_or(written, |it| last_up_to(&it.correspondence.places, written))
    }
}
