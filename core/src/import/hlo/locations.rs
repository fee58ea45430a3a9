//! An instruction's metadata as a location: its layer's name, and the Python lines that made it.

use rustc_hash::FxHashMap;

use super::tree::{self, HloModule, Instruction};
use crate::import::Printout;
use crate::import::spelling::quoted;
use crate::source::Span;

/// The module's stack frames that have an alias.
pub(super) struct Frames(rustc_hash::FxHashSet<i64>);

struct Entries<'m, 't> {
    module: &'m HloModule<'t>,
    entries: Vec<(&'t str, Span)>,
}

impl<'m, 't> Entries<'m, 't> {
    fn at(module: &'m HloModule<'t>, span: Span) -> Option<Self> {
        Some(Self { module, entries: module.scan(span).entries().ok()? })
    }

    fn number(&self, key: &str) -> Option<i64> {
        self.module.scan(tree::find(&self.entries, key)?).integer().ok()
    }

    fn text(&self, key: &str) -> Option<Vec<u8>> {
        self.module.scan(tree::find(&self.entries, key)?).string().ok().filter(|text| !text.is_empty())
    }

    fn place(&self, file: &[u8], [line, column]: [&str; 2]) -> String {
        let [line, column] = [line, column].map(|key| self.number(key).unwrap_or(0).clamp(0, u32::MAX.into()));
        format!("{}:{line}:{column}", quoted(file))
    }
}

impl Frames {
    /// Prints an alias for each.
    pub(super) fn print(module: &HloModule, out: &mut Printout) -> Self {
        let rows: FxHashMap<_, _> = module.rows.iter().map(|&(table, number, row)| ((table, number), row)).collect();
        let row = |table, number: Option<i64>| rows.get(&(table, number?)).copied();
        let frame_at = |frame: &Entries| {
            let place = Entries::at(module, row("FileLocations", frame.number("file_location_id"))?)?;
            let name = |table, key| module.scan(row(table, place.number(key))?).string().ok();
            let function = quoted(&name("FunctionNames", "function_name_id")?);
            Some(format!("{function}({})", place.place(&name("FileNames", "file_name_id")?, ["line", "column"])))
        };
        let mut printed = rustc_hash::FxHashSet::default();
        // The first frame has no parent. Some releases print that as 1, and every other parent as one too many.
        let mut excess = None;
        for &(_, number, span) in module.rows.iter().filter(|row| row.0 == "StackFrames" && row.1 > 0) {
            let Some(frame) = Entries::at(module, span) else { continue };
            let parent = frame.number("parent_frame_id").unwrap_or(0);
            let parent = Some(parent.saturating_sub(*excess.get_or_insert(parent))).filter(|it| printed.contains(it));
            let Some(own) = frame_at(&frame).filter(|_| printed.insert(number)) else { continue };
            match parent {
                Some(parent) => writeln!(out, "#frame{number} = loc(callsite({own} at #frame{parent}))"),
                None => writeln!(out, "#frame{number} = loc({own})"),
            }
        }
        Self(printed)
    }

    /// Such as ` loc("jit(f)/add"(#frame3))`; empty without metadata.
    pub(super) fn location(&self, module: &HloModule, instruction: &Instruction) -> String {
        let metadata = tree::find(&instruction.attributes, "metadata").and_then(|span| Entries::at(module, span));
        let Some(metadata) = metadata else { return String::new() };
        let frame = metadata.number("stack_frame_id").filter(|frame| self.0.contains(frame));
        let line = || Some(metadata.place(&metadata.text("source_file")?, ["source_line", "source_column"]));
        let names = metadata.text("op_name");
        // Without a name, the frame's function would pass for the layer.
        let mut place = frame.filter(|_| names.is_some()).map(|frame| format!("#frame{frame}")).or_else(line);
        let kind = metadata.text("op_type").map(|kind| quoted(&[&kind[..], b":"].concat()));
        let named = |name| quoted(name) + &place.take().map(|place| format!("({place})")).unwrap_or_default();
        let names = names.iter().flat_map(|names| names.split(|&byte| byte == b';'));
        let mut parts: Vec<String> = kind.into_iter().chain(names.map(named)).collect();
        parts.extend(place);
        match &parts[..] {
            [] => String::new(),
            [only] => format!(" loc({only})"),
            _ => format!(" loc(fused[{}])", parts.join(", ")),
        }
    }
}
