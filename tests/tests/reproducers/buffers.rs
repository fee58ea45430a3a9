//! Programs that have been lowered to loops over buffers.

use crate::extracting::{assert_whole, extracted};
use crate::reducing::reduced;

const M: &str = "memref<3xf32>";

/// `to[i] = op(from[i], with[i])`, to stand in a loop.
fn step(op: &str, [to, from, with]: [&str; 3]) -> String {
    format!(
        "%{op}0 = affine.load %{from}[%i] : {M}\n%{op}1 = affine.load %{with}[%i] : {M}
        %{op} = arith.{op} %{op}0, %{op}1 : f32\naffine.store %{op}, %{to}[%i] : {M}\n"
    )
}

/// Each loop has some steps on the buffers `a`, `b` and `c`. It returns `c`.
fn program(loops: &[&[&str]]) -> String {
    let buffers: String = ["a", "b", "c"].map(|name| format!("%{name} = memref.alloc() : {M}\n")).concat();
    let loops: String =
        loops.iter().map(|steps| format!("affine.for %i = 0 to 3 {{\n{}}}\n", steps.concat())).collect();
    format!("func.func @main(%x: {M}) -> {M} {{\n{buffers}{loops}return %c : {M}\n}}\n")
}

#[test]
fn a_buffer_is_an_argument_with_what_it_held_then() {
    let steps = [step("mulf", ["a", "x", "x"]), step("addf", ["b", "a", "x"]), step("subf", ["a", "b", "b"])];
    let model = program(&[&[&steps[0]], &[&steps[1]], &[&steps[2]], &[&step("divf", ["c", "b", "x"])]]);
    let nest = extracted(&model, "op:/addf|subf/", &["--input", "0=[1,2,3]"]);
    assert_whole(&nest);
    assert_eq!(nest.arrays("inputs.npz"), [[1.0, 2.0, 3.0], [1.0, 4.0, 9.0]]);
    assert_eq!(nest.arrays("expected.npz"), [[2.0, 6.0, 12.0], [0.0; 3]]);
    let scalar = extracted(&model, "op:addf", &["--input", "0=[3,2,1]"]);
    assert_whole(&scalar);
    assert_eq!(scalar.arrays("expected.npz"), [[12.0]]);
}

#[test]
fn a_loop_that_was_fused_too_early_stays_in_the_earlier_module() {
    let first = step("mulf", ["a", "x", "x"]);
    let reader = step("addf", ["b", "a", "x"]);
    let clobber = step("maximumf", ["a", "x", "x"]);
    let last = step("divf", ["c", "b", "x"]);
    let before = program(&[&[&first], &[&reader], &[&clobber], &[&last]]);
    let pair = reduced(&before, &program(&[&[&first], &[&clobber, &reader], &[&last]]));
    let ops = pair.ops("before.mlir");
    let has = |name: &str| ops.iter().any(|op| op == name);
    assert_eq!(["mulf", "addf", "maximumf", "divf"].map(has), [false, true, true, false], "{ops:?}");
}

#[test]
fn a_buffer_on_the_stack_is_never_returned() {
    let model = program(&[&[&step("mulf", ["a", "x", "x"])], &[&step("addf", ["c", "a", "x"])]]);
    let model = model.replace("%a = memref.alloc()", "%a = memref.alloca()");
    for query in ["op:for", "op:/for|alloca/"] {
        let part = extracted(&model, query, &["--input", "0=[1,2,3]"]);
        assert_whole(&part);
        assert_eq!(part.arrays("expected.npz").last().unwrap(), &[2.0, 6.0, 12.0]);
    }
}
