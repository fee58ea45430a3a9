//! Where the ops that a pass can run on lie in a snapshot's text: modules, functions, and whatever else holds them.

use rustc_hash::FxHashMap;

use crate::ir::Op;
use crate::source::Span;

/// Real pipelines nest four deep at the most.
const MOST_DEPTH: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Outline {
    pub op: String,
    pub symbol: Option<String>,
    /// From the start of its line, so that a piece keeps that line's number.
    pub span: Span,
    pub is_module: bool,
    pub is_function: bool,
    /// The types of its arguments.
    pub signature: String,
    /// What stays the same when the converter renames an entry; `None` for a private function.
    pub face: Option<String>,
    /// Where another child could go.
    pub end_of_body: Option<usize>,
    pub children: Vec<Outline>,
    /// The positions of the children that have children.
    pub holders: Vec<usize>,
    by_symbol: FxHashMap<Option<String>, Vec<usize>>,
}

fn face(function: Op<'_>) -> Option<String> {
    let exported = crate::ops::exported_names(function).next().map(str::to_owned);
    function.is_public().then(|| exported.unwrap_or_else(|| function.arguments().len().to_string()))
}

impl Outline {
    pub(super) fn of(op: Op<'_>) -> Self {
        let is_function = op.is_function();
        let looks_inside = !is_function && op.ancestors().count() < MOST_DEPTH;
        let inside = op.children().filter(|child| looks_inside && !child.is_implicit() && child.host().is_none());
        let children: Vec<Self> = inside.clone().filter(|child| child.regions().len() > 0).map(Self::of).collect();
        let mut by_symbol = FxHashMap::<_, Vec<usize>>::default();
        for (position, child) in children.iter().enumerate() {
            by_symbol.entry(child.symbol.clone()).or_default().push(position);
        }
        let before = &op.module().source().text()[..op.span().start()];
        Self {
            op: op.name().to_owned(),
            symbol: op.symbol_name().map(str::to_owned),
            span: Span::new(before.trim_end_matches([' ', '\t']).len(), op.span().end()),
            is_module: op.is_module(),
            is_function,
            signature: op.arguments().map(|argument| argument.ty().text()).collect(),
            face: is_function.then(|| face(op)).flatten(),
            end_of_body: inside.filter(|child| !child.is_terminator()).last().map(|last| last.span().end()),
            holders: (0..children.len()).filter(|&position| !children[position].children.is_empty()).collect(),
            children,
            by_symbol,
        }
    }

    /// The positions of the children that `other` may be a later state of.
    pub(super) fn children_like<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let named_alike = self.by_symbol.get(&other.symbol).into_iter().flatten().copied();
        named_alike.filter(|&position| other.symbol.is_some() || self.children[position].op == other.op)
    }

    /// Whether both hold an op of some name directly.
    pub(super) fn shares_a_symbol_with(&self, other: &Self) -> bool {
        self.by_symbol.keys().any(|symbol| symbol.is_some() && other.by_symbol.contains_key(symbol))
    }

    /// Whether `module` is a state of some module inside this one, rather than of this one.
    pub(super) fn holds_module(&self, module: &Self) -> bool {
        let is_it = |inner: &Self| match &module.symbol {
            Some(_) => inner.symbol == module.symbol,
            None => inner.symbol.is_none() && inner.shares_a_symbol_with(module),
        };
        let mut inner: Vec<&Self> = self.children.iter().collect();
        let mut is_inside = false;
        while let Some(next) = inner.pop() {
            is_inside |= next.is_module && is_it(next);
            inner.extend(&next.children);
        }
        is_inside && !is_it(self)
    }
}
