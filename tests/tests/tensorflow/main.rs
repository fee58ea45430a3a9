//! TensorFlow's dialects. Expected values are worked out from the ops' definitions.

mod composition;
mod devices;
mod graphs;
mod networks;
mod state;
mod tensors;

use std::sync::Arc;

use mlirscope_core::eval::{Datum, Given, Inputs, Machine, MadeUp, NoteKind, Program, Session, Settings};
use mlirscope_core::ir::Op;
use mlirscope_core::syntax::parse_text;
use mlirscope_core::tensor::Tensor;

/// A module and the inputs of its entry. In its text, `!F`, `!I`, `!B` and `!R` stand for scalar types.
struct Model {
    program: Arc<Program>,
    inputs: Vec<Datum>,
}

impl Model {
    fn new(text: &str, literals: &[&str]) -> Self {
        let types =
            "!F = tensor<f32>\n!I = tensor<i32>\n!B = tensor<i1>\n!R = tensor<!tf_type.resource<tensor<f32>>>\n";
        let program = Program::new(parse_text(&format!("{types}{text}")).unwrap().into());
        let entry = program.entry(None).unwrap();
        let mut given = Given::default();
        for (index, literal) in literals.iter().enumerate() {
            given.add(&index.to_string(), literal).unwrap();
        }
        let inputs = Inputs::new(entry, &given, &MadeUp::default()).unwrap().values();
        Self { program, inputs }
    }

    /// The first op of this name.
    fn op(&self, name: &str) -> Op<'_> {
        self.program.module().ops().find(|op| op.name() == name).unwrap()
    }

    fn session(&self) -> Session {
        Session::new(&self.program, self.program.entry(None).unwrap().id(), self.inputs.clone(), Settings::default())
    }

    fn run(&self) -> Run {
        let entry = self.program.entry(None).unwrap().id();
        let mut machine = Machine::new(&self.program, entry, self.inputs.clone(), Settings::default());
        Run { end: machine.run(&Default::default(), &mut ()).map_err(|stop| stop.message), machine }
    }
}

struct Run {
    machine: Machine,
    end: Result<Vec<Datum>, String>,
}

impl Run {
    fn results(&self) -> &[Datum] {
        self.end.as_ref().unwrap()
    }

    fn notes(&self) -> Vec<(NoteKind, &str)> {
        self.machine.notes().map(|note| (note.kind, &*note.message)).collect()
    }

    /// The elements of all results, from a run about which there is nothing to note.
    fn numbers(&self) -> Vec<f64> {
        assert_eq!(self.notes(), []);
        self.results().iter().flat_map(|result| result.as_tensor().unwrap().floats().into_owned()).collect()
    }

    #[track_caller]
    fn fails_with(&self, cause: &str) {
        assert!(self.end.as_ref().is_err_and(|message| message.contains(cause)), "{:?}", self.end);
    }

    #[track_caller]
    fn lacks(&self, what: &str) {
        assert!(
            matches!(self.notes()[..], [(NoteKind::Unsupported, note)] if note.contains(what)),
            "{:?}",
            self.notes()
        );
        assert!(self.results().iter().all(|result| matches!(result, Datum::Unknown(_))), "{:?}", self.end);
    }
}

fn run(text: &str, literals: &[&str]) -> Run {
    Model::new(text, literals).run()
}

/// The literals and the types in a list such as `[1, 2] : 2xi32; 0 : f32`.
fn tensors(list: &str) -> (Vec<&str>, Vec<String>) {
    let items = list.split(';').filter_map(|item| item.rsplit_once(" : "));
    items.map(|(literal, ty)| (literal.trim(), format!("tensor<{}>", ty.trim()))).unzip()
}

/// One op, such as `Pack {axis = 1}`, on these operands and with the types of these results.
fn one_op(op: &str, operands: &str, results: &str) -> Model {
    let (name, attrs) = op.split_once(' ').unwrap_or((op, ""));
    let ((literals, from), (_, to)) = (tensors(operands), tensors(results));
    let names =
        |prefix: &str, count| (0..count).map(|index| format!("%{prefix}{index}")).collect::<Vec<_>>().join(", ");
    let arguments: Vec<_> = from.iter().enumerate().map(|(index, ty)| format!("%in{index}: {ty}")).collect();
    let (arguments, inputs, outputs) = (arguments.join(", "), names("in", from.len()), names("out", to.len()));
    let (from, to) = (from.join(", "), to.join(", "));
    let body = format!("{outputs} = \"tf.{name}\"({inputs}) {attrs} : ({from}) -> ({to})\nreturn {outputs} : {to}");
    Model::new(&format!("func.func @main({arguments}) -> ({to}) {{\n{body}\n}}"), &literals)
}

#[track_caller]
fn check(op: &str, operands: &str, results: &str) {
    let model = one_op(op, operands, results);
    let (run, declared) = (model.run(), model.op("func.return").operands());
    assert_eq!((run.notes(), run.end.as_ref().err()), (vec![], None), "{op}");
    for ((found, literal), declared) in run.results().iter().zip(tensors(results).0).zip(declared) {
        let (found, wanted): (&Tensor, _) =
            (found.as_tensor().unwrap(), Inputs::parse(literal, declared.ty()).unwrap());
        let is_near = found.floats().iter().zip(&*wanted.floats()).all(|(a, b)| (a - b).abs() < 1e-4);
        assert!(*found == wanted || found.dtype().is_float() && is_near, "{op} gave {:?}, not {literal}", found);
    }
}
