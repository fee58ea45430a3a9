//! Random programs with one op mutated, which bisect must blame or list; and with legal rewrites, which it must not
//! blame. `MUTANTS=5000 cargo test --test passes mutants -- --nocapture` gives the counts for more of them.

use std::sync::Arc;

use fastrand::Rng;
use mlirscope_core::analysis::bisect::{BisectOptions, Bisection, bisect};
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::analysis::reduce::{reduce_pair, working_ops};
use mlirscope_core::eval::{Inputs, Machine, Program, Settings};
use mlirscope_core::source::Source;
use mlirscope_core::{Progress, syntax};

use crate::dumps::header;

const T: &str = "tensor<4x4xf32>";
const UNARY: &[&str] = &["tanh", "negate", "abs", "sine", "floor", "logistic", "sign"];
const BINARY: &[&str] = &["add", "subtract", "multiply", "maximum", "minimum"];
const DIRECTIONS: &[&str] = &["GT", "GE", "LT"];
const CONSTANTS: &[f32] = &[0.0, 0.3, -1.5, 6.0, 127.5, 1e-4];

/// Operands are earlier nodes, counted from the two arguments.
#[derive(Clone, Debug, PartialEq)]
enum Node {
    Argument,
    Unary(&'static str, usize),
    Binary(&'static str, usize, usize),
    WithConstant(&'static str, usize, f32),
    Select(&'static str, f32, usize, usize),
    Dot(usize, usize, usize),
    RowSums(usize, usize),
    Transpose(usize),
}

fn pick<C: Copy>(random: &mut Rng, choices: &[C]) -> C {
    choices[random.usize(..choices.len())]
}

/// Each node takes the one before it, so that none is dead.
fn node(random: &mut Rng, index: usize) -> Node {
    let last = index - 1;
    let other = random.usize(..index);
    match random.usize(..10) {
        0 | 1 => Node::Unary(pick(random, UNARY), last),
        2..=4 => Node::Binary(pick(random, BINARY), last, other),
        5 | 6 => Node::WithConstant(pick(random, &[BINARY, &["divide"]].concat()), last, pick(random, &CONSTANTS[1..])),
        7 => Node::Select(pick(random, DIRECTIONS), pick(random, CONSTANTS), last, other),
        8 => Node::Dot(last, other, random.usize(..2)),
        _ if random.bool() => Node::RowSums(last, random.usize(..2)),
        _ => Node::Transpose(last),
    }
}

fn model(random: &mut Rng) -> Vec<Node> {
    (0..random.usize(5..12)).map(|index| if index < 2 { Node::Argument } else { node(random, index) }).collect()
}

fn mutated(random: &mut Rng, node: &Node, index: usize) -> Node {
    let elsewhere = random.usize(..index);
    match (node.clone(), random.usize(..3)) {
        (Node::Unary(_, x), 0 | 1) => Node::Unary(pick(random, UNARY), x),
        (Node::Unary(name, _), _) => Node::Unary(name, elsewhere),
        (Node::Binary(_, x, y), 0) => Node::Binary(pick(random, BINARY), x, y),
        (Node::Binary(name, x, y), 1) => Node::Binary(name, y, x),
        (Node::Binary(name, x, _), _) => Node::Binary(name, x, elsewhere),
        (Node::WithConstant(_, x, c), 0) => Node::WithConstant(pick(random, BINARY), x, c),
        (Node::WithConstant(name, x, c), _) => Node::WithConstant(name, x, c * pick(random, &[-1.0, 1.1, 10.0])),
        (Node::Select(_, c, x, y), 0) => Node::Select(pick(random, DIRECTIONS), c, x, y),
        (Node::Select(direction, _, x, y), 1) => Node::Select(direction, pick(random, CONSTANTS), x, y),
        (Node::Select(direction, c, x, _), _) => Node::Select(direction, c, x, elsewhere),
        (Node::Dot(x, y, axis), _) => Node::Dot(x, y, 1 - axis),
        (Node::RowSums(x, axis), _) => Node::RowSums(x, 1 - axis),
        (Node::Transpose(x), _) => Node::Unary("negate", x),
        (Node::Argument, _) => Node::Argument,
    }
}

/// The lines that compute `%v{i}`. With `rewrites`, in another way that differs only in its rounding.
fn lines(node: &Node, i: usize, rewrites: bool) -> String {
    let constant = |c: f32| format!("%c{i} = stablehlo.constant dense<{c:.9e}> : {T}\n");
    let dot = |to: &str, x: &str, y: &str, axes: [usize; 2]| {
        format!(
            "{to} = stablehlo.dot_general {x}, {y}, contracting_dims = [{}] x [{}] : ({T}, {T}) -> {T}",
            axes[0], axes[1]
        )
    };
    let reversed = |to: &str, x: usize, axis: usize| format!("{to} = stablehlo.reverse %v{x}, dims = [{axis}] : {T}\n");
    match *node {
        Node::Argument => String::new(),
        Node::Unary("logistic", x) if rewrites => format!(
            "{}%h{i} = stablehlo.multiply %v{x}, %c{i} : {T}\n%t{i} = stablehlo.tanh %h{i} : {T}
            %s{i} = stablehlo.multiply %t{i}, %c{i} : {T}\n%v{i} = stablehlo.add %s{i}, %c{i} : {T}",
            constant(0.5)
        ),
        Node::Unary(name, x) => format!("%v{i} = stablehlo.{name} %v{x} : {T}"),
        Node::Binary("subtract", x, y) if rewrites => {
            format!("%n{i} = stablehlo.negate %v{y} : {T}\n%v{i} = stablehlo.add %n{i}, %v{x} : {T}")
        }
        Node::Binary(name, x, y) if rewrites => format!("%v{i} = stablehlo.{name} %v{y}, %v{x} : {T}"),
        Node::Binary(name, x, y) => format!("%v{i} = stablehlo.{name} %v{x}, %v{y} : {T}"),
        Node::WithConstant("divide", x, c) if rewrites => lines(&Node::WithConstant("multiply", x, 1.0 / c), i, false),
        Node::WithConstant(name, x, c) => format!("{}%v{i} = stablehlo.{name} %v{x}, %c{i} : {T}", constant(c)),
        Node::Select(direction, c, x, y) => format!(
            "{}%p{i} = stablehlo.compare {direction}, %v{x}, %c{i} : ({T}, {T}) -> tensor<4x4xi1>
            %v{i} = stablehlo.select %p{i}, %v{y}, %v{x} : tensor<4x4xi1>, {T}",
            constant(c)
        ),
        Node::Dot(x, y, axis) if rewrites => {
            let (a, b) = (format!("%a{i}"), format!("%b{i}"));
            reversed(&a, x, 1) + &reversed(&b, y, axis) + &dot(&format!("%v{i}"), &a, &b, [1, axis])
        }
        Node::Dot(x, y, axis) => dot(&format!("%v{i}"), &format!("%v{x}"), &format!("%v{y}"), [1, axis]),
        Node::RowSums(x, axis) => format!(
            "{}%z{i} = stablehlo.constant dense<0.0> : tensor<f32>
            %s{i} = stablehlo.reduce({} init: %z{i}) applies stablehlo.add across dimensions = [{axis}] : ({T}, tensor<f32>) -> tensor<4xf32>
            %v{i} = stablehlo.broadcast_in_dim %s{i}, dims = [0] : (tensor<4xf32>) -> {T}",
            if rewrites { reversed(&format!("%a{i}"), x, axis) } else { String::new() },
            if rewrites { format!("%a{i}") } else { format!("%v{x}") },
        ),
        Node::Transpose(x) => format!("%v{i} = stablehlo.transpose %v{x}, dims = [1, 0] : ({T}) -> {T}"),
    }
}

fn print(nodes: &[Node], rewrites: &mut dyn FnMut() -> bool) -> String {
    let body: Vec<String> = nodes.iter().enumerate().map(|(index, node)| lines(node, index, rewrites())).collect();
    let body = body.join("\n");
    let last = nodes.len() - 1;
    format!("module {{\nfunc.func @main(%v0: {T}, %v1: {T}) -> {T} {{\n{body}\nreturn %v{last} : {T}\n}}\n}}\n")
}

fn bisected(before: &str, after: &str) -> Bisection {
    let log = header("Before Pass") + before + &header("After Pass") + after;
    let dump = Dump::from_source(&Source::from_text("log", log).unwrap());
    let found = bisect(&dump, &BisectOptions::default(), &Progress::default()).unwrap();
    assert_eq!(found.skipped().next(), None, "{before}{after}");
    found
}

/// Whether the two give clearly other results on any of many inputs that bisect does not know.
fn really_differ(before: &str, after: &str, random: &mut Rng) -> bool {
    let programs = [before, after].map(|text| Program::new(Arc::new(syntax::parse_text(text).unwrap())));
    let ty = programs[0].entry(None).unwrap().arguments().next().unwrap().ty().clone();
    (0..120).any(|_| {
        let size = 10f64.powi(random.i32(-5..5));
        let is_coarse = random.bool();
        let mut number = || {
            let unit = 2.0 * random.f64() - 1.0;
            size * if is_coarse { (4.0 * unit).round() } else { unit }
        };
        let mut literal = || format!("{:?}", [[(); 4]; 4].map(|row| row.map(|()| number())));
        let arguments = [literal(), literal()].map(|text| Inputs::parse(&text, &ty).unwrap().into());
        let [old, new] = programs.each_ref().map(|program| {
            let entry = program.entry(None).unwrap().id();
            let results = Machine::new(program, entry, arguments.to_vec(), Settings::default())
                .run(&Progress::default(), &mut ());
            results.unwrap()[0].as_tensor().unwrap().floats().into_owned()
        });
        let largest = old.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        old.iter().zip(&new).any(|(old, new)| old.is_finite() && (old - new).abs() > 1e-5 + 1e-2 * largest)
    })
}

/// Gives its index, and what it was.
fn mutate_one(nodes: &mut [Node], random: &mut Rng) -> (usize, Node) {
    let index = random.usize(2..nodes.len());
    let original = nodes[index].clone();
    while nodes[index] == original {
        nodes[index] = mutated(random, &original, index);
    }
    (index, original)
}

fn count() -> u64 {
    std::env::var("MUTANTS").map_or(40, |count| count.parse().unwrap())
}

#[test]
fn a_mutated_op_is_blamed_or_listed_unless_it_changes_nothing() {
    let mut counts = std::collections::BTreeMap::<&str, usize>::new();
    for seed in 0..count() {
        let random = &mut Rng::with_seed(seed);
        let mut nodes = model(random);
        let before = print(&nodes, &mut || false);
        let (index, original) = mutate_one(&mut nodes, random);
        let after = print(&nodes, &mut || false);
        let found = bisected(&before, &after);
        let outcome = match () {
            _ if found.culprit.is_some() => "blamed",
            _ if !found.unchecked.is_empty() => "unchecked",
            _ if really_differ(&before, &after, random) => {
                println!("seed {seed}: {original:?} became {:?} in\n{after}", nodes[index]);
                "missed"
            }
            _ => "equal",
        };
        *counts.entry(outcome).or_default() += 1;
    }
    println!("{counts:?}");
    assert_eq!(counts.get("missed"), None);
    assert!(counts["blamed"] > 3 * counts.get("unchecked").unwrap_or(&0), "{counts:?}");
}

#[test]
fn rewrites_that_only_round_differently_are_not_blamed() {
    let mut blamed = Vec::new();
    let mut listed = 0;
    for seed in 0..count() {
        let random = &mut Rng::with_seed(seed);
        let nodes = model(random);
        let after = print(&nodes, &mut || random.usize(..4) > 0);
        let found = bisected(&print(&nodes, &mut || false), &after);
        listed += usize::from(!found.unchecked.is_empty());
        blamed.extend(found.culprit.map(|it| format!("seed {seed}: {} on {:?} in\n{after}", it.place, it.draw)));
    }
    println!("{} blamed and {listed} listed as unchecked, of {}", blamed.len(), count());
    assert!(blamed.is_empty(), "{}", blamed.join("\n"));
}

#[test]
fn a_blamed_op_among_legal_rewrites_is_reduced_to_a_few() {
    let mut sizes = std::collections::BTreeMap::<usize, usize>::new();
    for seed in 0..count() {
        let random = &mut Rng::with_seed(seed);
        let mut nodes = model(random);
        let before = print(&nodes, &mut || false);
        mutate_one(&mut nodes, random);
        let after = print(&nodes, &mut || random.bool());
        let Some(culprit) = bisected(&before, &after).culprit else { continue };
        let pair = reduce_pair(&culprit, &BisectOptions::default(), &Progress::default()).unwrap().culprit;
        let size = working_ops(pair.diff.before()).max(working_ops(pair.diff.after()));
        assert!(pair.place.name == culprit.place.name && size <= 12, "seed {seed}: {size} ops of\n{before}{after}");
        *sizes.entry(size).or_default() += 1;
    }
    println!("{sizes:?}");
    assert!(sizes.values().sum::<usize>() > count() as usize / 2, "{sizes:?}");
}
