//! Makes the module that a `tf.XlaCallModule` holds a callee like any other.
//!
//! It is read as one more child of the root, after all of the file's own ops. The op that holds it, and the ops in it
//! that call back, get the attributes that TensorFlow gives them when it deserializes the module.

use super::cursor::TextCursor;
use super::parser::Parser;
use crate::ir::storage::IndexRun;
use crate::ir::{Attr, ENTRY_FUNCTION, LinkedModule, Module, NamedAttr, OpId, TF_CALLEE};
use crate::source::Span;

const CALL_SETTINGS: &str = "tf.backend_config";

impl Parser<'_> {
    pub(super) fn link_embedded_modules(&mut self) {
        let source = self.source;
        let embedded = source.embedded_in(self.section.span).iter();
        let hosts = embedded.filter_map(|it| Some((self.out.op_at(it.held_at)?, it.section.span)));
        let hosts = hosts.filter(|(host, _)| host.attr(ENTRY_FUNCTION).is_none() && host.regions().len() == 0);
        for (host, span) in hosts.map(|(host, span)| (host.id(), span)).collect::<Vec<_>>() {
            let root = OpId::new(self.out.ops.len());
            self.read_into_root(span);
            if root.index() < self.out.ops.len() {
                self.out.linked.push(LinkedModule { host, root });
                connect(&mut self.out, host, root);
            }
        }
    }

    fn read_into_root(&mut self, span: Span) {
        let Some(block) = self.out.root().region(0).and_then(|region| region.blocks().next_back()) else { return };
        let (block, region) = (block.id(), block.region().id());
        let outer = self.enter_scope(region, true);
        self.scope.region.block = Some(block);
        self.repeats = Default::default();
        self.cursor = TextCursor::new(&self.source.text()[..span.end()], span.start());
        self.top_level_items();
        self.leave_scope(outer);
        self.out.ops[0].subtree_end = self.out.ops.len() as u32;
    }
}

fn connect(module: &mut Module, host: OpId, root: OpId) {
    let name = format!("XlaCallModule_{}", module.linked.len());
    set(module, root, "sym_name", Attr::String(name.as_bytes().into()));
    set(module, host, ENTRY_FUNCTION, Attr::Symbol(format!("{name}::main").into()));
    let functions = module.op(host).setting("function_list").and_then(Attr::as_array).unwrap_or_default().to_vec();
    for op in (root.index()..module.ops.len()).map(OpId::new) {
        let Some(settings) = module.op(op).attr(CALL_SETTINGS) else { continue };
        let index = settings.field("called_index").and_then(Attr::as_int);
        let Some(callee) = index.and_then(|index| functions.get(usize::try_from(index).ok()?)) else { continue };
        let callee = NamedAttr { name: TF_CALLEE.into(), value: callee.clone() };
        set(module, op, CALL_SETTINGS, Attr::Dict(settings.fields().iter().cloned().chain([callee]).collect()));
    }
}

/// Ops may share their attributes, so the op gets a new list.
fn set(module: &mut Module, op: OpId, name: &str, value: Attr) {
    let kept: Vec<NamedAttr> = module.op(op).attrs().iter().filter(|attr| &*attr.name != name).cloned().collect();
    let first = module.attrs.len();
    module.attrs.extend(kept.into_iter().chain([NamedAttr { name: name.into(), value }]));
    module.ops[op.index()].attrs = IndexRun::new(first, module.attrs.len());
}
