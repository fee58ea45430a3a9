//! Prints a module's computations: as a region of the op that uses one, or else as a function.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::locations::Frames;
use super::scanner::HloFault;
use super::shape::{HloArray, HloShape, Primitive};
use super::statement::{self, Translation};
use super::tree::{self, Computation, HloModule, Instruction};
use super::tuples::{Held, Leaf};
use crate::import::Printout;
use crate::import::spelling::{joined, signature, symbol};
use crate::source::{Correspondence, Span};

/// A computation that several ops use is printed in each of them if it calls no other, and has no more instructions.
const MOST_REPEATED: usize = 32;
/// Regions that would lie deeper call a function instead.
const MOST_NESTED: usize = 24;

pub(super) fn print(module: &HloModule, out: &mut Printout, correspondence: &mut Correspondence) {
    out.begin_module(module.name);
    correspondence.origins.push((out.len(), module.span));
    correspondence.places.push((module.span.start(), out.len()));
    let mut uses = vec![0; module.computations.len()];
    let instructions = module.computations.iter().flat_map(|computation| &computation.instructions);
    instructions.flat_map(|instruction| &instruction.callees).for_each(|&(_, callee)| uses[callee] += 1);
    let frames = Frames::print(module, out);
    let roles = vec![Role::Unused; uses.len()];
    let names = FxHashMap::default();
    HloPrinter { module, out, correspondence, frames, uses, roles, names, depth: 0, has_elided: false }.module();
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Unused,
    Region,
    Function,
}

pub(super) struct HloPrinter<'p, 't> {
    pub module: &'p HloModule<'t>,
    pub out: &'p mut Printout,
    correspondence: &'p mut Correspondence,
    pub frames: Frames,
    uses: Vec<usize>,
    roles: Vec<Role>,
    /// How often each name has been given in the function. MLIR has no shadowing.
    names: FxHashMap<String, usize>,
    depth: usize,
    /// Whether it has been said that constants are left out.
    pub has_elided: bool,
}

/// A computation that an op runs as a region.
#[derive(Clone)]
pub(super) struct RegionUse {
    pub computation: usize,
    /// What a branch's parameter stands for, as StableHLO's branches take no arguments.
    pub given: Option<Held>,
}

/// An op that is ready to be printed.
#[derive(Default)]
pub(super) struct PrintedOp<'a> {
    pub name: &'a str,
    pub result_name: &'a str,
    pub operands: &'a [Leaf],
    pub results: &'a [Rc<HloArray>],
    pub regions: &'a [RegionUse],
    pub attributes: &'a [String],
    pub location: &'a str,
}

fn result_arrays(computation: &Computation) -> Vec<Rc<HloArray>> {
    computation.root.and_then(|root| computation.shape_of(root)).map(HloShape::arrays).unwrap_or_default()
}

impl<'p, 't> HloPrinter<'p, 't> {
    /// Starts a line that comes from this part of the text, and says where its op will be.
    fn begin_line(&mut self, origin: Span) -> usize {
        self.correspondence.origins.push((self.out.len(), origin));
        write!(self.out, "{:1$}", "", 2 * self.depth);
        self.out.len()
    }

    fn module(&mut self) {
        let module = self.module;
        let number = |name| module.scan(tree::find(&module.attributes, name)?).integer().ok();
        let counts = [("num_partitions", "num_partitions"), ("replica_count", "num_replicas")];
        let count = |(name, key)| Some(format!("mhlo.{key} = {} : i32", i32::try_from(number(name)?).ok()?));
        let mut attributes: Vec<String> = counts.into_iter().filter_map(count).collect();
        let frontend = tree::find(&module.attributes, "frontend_attributes");
        attributes.extend(frontend.and_then(|value| statement::frontend_attributes(&mut module.scan(value)).ok()));
        self.begin_line(module.span);
        write!(self.out, "module {}", module.name.map(|name| symbol(name) + " ").unwrap_or_default());
        if !attributes.is_empty() {
            write!(self.out, "attributes {{{}}} ", attributes.join(", "));
        }
        self.out.push("{\n");
        self.depth = 1;
        // Callers come later in the text, so by its turn it is known whether a computation is wanted as a function.
        for index in (0..self.roles.len()).rev() {
            if self.roles[index] != Role::Region || module.entry == Some(index) {
                self.function(index);
            }
        }
        for fault in &module.faults {
            self.note_fault(fault);
        }
        self.out.push("}\n");
    }

    fn note_fault(&mut self, fault: &HloFault) {
        let at = self.begin_line(Span::new(fault.at, fault.at));
        self.correspondence.places.push((fault.at, at));
        self.out.error(&fault.message);
        self.out.push("// This part could not be read.\n");
    }

    /// The symbol of a computation, which is now wanted as a function. The entry's name changes from pass to pass.
    pub(super) fn function_symbol(&mut self, index: usize) -> String {
        self.roles[index] = Role::Function;
        let computation = &self.module.computations[index];
        match computation.name {
            _ if self.module.entry == Some(index) => "@main".into(),
            name if name.is_empty() || name == "main" || computation.fault.is_some() => {
                symbol(&format!("{name}${index}"))
            }
            name => symbol(name),
        }
    }

    fn function(&mut self, index: usize) {
        let computation = &self.module.computations[index];
        self.names.clear();
        let at = self.begin_line(computation.span);
        let visibility = if self.module.entry == Some(index) { "public" } else { "private" };
        let symbol = self.function_symbol(index);
        write!(self.out, "func.func {visibility} {symbol}(");
        let arguments = self.arguments(computation, at, true);
        writeln!(self.out, ") -> ({}) {{", joined(result_arrays(computation).iter().map(|array| &array.ty)));
        self.body(computation, arguments, at, "func.return");
        self.begin_line(computation.span);
        self.out.push("}\n");
    }

    /// `%name`, or `%name$1` if that is taken. No name in HLO has a `$`.
    fn fresh_name(&mut self, name: &str) -> String {
        let name = if name.is_empty() { "unnamed" } else { name };
        match *self.names.entry(name.to_owned()).and_modify(|count| *count += 1).or_insert(0) {
            0 => format!("%{name}"),
            count => format!("%{name}${count}"),
        }
    }

    /// Prints an argument for each array of each parameter.
    fn arguments(&mut self, computation: &Computation, at: usize, is_function: bool) -> Vec<Held> {
        let mut separator = "";
        let parameter = |&index: &usize| {
            let parameter = &computation.instructions[index];
            let Some(shape) = &parameter.shape else { return Held::Lost };
            let attributes = match statement::annotations(self.module, parameter) {
                Ok(all) if is_function && shape.array().is_some() && !all.is_empty() => {
                    format!(" {{{}}}", all.join(", "))
                }
                _ => String::new(),
            };
            // A tuple's name is not that of each array in it.
            let location = shape.array().map(|_| self.frames.location(self.module, parameter)).unwrap_or_default();
            let argument = |array: Rc<HloArray>| {
                let name = self.fresh_name(parameter.name);
                write!(
                    self.out,
                    "{}{name}: {}{attributes}{location}",
                    std::mem::replace(&mut separator, ", "),
                    array.ty
                );
                Leaf { name: name.into(), array, at }
            };
            Held::shaped(shape, &mut shape.arrays().into_iter().map(argument))
        };
        computation.parameters.iter().map(parameter).collect()
    }

    /// `holder` is where the op that holds it is printed.
    fn body(&mut self, computation: &'p Computation<'t>, arguments: Vec<Held>, holder: usize, terminator: &str) {
        self.depth += 1;
        self.correspondence.places.push((computation.span.start(), holder));
        let mut values = vec![Held::Lost; computation.instructions.len()];
        computation.parameters.iter().zip(arguments).for_each(|(&index, argument)| values[index] = argument);
        let mut packed = FxHashMap::default();
        let picks = computation.instructions.iter().filter(|it| it.opcode == "get-tuple-element");
        packed.extend(picks.filter_map(|it| it.operands.first()).map(|&tuple| (tuple, None)));
        for (index, instruction) in computation.instructions.iter().enumerate() {
            let mut shown_by = None;
            if instruction.opcode != "parameter" || instruction.fault.is_some() {
                let operands = instruction.operands.iter().map(|&operand| values[operand].clone()).collect();
                let source = instruction.operands.first().and_then(|operand| packed.get(operand).cloned().flatten());
                let mut translation = Translation::new(self, computation, instruction, operands);
                values[index] = translation.run(source);
                if let Some(slot) = packed.get_mut(&index).filter(|_| translation.is_sound_tuple()) {
                    *slot = translation.packed();
                }
                shown_by = translation.printed_at;
            }
            let at = shown_by.or(values[index].first().map(|leaf| leaf.at)).unwrap_or(holder);
            if computation.root != Some(index) || instruction.opcode != "tuple" || shown_by.is_some() {
                self.correspondence.places.push((instruction.span.start(), at));
            }
        }
        let root = computation.root.map(|root| (&computation.instructions[root], &values[root]));
        self.terminator(computation, root, terminator);
        self.depth -= 1;
    }

    fn terminator(&mut self, computation: &Computation, root: Option<(&Instruction, &Held)>, name: &str) {
        let mut origin = root.map_or(computation.span, |(root, _)| root.span);
        let operands = root.map(|(_, held)| self.leaves(held, origin)).unwrap_or_default();
        if let Some(fault) = &computation.fault {
            origin = Span::new(fault.at, fault.at);
            self.out.error(&fault.message);
        }
        let at = self.op(origin, &PrintedOp { name, operands: &operands, ..PrintedOp::default() }).0;
        self.correspondence.places.push((origin.start(), at));
    }

    pub(super) fn leaves(&mut self, held: &Held, origin: Span) -> Vec<Leaf> {
        match held {
            Held::One(leaf) => vec![leaf.clone()],
            Held::Tuple(elements) => elements.iter().flat_map(|element| self.leaves(element, origin)).collect(),
            Held::Context(array) => {
                let zero = match array.element {
                    Primitive::Token => None,
                    Primitive::Float(_) => Some("0.0"),
                    Primitive::Complex(_) => Some("(0.0,0.0)"),
                    _ => Some("0"),
                };
                let value = zero.map(|zero| format!("value = dense<{zero}> : {}", array.ty));
                let name = if value.is_some() { "stablehlo.constant" } else { "stablehlo.after_all" };
                let results = std::slice::from_ref(array);
                let op = PrintedOp {
                    name,
                    result_name: "context",
                    results,
                    attributes: value.as_slice(),
                    ..PrintedOp::default()
                };
                self.op(origin, &op).1
            }
            Held::Lost => Vec::new(),
        }
    }

    /// Gives where it is printed, and its results.
    pub(super) fn op(&mut self, origin: Span, op: &PrintedOp) -> (usize, Vec<Leaf>) {
        let at = self.begin_line(origin);
        let name = if op.results.is_empty() { String::new() } else { self.fresh_name(op.result_name) };
        match op.results.len() {
            0 => {}
            1 => write!(self.out, "{name} = "),
            count => write!(self.out, "{name}:{count} = "),
        }
        write!(self.out, "\"{}\"({})", op.name, joined(op.operands.iter().map(|leaf| &leaf.name)));
        for (index, region) in op.regions.iter().enumerate() {
            self.out.push(if index == 0 { " ({\n" } else { ", {\n" });
            self.region(region, origin, at, if op.name == "mhlo.fusion" { "mhlo.return" } else { "stablehlo.return" });
            self.begin_line(origin);
            self.out.push(if index + 1 == op.regions.len() { "})" } else { "}" });
        }
        if !op.attributes.is_empty() {
            write!(self.out, " {{{}}}", joined(op.attributes));
        }
        let operand_types = Vec::from_iter(op.operands.iter().map(|leaf| &leaf.array.ty));
        let result_types = Vec::from_iter(op.results.iter().map(|array| &array.ty));
        writeln!(self.out, " : {}{}", signature(&operand_types, &result_types), op.location);
        let result = |(index, array): (usize, &Rc<HloArray>)| {
            let name = if op.results.len() == 1 { name.as_str().into() } else { format!("{name}#{index}").into() };
            Leaf { name, array: array.clone(), at }
        };
        (at, op.results.iter().enumerate().map(result).collect())
    }

    fn region(&mut self, region: &RegionUse, origin: Span, holder: usize, terminator: &str) {
        let index = region.computation;
        let computation = &self.module.computations[index];
        let arguments = match &region.given {
            Some(given) => vec![given.clone()],
            None => {
                self.begin_line(origin);
                self.out.push("^bb0(");
                let arguments = self.arguments(computation, holder, false);
                self.out.push("):\n");
                arguments
            }
        };
        let instructions = &computation.instructions;
        let is_slight = || instructions.len() <= MOST_REPEATED && instructions.iter().all(|it| it.callees.is_empty());
        if self.depth < MOST_NESTED && self.module.entry != Some(index) && (self.uses[index] == 1 || is_slight()) {
            self.roles[index] = self.roles[index].max(Role::Region);
            return self.body(computation, arguments, holder, terminator);
        }
        self.depth += 1;
        let operands = &self.leaves(&Held::Tuple(arguments.into()), origin);
        let attributes = &[format!("callee = {}", self.function_symbol(index))];
        let results = &result_arrays(computation);
        let call =
            PrintedOp { name: "func.call", result_name: "call", operands, results, attributes, ..PrintedOp::default() };
        let operands = &self.op(origin, &call).1;
        self.op(origin, &PrintedOp { name: terminator, operands, ..PrintedOp::default() });
        self.depth -= 1;
    }
}
