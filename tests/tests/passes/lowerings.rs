//! Which op or loop nest bisect names once values live in buffers.

use mlirscope_core::analysis::bisect::Symptom;
use mlirscope_tests::{Scratch, mlirscope};

use crate::dumps::header;
use crate::wrong_op::{assert_found, culprit};

const TENSORS: &str = "func.func @main(%x: !t) -> !t {
  %a = stablehlo.tanh %x : !t
  %b = stablehlo.logistic %a : !t
  %c = stablehlo.subtract %b, %a : !t
  %d = stablehlo.sine %c : !t
  return %d : !t
}";

/// The logistic function is three ops here, of which only the last gives an old value.
const BUFFERS: &str = "func.func @main(%x: memref<4x4xf32>) -> memref<4x4xf32> {
  %one = arith.constant 1.0 : f32
  %a = memref.alloc() : memref<4x4xf32>
  %b = memref.alloc() : memref<4x4xf32>
  %c = memref.alloc() : memref<4x4xf32>
  linalg.tanh ins(%x : memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  linalg.negf ins(%a : memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  linalg.exp ins(%c : memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  linalg.map ins(%c : memref<4x4xf32>) outs(%b : memref<4x4xf32>) (%e: f32, %o: f32) { %s = arith.addf %e, %one : f32 %q = arith.divf %one, %s : f32 linalg.yield %q : f32 }
  affine.for %i = 0 to 4 { affine.for %j = 0 to 4 { %p = affine.load %b[%i, %j] : memref<4x4xf32> %q = affine.load %a[%i, %j] : memref<4x4xf32> %r = arith.subf %p, %q : f32 affine.store %r, %b[%i, %j] : memref<4x4xf32> } }
  %d = memref.alloc() : memref<16xf32>
  affine.for %k = 0 to 16 { %p = affine.load %b[%k floordiv 4, %k mod 4] : memref<4x4xf32> %r = math.sin %p : f32 affine.store %r, %d[%k] : memref<16xf32> }
  %e = memref.expand_shape %d [[0, 1]] output_shape [4, 4] : memref<16xf32> into memref<4x4xf32>
  return %e : memref<4x4xf32>
}";

const FAULTS: [(&str, &str); 7] = [
    ("linalg.tanh", "linalg.erf"),
    ("divf %one, %s", "divf %s, %one"),
    ("subf %p, %q", "subf %q, %p"),
    ("%a[%i, %j]", "%a[%j, %i]"),
    ("%j = 0 to 4", "%j = 0 to 3"),
    ("%k = 0 to 16", "%k = 0 to 15"),
    ("%k = 0 to 16", "%k = 0 to 17"),
];

#[test]
fn the_nest_whose_stores_go_wrong_is_named_across_a_lowering_and_after_it() {
    assert_found(TENSORS, BUFFERS, &FAULTS);
    assert_found(BUFFERS, BUFFERS, &FAULTS);
}

#[test]
fn a_nest_that_leaves_elements_out_is_named_and_not_their_reader() {
    let found = culprit(BUFFERS, &BUFFERS.replace("%k = 0 to 16", "%k = 1 to 16")).unwrap();
    assert!(matches!(&found.symptom, Symptom::Unwritten { reader, .. } if reader.name == "func.return"));
    assert_eq!(found.place.name, "affine.for");
}

#[test]
fn an_op_that_overwrites_what_is_still_needed_is_named() {
    let shared = BUFFERS.replace("outs(%b :", "outs(%a :").replace("load %b[%i, %j]", "load %a[%i, %j]");
    let found = culprit(TENSORS, &shared).unwrap();
    assert_eq!(found.place.name, "linalg.map");
    assert!(found.notes[0].starts_with("It overwrites %a"), "{:?}", found.notes);
}

const BRANCHES: &str = "func.func @main(%x: memref<4xf32>, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %c4 : index
  cf.cond_br %more, ^body, ^end
^body:
  %v = memref.load %x[%i] : memref<4xf32>
  %w = math.tanh %v : f32
  memref.store %w, %out[%i] : memref<4xf32>
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next : index)
^end:
  return
}";

#[test]
fn results_are_followed_into_output_arguments_and_loops_of_branches() {
    let before = "func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
      %a = stablehlo.tanh %x : tensor<4xf32>
      return %a : tensor<4xf32>
    }";
    assert!(culprit(before, BRANCHES).is_none());
    assert_eq!(culprit(before, &BRANCHES.replace("tanh", "sin")).unwrap().place.name, "cf.cond_br");
}

#[test]
fn a_wrong_store_to_an_argument_is_a_fault_though_the_results_agree() {
    let before = "func.func @main(%x: f32, %m: memref<f32>) -> f32 {
      %y = arith.negf %x : f32
      memref.store %y, %m[] : memref<f32>
      return %y : f32
    }";
    assert_found(before, before, &[("store %y", "store %x")]);
}

#[test]
fn unsigned_results_may_become_signless() {
    let of = |ty: &str, number: &str| {
        format!(
            "func.func @main() -> tensor<{ty}> {{\n%a = arith.constant dense<{number}> : tensor<{ty}>\nreturn %a : tensor<{ty}>\n}}"
        )
    };
    assert!(culprit(&of("ui8", "255"), &of("i8", "-1")).is_none());
    assert!(culprit(&of("ui8", "255"), &of("i8", "-2")).is_some());
}

#[test]
fn the_report_says_from_which_pass_on_nothing_runs() {
    let vectorized = BRANCHES.replace("math.tanh %v : f32", "\"vector.reduction\"(%v) : (f32) -> f32");
    let snapshots = [("After A", BRANCHES), ("After Vectorize", &vectorized), ("After C", &vectorized)];
    let log: String = snapshots.iter().map(|(name, ir)| format!("{}module {{\n{ir}\n}}\n", header(name))).collect();
    let scratch = Scratch::default();
    let reply = mlirscope(&["bisect", &scratch.file("passes.log", &log)]);
    assert!(
        reply.out.contains("From Vectorize on (snapshot 2) nothing was checked: it has ops of vector"),
        "{}",
        reply.out
    );
}

#[test]
fn an_unrolled_loop_that_ends_early_is_named_within_its_nest() {
    let step = |index: &str, name: &str| {
        format!(
            "%v{name} = affine.load %x[%i, {index}] : memref<4x5xf32> %s{name} = affine.load %y[%i] : memref<4xf32> \
             %t{name} = arith.addf %s{name}, %v{name} : f32 affine.store %t{name}, %y[%i] : memref<4xf32>"
        )
    };
    let function = |rows: String| {
        format!(
            "func.func @main(%x: memref<4x5xf32>, %y: memref<4xf32>) {{\naffine.for %i = 0 to 4 {{\n{rows}\n}}\nreturn\n}}"
        )
    };
    let before = function(format!("affine.for %j = 0 to 5 {{\n{}\n}}", step("%j", "a")));
    let [even, odd, last] = [("%j", "a"), ("%j + 1", "b"), ("4", "c")].map(|(index, name)| step(index, name));
    let after = function(format!("affine.for %j = 0 to 4 step 2 {{\n{even}\n{odd}\n}}\n{last}"));
    assert_found(&before, &after, &[("4 step 2", "2 step 2"), ("addf %sc", "subf %sc"), ("%j + 1", "%j")]);
}

#[test]
fn a_wrong_value_is_traced_through_one_that_the_old_run_had_elsewhere() {
    let text = "func.func @main(%x: !t) -> (!t, !t) {
      %a = linalg.square ins(%x : !t) outs(%x : !t) -> !t
      %b = linalg.sub ins(%a, %x : !t, !t) outs(%x : !t) -> !t
      %c = linalg.tanh ins(%b : !t) outs(%x : !t) -> !t
      %d = linalg.exp ins(%c : !t) outs(%x : !t) -> !t
      %e = linalg.negf ins(%c : !t) outs(%x : !t) -> !t
      return %d, %e : !t, !t
    }";
    assert_found(text, text, &[("ins(%a, %x", "ins(%x, %a")]);
}

#[test]
fn loops_that_yield_each_others_results_are_bisected() {
    let looping = |depth: usize, body: &str, yielded: usize| {
        format!(
            "%r{depth}:2 = scf.for %k{depth} = %c0 to %c1 step %c1 iter_args(%a{depth} = %x, %b{depth} = %x) -> (!t, !t) {{
            {body}\nscf.yield %r{yielded}#0, %r{yielded}#1 : !t, !t\n}}"
        )
    };
    let bisect = |body: &str| {
        let function = format!(
            "func.func @main(%x: !t) -> !t {{
            %c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n{body}\nreturn %r0#0 : !t\n}}\n"
        );
        let log = [
            header("Before a"),
            function.clone(),
            header("After a"),
            function.replace("step %c1", "step %c2").replace("%c0 =", "%c2 = arith.constant 2 : index\n%c0 ="),
        ];
        mlirscope(&["bisect", &Scratch::default().file("passes.log", log.concat().replace("!t", "tensor<4xf32>"))])
            .status
    };
    let innermost = looping(40, "%r41 = tensor.insert_slice %x into %x[0] [4] [1] : !t into !t", 41)
        .replace("%r41#0, %r41#1", "%r41, %r41");
    let nested = (0..40).rev().fold(innermost, |body, depth| looping(depth, &body, depth + 1));
    assert_eq!(bisect(&nested), 0);
    assert_eq!(bisect(&looping(0, "", 0)), 2, "a loop that yields its own results cannot run");
}

/// Each step is a nest on one line: what it stores to `to`, made of `%p` from `from` and `%q` from `%x`.
fn nests(steps: &[[&str; 3]], results: &[&str]) -> String {
    const M: &str = "memref<16xf32>";
    let nest = |[to, from, value]: &[&str; 3]| {
        format!(
            "{to} = memref.alloc() : {M} affine.for %i = 0 to 16 {{ %p = affine.load {from}[%i] : {M} \
             %q = affine.load %x[%i] : {M} %r = {value} : f32 affine.store %r, {to}[%i] : {M} }}\n"
        )
    };
    let types = vec![M; results.len()].join(", ");
    let body: String = steps.iter().map(nest).collect();
    format!("func.func @main(%x: {M}) -> ({types}) {{\n{body}return {} : {types}\n}}", results.join(", "))
}

#[test]
fn a_nest_is_named_though_its_wrong_value_is_one_that_the_old_run_had_elsewhere() {
    let before = "func.func @main(%x: !f) -> (!f, !f) {
      %a = stablehlo.tanh %x : !f
      %b = stablehlo.subtract %a, %x : !f
      %c = stablehlo.exponential %b : !f
      %d = stablehlo.negate %b : !f
      return %c, %d : !f, !f
    }";
    let before = before.replace("!f", "tensor<16xf32>");
    let steps = [
        ["%a", "%x", "math.tanh %p"],
        ["%b", "%a", "arith.subf %p, %q"],
        ["%c", "%b", "math.exp %p"],
        ["%d", "%b", "arith.negf %p"],
    ];
    let faults = [
        ("subf %p, %q", "subf %q, %p"),
        ("subf %p, %q", "maximumf %p, %p"),
        ("subf %p, %q", "maximumf %q, %q"),
        // What these two take is right.
        ("math.exp %p", "math.exp %q"),
        ("arith.negf %p", "arith.negf %q"),
    ];
    assert_found(&before, &nests(&steps, &["%c", "%d"]), &faults);
}

#[test]
fn a_fused_nest_that_skips_a_step_is_named_and_not_the_one_before_it() {
    let before = "func.func @main(%x: !f) -> !f {
      %a = stablehlo.tanh %x : !f
      %b = stablehlo.sine %a : !f
      %c = stablehlo.exponential %b : !f
      return %c : !f
    }";
    let steps = [["%a", "%x", "math.tanh %p"], ["%c", "%a", "math.sin %p : f32 %s = math.exp %r"]];
    let after = nests(&steps, &["%c"]).replace("store %r, %c", "store %s, %c");
    assert_found(&before.replace("!f", "tensor<16xf32>"), &after, &[("exp %r", "exp %p")]);
}

#[test]
fn a_wrong_store_is_not_said_to_leave_the_results_right_unless_it_does() {
    let before = "func.func @main(%x: f32, %n: i32, %m: memref<i32>) -> f32 {
      %y = arith.negf %x : f32
      %k = arith.addi %n, %n : i32
      memref.store %k, %m[] : memref<i32>
      return %y : f32
    }";
    let says_so = |after: &str| culprit(before, after).unwrap().notes.join(" ").contains("No result is wrong");
    let after = before.replace("addi", "subi");
    assert_eq!([says_so(&after), says_so(&after.replace("arith.negf", "math.exp"))], [true, false]);
}

#[test]
fn a_nest_is_named_though_the_result_that_it_spoils_is_the_same_throughout() {
    let steps = [["%a", "%x", "arith.addf %p, %q"], ["%b", "%a", "arith.divf %p, %q"]];
    let text = nests(&steps, &["%b"]);
    assert_found(&text, &text, &[("addf", "maximumf"), ("addf", "mulf"), ("divf", "mulf")]);
}

#[test]
fn a_changed_nest_whose_value_the_old_run_never_kept_is_named_in_a_note() {
    let fused = nests(&[["%b", "%x", "math.tanh %p : f32 %s = math.exp %r"]], &["%b"]).replace("store %r", "store %s");
    let apart = nests(&[["%a", "%x", "math.sin %p"], ["%b", "%a", "math.exp %p"]], &["%b"]);
    let found = culprit(&fused, &apart).unwrap();
    let first = format!("affine.for at line {}", found.place.line - 1);
    assert!(found.notes.iter().any(|note| note.contains(&first)), "{:?}", found.notes);
}
