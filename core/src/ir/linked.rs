//! The ops of a module that were not in its own text, but serialized within one of its ops.

use super::{Attr, Module, Op, OpId};

/// The attribute by which `tf.XlaCallModule` names the function that it runs.
pub(crate) const ENTRY_FUNCTION: &str = "_entry_function";
/// The setting by which a custom call in that function names a function of TensorFlow's.
pub(crate) const TF_CALLEE: &str = "called_func";

#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkedModule {
    pub host: OpId,
    pub root: OpId,
}

impl Module {
    /// The ops of its own text, which come before all linked ones.
    pub fn own_ops(&self) -> impl Iterator<Item = Op<'_>> + Clone {
        self.ops().take(self.linked.first().map_or(usize::MAX, |first| first.root.index()))
    }

    /// Whether this offset of the source is in its text, or in that of a module that it links.
    pub fn holds_offset(&self, offset: usize) -> bool {
        let linked = self.source.embedded_in(self.span).iter().map(|embedded| embedded.section.span);
        linked.chain([self.span]).any(|span| span.range().contains(&offset))
    }
}

impl<'m> Op<'m> {
    /// The op that holds this one in serialized form.
    pub fn host(self) -> Option<Op<'m>> {
        let linked = &self.module().linked;
        let index = linked.partition_point(|module| module.root <= self.id()).checked_sub(1)?;
        Some(self.module().op(linked[index].host))
    }

    /// An attribute, or an entry of one. A Flex op and a custom call keep theirs in a dictionary.
    pub(crate) fn setting(self, name: &str) -> Option<&'m Attr> {
        self.attr(name).or_else(|| self.attrs().iter().find_map(|attr| attr.value.field(name)))
    }
}
