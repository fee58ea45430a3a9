//! Layer names without what says nothing: the model's own name, the op's type, and the rest of a fusion.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::motifs::Motif;
use super::table::is_known;
use crate::ir::{Module, Op, Value};

/// How many ops are asked for the scope that they all share. Locations are slow to read.
const SAMPLES: usize = 200;

/// Shortens the layer names of one module: `net/block_2_expand_relu/Relu6;net/block_2_expand/convolution` on a
/// convolution is `block_2_expand`.
#[derive(Clone, Debug, Default)]
pub struct LayerNamer {
    /// The scopes around nearly every op, outermost first.
    shared: Vec<String>,
}

/// The one of the names in a fusion that is about `op` itself, taken apart at its slashes.
struct NameParts<'n> {
    scopes: Scopes<'n>,
    /// Empty if the name ends in a scope.
    last: &'n str,
}

type Scopes<'n> = SmallVec<[Cow<'n, str>; 8]>;

/// `BiasAdd` for `BiasAdd_3`, `BiasAdd1` or `BiasAdd:0`. A number after a word in lower case is the author's.
fn without_counter(leaf: &str) -> &str {
    let stem = leaf.trim_end_matches(|c: char| c.is_ascii_digit());
    let counted = stem.strip_suffix(['_', ':', '.']).filter(|_| stem.len() < leaf.len());
    counted.unwrap_or(if leaf.starts_with(char::is_uppercase) && !is_known(leaf) { stem } else { leaf })
}

fn leaf(name: &str) -> &str {
    without_counter(name.rsplit('/').next().unwrap_or(name))
}

/// JAX wraps a scope in the transformations that it went through, and TensorFlow makes a scope of each call.
fn push_scope<'n>(part: &'n str, scopes: &mut Scopes<'n>) {
    let mut inner = part;
    let mut is_call = part.ends_with("PartitionedCall");
    let mut is_backward = false;
    while let Some((wrapper, rest)) = inner.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
        is_call |= matches!(wrapper, "jit" | "pjit");
        is_backward |= wrapper == "transpose";
        inner = rest;
    }
    if !is_call && !inner.is_empty() {
        scopes.push(if is_backward { format!("grad {inner}").into() } else { inner.into() });
    }
}

impl<'n> NameParts<'n> {
    fn of(whole: &'n str, op: Option<Op<'_>>) -> Self {
        let scoped = || whole.split(';').filter(|name| name.contains('/'));
        let motif = op.and_then(Op::motif).filter(|_| whole.contains(';'));
        let fitting = motif.and_then(|motif| scoped().find(|name| Motif::of_name(leaf(name)) == Some(motif)));
        let name = fitting.or_else(|| scoped().next()).or_else(|| whole.split(';').next()).unwrap_or(whole);
        // A saved model's names end in that of their function.
        let name = name.split_once('@').map_or(name, |(before, _)| before);
        // Older JAX follows an op's type with its parameters.
        let name = name.split_once('[').filter(|(before, _)| is_known(leaf(before))).map_or(name, |(before, _)| before);
        let (path, last) = name.rsplit_once('/').unwrap_or(("", name));
        let mut scopes = Scopes::new();
        path.split('/').for_each(|part| push_scope(part, &mut scopes));
        if last.ends_with(')') {
            push_scope(last, &mut scopes);
            return Self { scopes, last: "" };
        }
        Self { scopes, last }
    }

    /// The last part, unless it is only the type of an op.
    fn own(&self, op: Option<Op<'_>>) -> Option<&'n str> {
        let last = self.last;
        // A converter names the ops that it adds after their type, as `tfl.quantize2`.
        let dialect = op.and_then(|op| last.strip_prefix(op.dialect())?.strip_prefix('.'));
        let word = dialect.map_or(leaf(last), |rest| rest.trim_end_matches(|c: char| c.is_ascii_digit()));
        let is_type = op.is_some() && (is_known(word) || Motif::of_name(word).is_some());
        Some(last).filter(|last| !is_type && !last.is_empty())
    }
}

impl LayerNamer {
    pub fn new(module: &Module) -> Self {
        let working = || module.ops().filter(|op| op.operands().len() > 0);
        let sampled = working().step_by(working().count() / SAMPLES + 1);
        let path = |op: Op<'_>| {
            let name = op.layer_name()?;
            let parts = NameParts::of(&name, Some(op));
            let is_telling = !parts.scopes.is_empty() || parts.own(Some(op)).is_some();
            is_telling.then(|| parts.scopes.into_iter().map(Cow::into_owned).collect())
        };
        let mut paths: Vec<Vec<String>> = sampled.filter_map(path).collect();
        paths.sort_unstable();
        // What those near both ends of the order share, nine in ten share.
        let strays = paths.len() / 20;
        let ends = paths.get(strays).zip(paths.iter().nth_back(strays));
        let pairs = ends.into_iter().flat_map(|(low, high)| low.iter().zip(high));
        Self { shared: pairs.take_while(|(low, high)| low == high).map(|(part, _)| part.clone()).collect() }
    }

    /// `None` for an op with no name, or one that only repeats its type.
    pub fn of_op(&self, op: Op<'_>) -> Option<String> {
        self.shortened(&op.layer_name()?, Some(op.unwrapped()))
    }

    pub fn of_value(&self, value: Value<'_>) -> Option<String> {
        self.shortened(&value.layer_name()?, value.unwrapped().producer())
    }

    /// `block1/dense` for an op named `model/block1/dense/MatMul`.
    pub(crate) fn scope(&self, op: Op<'_>) -> Option<String> {
        let name = op.layer_name()?;
        let scopes = NameParts::of(&name, Some(op.unwrapped())).scopes;
        Some(scopes[self.shared_count(&scopes)..].join("/")).filter(|scope| !scope.is_empty())
    }

    fn shared_count(&self, scopes: &[Cow<'_, str>]) -> usize {
        scopes.iter().zip(&self.shared).take_while(|(part, shared)| part == shared).count()
    }

    fn shortened(&self, name: &str, op: Option<Op<'_>>) -> Option<String> {
        let parts = NameParts::of(name, op);
        let own = parts.own(op);
        let mut scopes = parts.scopes;
        let shared = self.shared_count(&scopes);
        scopes.extend(own.map(Cow::from));
        Some(scopes[shared.min(scopes.len().checked_sub(1)?)..].join("/"))
    }
}
