//! The symbols that an op names, and how it runs those that are functions.

use crate::ir::{Attr, ENTRY_FUNCTION, Op, TF_CALLEE};

/// Attributes that VHLO or TFLite spells as a string, though they name a function.
const SPELLED_CALLEES: [&str; 3] = ["callee", "decomposition", "session_init_function"];

/// How an op runs the functions that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Calling {
    /// One of them, on its operands but for so many at each end.
    Once { before: usize, after: usize },
    /// The one that this attribute names. Its last arguments and results are the op's operands and results.
    Entry(&'static str),
    /// `body`, for as long as `cond` holds.
    Loop,
}

impl<'m> Op<'m> {
    /// The symbols that its attributes name and that the module defines, each with the attribute's name.
    pub fn references(self) -> Vec<(&'m str, Op<'m>)> {
        let mut found = Vec::new();
        for attr in self.attrs() {
            let mut resolve = |name| found.extend(self.lookup_symbol(name).map(|target| (&*attr.name, target)));
            match attr.value.bare() {
                Attr::String(_) if SPELLED_CALLEES.contains(&&*attr.name) => {
                    attr.value.as_str().into_iter().for_each(resolve)
                }
                value => value.visit_symbols(&mut resolve),
            }
        }
        found
    }

    /// The functions that it may run, each with the attribute that names it. A function's own attributes run nothing.
    pub(crate) fn callees(self) -> Vec<(&'m str, Op<'m>)> {
        let mut found = if self.is_function() { Vec::new() } else { self.references() };
        found.retain(|(_, target)| target.is_function());
        found
    }

    /// Whether a symbol of its that has no body may stand for an op, as `@tf__add` does for `tf.Add` in a `tfr.call`.
    pub(crate) fn may_name_ops(self) -> bool {
        self.dialect() == "tfr"
    }

    /// `None` where we do not know what its callees are given.
    pub(crate) fn calling(self) -> Option<Calling> {
        match (self.attr(ENTRY_FUNCTION), self.facts().calling) {
            (Some(_), _) => Some(Calling::Entry(ENTRY_FUNCTION)),
            (_, None) if self.setting(TF_CALLEE).is_some() => Some(Calling::Once { before: 0, after: 0 }),
            (_, calling) => calling,
        }
    }
}
