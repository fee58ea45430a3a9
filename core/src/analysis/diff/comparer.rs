//! Finds how two matched ops differ by themselves: in attributes, types, words and the shape of their regions.

use rustc_hash::FxHashMap;

use super::details::MOST_SHOWN;
use super::fingerprint::{Fingerprints, same_attr, telling_attrs};
use super::kinds::{Forms, is_generic, is_segment_sizes};
use super::words::unread_text;
use super::{Diff, Difference};
use crate::ir::{Attr, Block, NamedAttr, Op, Region, Type, TypeKind, Value};

/// The types of a function's parameters and results.
fn signature(op: Op<'_>) -> Option<[&[Type]; 2]> {
    match op.attr("function_type")?.as_type()?.kind() {
        TypeKind::Function { inputs, results } if op.is_function() => Some([inputs, results]),
        _ => None,
    }
}

fn types<'m>(values: impl Iterator<Item = Value<'m>>) -> Vec<&'m Type> {
    values.map(Value::ty).collect()
}

/// The attributes to compare with those of `other`.
fn compared_attrs<'m>(op: Op<'m>, other: Op<'_>) -> Vec<&'m NamedAttr> {
    let has_signatures = signature(op).is_some() && signature(other).is_some();
    let telling = telling_attrs(op).filter(|attr| &*attr.name != "function_type" || !has_signatures);
    let segments = op.attrs().iter().filter(|attr| is_segment_sizes(&attr.name));
    telling.chain(segments.filter(|attr| other.attr(&attr.name).is_some() || is_generic(other))).collect()
}

pub(super) struct Comparer<'m> {
    prints: [Fingerprints<'m>; 2],
    found: Vec<Difference>,
}

impl<'m> Comparer<'m> {
    pub(super) fn new(diff: &'m Diff) -> Self {
        Self { prints: [&diff.before, &diff.after].map(|module| Fingerprints::new(module)), found: Vec::new() }
    }

    /// Whether two ops with equal fingerprints are sure to agree in the rest too. It reads no constant again.
    pub(super) fn agree_in_kinds(old: Op<'_>, new: Op<'_>) -> bool {
        let segments = |op: Op<'_>| -> Vec<_> {
            op.attrs().iter().filter(|attr| is_segment_sizes(&attr.name)).map(|attr| attr.value.as_ints()).collect()
        };
        Forms::Alike.same_kinds(old.attrs(), new.attrs()) && segments(old) == segments(new)
    }

    pub(super) fn compare(&mut self, old: Op<'_>, new: Op<'_>) -> Vec<Difference> {
        self.attrs(old, new);
        let signatures = signature(old).zip(signature(new));
        if let Some((before, after)) = signatures {
            for (what, (before, after)) in ["argument", "result"].into_iter().zip(before.into_iter().zip(after)) {
                self.types(what, &Vec::from_iter(before), &Vec::from_iter(after));
            }
        }
        // A function's signature has told of its arguments.
        let is_declared = old.arguments().len() == 0 || new.arguments().len() == 0;
        if signatures.is_none() || self.found.is_empty() && !is_declared {
            let [before, after] =
                [old, new].map(|op| types(op.regions().filter_map(Region::entry).flat_map(Block::arguments)));
            self.types("argument", &before, &after);
        }
        self.types("result", &types(old.results()), &types(new.results()));
        self.regions(old, new);
        for (index, (before, after)) in old.operands().zip(new.operands()).enumerate() {
            let is_typed_here =
                |value: Value<'_>| value.is_undefined() && !matches!(value.ty().kind(), TypeKind::Unknown);
            if is_typed_here(before) && is_typed_here(after) {
                self.types(&format!("type of operand {index}"), &[before.ty()], &[after.ty()]);
            }
        }
        if self.found.is_empty() && self.prints[0].of_unread_text(old) != self.prints[1].of_unread_text(new) {
            self.found.push(Difference::new("text", unread_text(old), unread_text(new)));
        }
        std::mem::take(&mut self.found)
    }

    fn attrs(&mut self, old: Op<'_>, new: Op<'_>) {
        let forms = Forms::of(old, new);
        let new_attrs = compared_attrs(new, old);
        let mut unmatched: FxHashMap<&str, &Attr> = new.attrs().iter().map(|attr| (&*attr.name, &attr.value)).collect();
        for NamedAttr { name, value } in compared_attrs(old, new) {
            let [before, after] = match unmatched.remove(&**name) {
                Some(other) if same_attr(&mut self.prints, forms, value, other) => continue,
                Some(other) if forms.same_kind(value, other) => [value, other].map(|it| Some(it.to_string())),
                Some(other) => [value, other].map(|it| Some(format!("{it:#}"))),
                None => [Some(value.summary(MOST_SHOWN)), None],
            };
            self.found.push(Difference::new(&**name, before, after));
        }
        for NamedAttr { name, value } in new_attrs.into_iter().filter(|attr| unmatched.contains_key(&*attr.name)) {
            self.found.push(Difference::new(&**name, None, Some(value.summary(MOST_SHOWN))));
        }
    }

    fn types(&mut self, what: &str, old: &[&Type], new: &[&Type]) {
        let count = old.len().max(new.len());
        for index in 0..count {
            let [before, after] = [old, new].map(|types| types.get(index));
            if before.map(|ty| self.prints[0].of_type(ty)) != after.map(|ty| self.prints[1].of_type(ty)) {
                let subject = if count == 1 { what.to_owned() } else { format!("{what} {index}") };
                self.found.push(Difference::new(
                    subject,
                    before.map(ToString::to_string),
                    after.map(ToString::to_string),
                ));
            }
        }
    }

    fn count(&mut self, what: &str, before: usize, after: usize) -> bool {
        if before != after {
            self.found.push(Difference::new(what, Some(before.to_string()), Some(after.to_string())));
        }
        before == after
    }

    fn regions(&mut self, old: Op<'_>, new: Op<'_>) {
        self.count("regions", old.regions().len(), new.regions().len());
        for (old, new) in old.regions().zip(new.regions()) {
            if !self.count("blocks", old.blocks().len().max(1), new.blocks().len().max(1)) {
                continue;
            }
            for (old, new) in old.blocks().zip(new.blocks()).skip(1) {
                self.types(&format!("{} argument", new.label()), &types(old.arguments()), &types(new.arguments()));
            }
        }
        // The same arguments may be shared out otherwise among the regions.
        if self.found.is_empty() && old.regions().len() > 1 {
            let taken = |region: Region<'_>| region.entry().map_or(0, |entry| entry.arguments().len());
            old.regions()
                .zip(new.regions())
                .all(|(old, new)| self.count("a region's arguments", taken(old), taken(new)));
        }
    }
}
