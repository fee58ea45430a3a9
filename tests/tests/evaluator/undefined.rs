//! Poison and undefined behaviour in `arith`, and the notes of random draws.

use mlirscope_core::eval::{Machine, NoteKind, StopKind};
use mlirscope_tests::{Scratch, mlirscope};

use super::{producer_of, results, run};

/// A function that returns `%r`, an `i8` that `body` makes of the constants `%a` and `%b`.
fn function(a: &str, b: &str, body: &str) -> String {
    format!("func.func @main() -> i8 {{\n%a = arith.constant {a}\n%b = arith.constant {b}\n{body}\nreturn %r : i8\n}}")
}

fn on_bytes(op: &str, flags: &str, [a, b]: [i32; 2]) -> Machine {
    run(&function(&format!("{a} : i8"), &format!("{b} : i8"), &format!("%r = arith.{op} %a, %b {flags} : i8")))
}

fn cast(op: &str, flags: &str, value: &str, ty: &str) -> Machine {
    run(&function(&format!("{value} : {ty}"), "0 : i8", &format!("%r = arith.{op} %a {flags} : {ty} to i8")))
}

#[track_caller]
fn assert_poison(machine: &Machine) {
    assert_eq!(results(machine), ["unknown"]);
    assert_eq!(machine.poison().map(|note| note.op), Some(producer_of(machine.program(), "r")));
}

#[track_caller]
fn assert_undefined_behaviour(machine: &Machine) {
    assert_eq!(machine.end().unwrap().as_ref().unwrap_err().kind, StopKind::Undefined);
}

#[test]
fn each_op_is_defined_up_to_its_edge_and_poison_past_it() {
    for (op, flags, defined, result, undefined) in [
        ("shli", "", [1, 7], "-128", [1, 8]),
        ("shrui", "", [-1, 7], "1", [-1, -1]),
        ("shrsi", "", [-128, 7], "-1", [-128, 8]),
        ("shli", "overflow<nsw>", [-1, 7], "-128", [1, 7]),
        ("shli", "overflow<nuw>", [1, 7], "-128", [-1, 1]),
        ("addi", "overflow<nsw>", [-1, 127], "126", [1, 127]),
        ("addi", "overflow<nuw>", [1, 127], "-128", [-1, 1]),
        ("subi", "overflow<nsw, nuw>", [1, 1], "0", [0, 1]),
        ("muli", "overflow<nsw>", [-64, 2], "-128", [64, 2]),
        ("divsi", "exact", [-6, 3], "-2", [7, 3]),
        ("shrsi", "exact", [-8, 3], "-1", [-4, 3]),
    ] {
        assert_eq!(results(&on_bytes(op, flags, defined)), [result], "{op} {flags}");
        assert_poison(&on_bytes(op, flags, undefined));
    }
    assert_eq!(results(&on_bytes("addi", "", [1, 127])), ["-128"]);
}

#[test]
fn casts_are_poison_where_the_value_does_not_fit() {
    for (op, flags, ty, defined, result, undefined) in [
        ("fptosi", "", "f32", "127.9", "127", "128.0"),
        ("fptosi", "", "f32", "-128.9", "-128", "0x7FC00000"),
        ("fptoui", "", "f32", "-0.9", "0", "-1.0"),
        ("trunci", "overflow<nsw>", "i32", "-128", "-128", "128"),
        ("trunci", "overflow<nuw>", "i32", "255", "-1", "-1"),
    ] {
        assert_eq!(results(&cast(op, flags, defined, ty)), [result], "{op} {flags}");
        assert_poison(&cast(op, flags, undefined, ty));
    }
}

#[test]
fn the_generic_form_has_the_same_flags() {
    for op in
        [r#""arith.muli"(%a, %b) <{overflowFlags = #arith.overflow<nsw>}>"#, r#""arith.divui"(%a, %b) <{isExact}>"#]
    {
        assert_poison(&run(&function("100 : i8", "3 : i8", &format!("%r = {op} : (i8, i8) -> i8"))));
    }
}

#[test]
fn bad_divisions_stop_the_run() {
    for op in ["divsi", "divui", "ceildivsi", "ceildivui", "floordivsi", "remsi", "remui"] {
        assert_undefined_behaviour(&on_bytes(op, "", [1, 0]));
    }
    for op in ["divsi", "ceildivsi", "floordivsi"] {
        assert_undefined_behaviour(&on_bytes(op, "", [-128, -1]));
    }
    assert_eq!(results(&on_bytes("divui", "", [-128, -1])), ["0"]);
}

#[test]
fn poison_matters_only_where_it_is_used() {
    let using =
        |condition: &str, user: &str| run(&function("1 : i8", condition, &format!("%p = ub.poison : i8\n{user}")));
    let unselected = using("false", "%r = arith.select %b, %p, %a : i8");
    assert_eq!((results(&unselected), unselected.poison()), (vec!["1".to_owned()], None));
    let selected = using("true", "%s = arith.select %b, %p, %a : i8\n%r = arith.muli %s, %a : i8");
    assert_eq!(selected.poison().unwrap().op, producer_of(selected.program(), "p"));
    let asserted = "%r = arith.addi %a, %a : i8\n%c = arith.cmpi eq, %p, %a : i8\ncf.assert %c, \"equal\"";
    assert_undefined_behaviour(&using("true", asserted));
}

#[test]
fn a_guarded_shift_of_a_tensor_is_not_called_poison() {
    let machine = run("func.func @main() -> tensor<2xi8> {
        %a = arith.constant dense<[1, 9]> : tensor<2xi8>
        %fits = arith.constant dense<[true, false]> : tensor<2xi1>
        %shifted = arith.shli %a, %a : tensor<2xi8>
        %r = arith.select %fits, %shifted, %a : tensor<2xi1>, tensor<2xi8>
        return %r : tensor<2xi8>
    }");
    assert_eq!((machine.poison(), machine.notes().next().unwrap().kind), (None, NoteKind::Unsupported));
}

#[test]
fn run_reports_poison_as_an_error_at_the_op_that_made_it() {
    let scratch = Scratch::default();
    let text = function("1 : i8", "34 : i8", "%p = arith.shrui %a, %b : i8\n%r = arith.addi %p, %a : i8");
    let reply = mlirscope(&["run", &scratch.file("shift.mlir", text), "--json"]);
    assert_eq!((reply.status, reply.json()["runs"][0]["status"].as_str()), (2, Some("error")));
    assert!(reply.err.contains("arith.shrui at line 4") && reply.err.contains("shifts an i8 by 34"), "{reply:?}");
}

#[test]
fn a_random_draw_is_no_stand_in_for_missing_values() {
    let machine = run(r#"func.func @main() -> tensor<2xf32> {
        %shape = arith.constant dense<2> : tensor<1xi32>
        %r = "tf.RandomUniform"(%shape) : (tensor<1xi32>) -> tensor<2xf32>
        return %r : tensor<2xf32>
    }"#);
    assert_eq!(machine.notes().map(|note| note.kind).collect::<Vec<_>>(), [NoteKind::Random]);
}
