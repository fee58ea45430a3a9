//! A line that repeats an earlier one is not read again. That must never show.

use mlirscope_core::ir::{Module, Op};
use mlirscope_core::syntax::parse_text;

use crate::{exact, outline, problems};

/// Each `$` becomes a value's name.
const LINES: &[&str] = &[
    "$ = stablehlo.add $, $ : tensor<2xf32>",
    "$ = stablehlo.add $, $ : tensor<3xf32>",
    "$ = stablehlo.compare LT, $, $, FLOAT : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>",
    "$ = stablehlo.constant dense<1.0> : tensor<f32>",
    "$ = stablehlo.reduce($ init: $) applies stablehlo.add across dimensions = [0] : (tensor<2xf32>, tensor<f32>) -> tensor<f32>",
    r#"$:2 = "a.pair"($, $#1) {side = 1 : i8} : (i8, i8) -> (i8, i16)"#,
    r#"$, $ = "a.pair"($) <{side = 2 : i8}> : (i8) -> (i8, i16)"#,
    r#"$ = "a.print"($) {format = "$ of"} : (i8) -> i8"#,
    r#"$ = "a.print"($) {format = " loc($)"} : (i8) -> i8"#,
    r#"$ = "a.aliased"() {value = #late} : () -> i8"#,
    r#"$ = "a.miscounted"($) : (i8) -> (i8, i8)"#,
    r#"$ = "a.one"($) : (i8) -> i8 $ = "a.two"($) : (i8) -> i8"#,
    "$ = linalg.matmul ins($, $ : tensor<2xi8>, tensor<2xi8>) outs($ : tensor<2xi8>) -> tensor<2xi8>",
    "$ = tf_executor.island($) {}",
    r#"$, $ = tf_executor.island wraps "tf.Neg"($) : (i8) -> i8"#,
    "$ = unknown.form $ with $ : i8",
    "$ = constant 1 : i8",
    "$ = stablehlo.add $, $ :",
    "#late = 1 : i8",
    "#late = 2 : i8",
];
const LOCATIONS: &[&str] = &[
    "",
    "",
    " loc(#loc1)",
    r#" loc("a")"#,
    r#" loc("b loc(c)"("m.py":1:2))"#,
    r#" loc("%5")"#,
    " m.py:3:4",
    " loc(x) (y)",
];

fn everything(module: &Module) -> Vec<String> {
    let details = |op: Op<'_>| {
        let attrs: Vec<String> = op.attrs().iter().map(ToString::to_string).collect();
        let values: Vec<String> =
            op.results().chain(op.operands()).map(|it| format!("{}: {}", it.name(), it.ty())).collect();
        let text = op.text().lines().next().and_then(|text| text.split(" //").next());
        format!("{:?}", (op.line(), text, attrs, values, op.location(), op.fidelity()))
    };
    [outline(module), module.ops().skip(1).map(details).collect(), problems(module)].concat()
}

#[test]
fn repeated_lines_read_as_lines_that_do_not_repeat() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..15 {
        let mut lines = Vec::new();
        for _ in 0..200 {
            let mut line = LINES[random.usize(..LINES.len())].to_owned();
            while line.contains('$') {
                line =
                    line.replacen('$', &format!("%{}{}", ["", "x-", "cst_"][random.usize(..3)], random.u16(..999)), 1);
            }
            let location = if line.starts_with('%') { LOCATIONS[random.usize(..LOCATIONS.len())] } else { "" };
            lines.push(line + location);
        }
        let text = |ending: fn(usize) -> String| {
            let body: String =
                lines.iter().enumerate().map(|(index, line)| format!("  {line}{}\n", ending(index))).collect();
            format!("#loc1 = loc(\"one\")\nfunc.func @f() {{\n{body}}}\n")
        };
        let [repeating, numbered] = [text(|_| String::new()), text(|index| format!(" // {index}"))];
        let [found, expected] = [repeating, numbered].map(|text| everything(&parse_text(&text).unwrap()));
        assert_eq!(found.len(), expected.len());
        found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected));
    }
}

#[test]
fn ops_on_repeated_lines_share_their_attributes_but_not_their_locations() {
    let line = |n: usize| format!("%{n} = \"a.b\"() {{size = 3}} : () -> i8 loc(\"layer{n}\")\n");
    let module = exact(&(0..3).map(line).collect::<String>());
    let ops: Vec<Op<'_>> = module.root().children().collect();
    assert!(std::ptr::eq(ops[0].attrs(), ops[1].attrs()));
    assert_eq!(ops[1].location().unwrap().name(), Some("layer1"));
}
