//! The ops of a subgraph. Tensor 12 is `%12`, and values that are no tensor of it have higher numbers.

use rustc_hash::FxHashMap;

use super::builtins::{self, OptionField};
use super::constants::constant;
use super::literals::dense_literal;
use super::model::{Operator, Subgraph};
use super::options::OptionReader;
use super::printer::ModelPrinter;
use super::statement::Statement;
use crate::import::spelling::{joined, signature, single, symbol};
use crate::import::{Damage, Printout};

/// Stands for what could not be read.
const UNREADABLE: &str = "tfl.unreadable";

/// A value's name and type.
type Typed = (String, String);

/// Prints one block: a function's body, or a region.
pub(super) struct BlockPrinter<'a, 'o> {
    printer: &'a ModelPrinter<'a>,
    graph: &'a Subgraph<'a>,
    index: usize,
    out: &'o mut Printout,
    indent: usize,
    values: FxHashMap<i32, String>,
    /// Where it is `None`, the block is a region, and takes new numbers for all of its values.
    tensor_numbers: Option<usize>,
    next_number: usize,
}

/// The tensor of an operand that is left out.
const ABSENT: i32 = -1;

fn types(values: &[Typed]) -> Vec<&String> {
    values.iter().map(|(_, ty)| ty).collect()
}

fn names(values: &[Typed]) -> String {
    joined(values.iter().map(|(name, _)| name))
}

impl<'a, 'o> BlockPrinter<'a, 'o> {
    pub(super) fn function_body(
        printer: &'a ModelPrinter<'a>,
        graph: &'a Subgraph<'a>,
        index: usize,
        out: &'o mut Printout,
    ) {
        let values = graph.inputs.iter().enumerate().map(|(at, &tensor)| (tensor, format!("%arg{at}"))).collect();
        let count = graph.tensors.entries.len();
        Self { printer, graph, index, out, indent: 4, values, tensor_numbers: Some(count), next_number: count }
            .body("func.return");
    }

    fn fresh(&mut self) -> String {
        self.next_number += 1;
        format!("%{}", self.next_number - 1)
    }

    fn define(&mut self, tensor: i32) -> Typed {
        let is_own = self.tensor_numbers.is_some_and(|count| (0..count as i64).contains(&tensor.into()));
        let name = if is_own && !self.values.contains_key(&tensor) { format!("%{tensor}") } else { self.fresh() };
        if tensor != ABSENT {
            self.values.insert(tensor, name.clone());
        }
        (name, self.graph.type_of(tensor).into())
    }

    /// Prints an op up to its regions, and gives the rest.
    fn open(&mut self, op: Statement, results: &[Typed], operands: &[Typed]) -> String {
        op.novelties.iter().for_each(|novelty| self.out.unread(novelty));
        let equals = if results.is_empty() { "" } else { " = " };
        let head = format!("{:1$}{2}{equals}\"{3}\"({4})", "", self.indent, names(results), op.name, names(operands));
        let [properties, extras] = op.attributes();
        write!(self.out, "{head}{properties}");
        format!("{extras} : {}", signature(&types(operands), &types(results)))
    }

    fn line(&mut self, op: Statement, results: &[Typed], operands: &[Typed], location: &str) {
        let rest = self.open(op, results, operands);
        writeln!(self.out, "{rest}{location}");
    }

    /// An op that is no operator of the file, and its one result.
    fn helper(&mut self, op: Statement, operands: &[Typed], ty: String) -> Typed {
        let result = [(self.fresh(), ty)];
        self.line(op, &result, operands, "");
        result[0].clone()
    }

    fn unreadable(&mut self, damage: &Damage) {
        self.out.error(damage);
        self.line(Statement::new(UNREADABLE), &[], &[], "");
    }

    /// Marks the op that is printed next, if one of these tensors is damaged or unknown.
    fn report(&mut self, tensors: impl Iterator<Item = i32>) {
        for tensor in tensors {
            match self.graph.tensors.get(tensor).map(|tensor| &tensor.novelty) {
                Ok(None) => continue,
                Ok(Some(novelty)) => {
                    self.out.unread(format_args!("tensor {tensor} has {novelty}, which this version does not know"))
                }
                Err(damage) => self.out.error(damage),
            }
            return;
        }
    }

    /// Prints the constant first, if this is its first use.
    fn operand(&mut self, tensor: i32) -> Typed {
        let ty = if tensor == ABSENT { "none" } else { self.graph.type_of(tensor) };
        if let Some(name) = self.values.get(&tensor) {
            return (name.clone(), ty.into());
        }
        if tensor == ABSENT {
            let none = self.helper(Statement::new("tfl.no_value").with("value", String::new()), &[], ty.into());
            self.values.insert(ABSENT, none.0.clone());
            return none;
        }
        let op = self.graph.tensors.get(tensor).and_then(|found| {
            let op = constant(self.printer.model, self.graph, found, self.out);
            op.map_err(|damage| damage.within(format_args!("tensor {tensor}")))
        });
        let op = op.inspect(|_| self.report([tensor].into_iter())).unwrap_or_else(|damage| {
            self.out.error(damage);
            Statement::new(UNREADABLE)
        });
        let result = [self.define(tensor)];
        let location =
            self.printer.location(self.graph, format!("{}.tensor={tensor}:CONST", self.index), &[tensor], None);
        self.line(op, &result, &[], &location);
        result[0].clone()
    }

    fn note_calibration(&mut self, tensors: &[i32]) {
        for &tensor in tensors {
            let Some(range) = self.graph.tensors.get(tensor).ok().and_then(|tensor| tensor.calibrated) else {
                continue;
            };
            let stats = format!("dense<[{}]> : tensor<2xf32>", joined(range.map(single)));
            let value = [self.operand(tensor)];
            let noted =
                self.helper(Statement::new("quantfork.stats").with("layerStats", stats), &value, value[0].1.clone());
            self.values.insert(tensor, noted.0);
        }
    }

    fn body(&mut self, terminator: &str) {
        let graph = self.graph;
        self.note_calibration(&graph.inputs);
        for (position, operator) in graph.operators.entries.iter().enumerate() {
            let start = self.out.len();
            match operator {
                Ok(operator) => self.operator(position, operator),
                Err(damage) => self.unreadable(damage),
            }
            if let Err(damage) = self.printer.model.spend((self.out.len() - start) as u64) {
                self.unreadable(&damage);
                break;
            }
        }
        graph.operators.rest.iter().for_each(|damage| self.unreadable(damage));
        let results: Vec<Typed> = graph.outputs.iter().map(|&tensor| self.operand(tensor)).collect();
        self.report(graph.outputs.iter().copied());
        self.line(Statement::new(terminator), &[], &results, "");
    }

    /// The runtime takes a reshape's shape from its options, unless an operand gives it as a list of `i32`.
    fn shape_from_options(&mut self, operator: &Operator) -> Result<Option<Typed>, Damage> {
        let given = operator.inputs.get(1).and_then(|&shape| self.graph.tensors.get(shape).ok());
        let is_list = given.is_some_and(|shape| shape.element.text == "i32" && shape.shape.len() == 1);
        if operator.name != "reshape" || is_list || given.is_some() && !operator.options.has(0)? {
            return Ok(None);
        }
        let mut sizes: Vec<i32> = operator.options.scalars(0)?;
        // How old files spell a scalar.
        if sizes == [0] {
            sizes.clear();
        }
        let ty = format!("tensor<{}xi32>", sizes.len());
        let list = dense_literal(&[sizes.len() as i32], &Vec::from_iter(sizes.iter().map(i32::to_string)));
        let op = Statement::new("tfl.pseudo_const").with("value", format!("{list} : {ty}"));
        Ok(Some(self.helper(op, &[], ty)))
    }

    fn operator(&mut self, position: usize, operator: &'a Operator<'a>) {
        let ModelPrinter { model, function_names, .. } = self.printer;
        let mut inputs = operator.inputs.clone();
        let shape = self.shape_from_options(operator);
        if let Ok(Some(_)) = shape {
            inputs.truncate(1);
        } else if !operator.is_basic_lstm() {
            inputs.resize(inputs.len().max(builtins::least_operands(operator.name)), ABSENT);
        }
        let mut operands: Vec<Typed> = inputs.iter().map(|&tensor| self.operand(tensor)).collect();
        let mut op = Statement::new(UNREADABLE);
        let read = OptionReader { model, graph: self.graph, operator, function_names }.read(&mut op, self.out);
        let regions = read.and_then(|()| {
            operands.extend(shape?);
            let mut regions = operator.subgraphs()?;
            regions.retain(|(field, _)| {
                matches!(field, OptionField::Body | OptionField::LoopPart | OptionField::Branches)
            });
            regions.into_iter().map(|(field, index)| Ok((field, index as usize, model.subgraphs.get(index)?))).collect()
        });
        let regions: Vec<_> = regions.unwrap_or_else(|damage| {
            self.out.error(damage.within(format_args!("operator {position}")));
            Vec::new()
        });
        // The damage of a constant was reported with it.
        let arguments =
            inputs.iter().filter(|tensor| self.values.get(tensor).is_some_and(|name| name.starts_with("%arg")));
        self.report(arguments.chain(&operator.outputs).copied().collect::<Vec<_>>().into_iter());

        // A branch takes no arguments in MLIR, and uses the op's operands from outside.
        let captured =
            if operator.name == "stablehlo_case" { operands.split_off(operands.len().min(1)) } else { Vec::new() };
        let has_empty_region = op.name == "tfl.lstm";
        let terminator = if op.name == "tfl.while" { "tfl.yield" } else { "stablehlo.return" };
        let results: Vec<Typed> = operator.outputs.iter().map(|&tensor| self.define(tensor)).collect();
        let rest = self.open(op, &results, &operands);
        for (count, &(field, index, graph)) in regions.iter().enumerate() {
            self.out.push(if count == 0 { " ({\n" } else { ", {\n" });
            self.region(field, index, graph, &captured, terminator);
            write!(self.out, "{:1$}}}{2}", "", self.indent, if count + 1 == regions.len() { ")" } else { "" });
        }
        let place = format!("{}.op={position}:{}", self.index, operator.name.to_uppercase());
        let location = self.printer.location(self.graph, place, &operator.outputs, Some(operator));
        writeln!(self.out, "{}{rest}{location}", if has_empty_region { " ({})" } else { "" });
        self.note_calibration(&operator.outputs);
    }

    fn region(
        &mut self,
        field: &OptionField,
        index: usize,
        graph: &'a Subgraph<'a>,
        captured: &[Typed],
        terminator: &str,
    ) {
        let mut inner = BlockPrinter {
            graph,
            index,
            out: self.out,
            indent: self.indent + 2,
            values: FxHashMap::default(),
            tensor_numbers: None,
            ..*self
        };
        let width = graph.inputs.len() + graph.outputs.len() + captured.len();
        if let Err(damage) = self.printer.model.spend(32 * width as u64) {
            return inner.unreadable(&damage);
        }
        let mut arguments = captured.to_vec();
        if !matches!(field, OptionField::Branches) {
            arguments = graph.inputs.iter().map(|&tensor| inner.define(tensor)).collect();
            let list = joined(arguments.iter().map(|(name, ty)| format!("{name}: {ty}")));
            writeln!(inner.out, "{:1$}^bb0({list}):", "", self.indent);
        }
        if matches!(field, OptionField::Body) && graph.can_be_inlined() {
            inner.body(terminator);
        } else {
            let results: Vec<Typed> =
                graph.outputs.iter().map(|&it| (inner.fresh(), graph.type_of(it).into())).collect();
            let callee = symbol(&self.printer.function_names[index]);
            inner.line(Statement::new("func.call").with("callee", callee), &results, &arguments, "");
            inner.line(Statement::new(terminator), &[], &results, "");
        }
        self.next_number = inner.next_number;
    }
}

impl Subgraph<'_> {
    /// Whether it is small, and so far from recursive that it refers to no subgraph.
    pub(super) fn can_be_inlined(&self) -> bool {
        const MOST_INLINED: usize = 64;
        let is_plain = |operator: &Operator| operator.subgraphs().is_ok_and(|found| found.is_empty());
        self.operators.entries.len() <= MOST_INLINED && self.operators.sound().all(is_plain)
    }
}
