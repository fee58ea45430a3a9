//! Pictures of linalg, loops and buffers.

use mlirscope_core::view::graph::{BoxKey, Graph};

use crate::{Drawing, graph, key, record};

const SUM: &str = r#"
func.func @main(%x: memref<2x8xf32>) -> memref<2x1xf32> {
  %zero = arith.constant 0.0 : f32
  %sums = memref.alloc() : memref<2xf32>
  linalg.fill ins(%zero : f32) outs(%sums : memref<2xf32>)
  linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>],
      iterator_types = ["parallel", "reduction"]} ins(%x : memref<2x8xf32>) outs(%sums : memref<2xf32>) {
  ^bb0(%in: f32, %out: f32):
    %0 = arith.addf %out, %in : f32
    linalg.yield %0 : f32
  }
  %column = memref.expand_shape %sums [[0, 1]] output_shape [2, 1] : memref<2xf32> into memref<2x1xf32>
  %result = memref.alloc() : memref<2x1xf32>
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 1 {
      %0 = affine.load %column[1 - %i, %j] : memref<2x1xf32>
      %1 = arith.maximumf %0, %zero : f32
      affine.store %1, %result[%i, %j] : memref<2x1xf32>
    }
  }
  memref.dealloc %sums : memref<2xf32>
  return %result : memref<2x1xf32>
}"#;

/// The lines of the ops that `start` depends on and that write memory.
fn writers_behind(graph: &Graph, start: &str) -> Vec<usize> {
    let ops =
        graph.ancestors(&[key(graph, start)]).into_iter().filter_map(BoxKey::as_op).map(|op| graph.module().op(op));
    ops.filter(|op| ["store", "fill", "copy", "variable_write"].contains(&op.short_name()))
        .map(|op| op.line())
        .collect()
}

/// A function whose `body` begins at line 2.
fn on_buffers(body: &str) -> String {
    format!("func.func @main(%a: memref<4xf32>, %b: memref<4xf32>, %v: f32, %i: index, %c: i1) {{\n{body}\nreturn\n}}")
}

#[test]
fn a_bufferized_function_is_a_chain_of_writes_and_reads() {
    let drawing = Drawing::of(SUM, &[]);
    let chain = [
        "affine.for > func.return",
        "linalg.fill > linalg.generic",
        "linalg.generic > memref.dealloc",
        "linalg.generic > memref.expand_shape",
    ];
    assert_eq!(drawing.edges("memory"), chain);
    assert_eq!(drawing.edges("data"), ["%x > linalg.generic", "memref.expand_shape > affine.for"]);
}

#[test]
fn with_every_box_open_each_operand_has_its_edge_too() {
    let drawing = Drawing::of(SUM, &["--expand", "all"]);
    assert!(drawing.edges("memory").contains(&"affine.store > func.return".into()));
    for edge in ["memref.alloc > func.return", "arith.constant > arith.maximumf", "%i > affine.load"] {
        assert!(drawing.edges("data").contains(&edge.into()), "{edge}");
    }
}

#[test]
fn closed_boxes_say_what_they_compute() {
    record(SUM).expect(&[
        "out[i] = addf(out, a[i,j])",
        "reduces j < 8",
        "2 loops, 2×1 turns",
        "%result[i,j] = maximumf(%column[1-i,j], 0)",
    ]);
}

#[test]
fn loops_show_their_bounds_and_accesses_their_subscripts() {
    for (body, said) in [
        ("%c2 = arith.constant 2 : index\nscf.for %k = %c2 to %i step %c2 {\n BODY }", "%k = 2 to %i step 2"),
        ("affine.for %k = 1 to min affine_map<()[s0] -> (s0 * 2, 4)>()[%i] {\n BODY }", "%k = 1 to min(%i * 2, 4)"),
        ("affine.parallel (%k) = (0) to (%i + 1) step (3) {\n BODY }", "%k = 0 to %i + 1 step 3"),
        ("scf.forall (%k) in (%i) {\n BODY }", "%k = 0 to %i"),
        ("scf.parallel (%k) = (%i) to (%i) step (%i) {\n BODY }", "%k = %i to %i step %i"),
    ] {
        let access = "%0 = affine.load %a[%k + 1] : memref<4xf32>\nmemref.store %0, %b[%k] : memref<4xf32>\n";
        record(&on_buffers(&body.replace("BODY", access))).expect(&[said, "%a[%k + 1]", "%b[%k]"]);
    }
}

#[test]
fn a_trace_finds_the_writes_that_a_load_may_see() {
    let store = "memref.store %v, %a[%i] : memref<4xf32>";
    let fill = "linalg.fill ins(%v : f32) outs(%a : memref<4xf32>)";
    let load = "%0 = memref.load %a[%i] : memref<4xf32>";
    let part = "memref<2xf32, strided<[1]>>";
    let view = format!("%half = memref.subview %a[0] [2] [1] : memref<4xf32> to {part}");
    for (body, lines) in [
        (format!("{store}\n{store}\n{load}\n{store}"), &[2, 3][..]),
        (format!("{store}\n{fill}\n{load}"), &[3]),
        (format!("{}\n{load}", store.replace("%a", "%b")), &[]),
        (format!("{store}\n{view}\nlinalg.fill ins(%v : f32) outs(%half : {part})\n{load}"), &[2, 4]),
        (format!("{store}\nscf.if %c {{\n{fill}\n}}\n{load}"), &[2, 4]),
        (format!("scf.if %c {{\n{fill}\n}} else {{\n{load}\n}}"), &[]),
        (format!("scf.for %k = %i to %i step %i {{\n{load}\n{store}\n}}"), &[4]),
        (format!("{}\n{load}", [store; 7].join("\n")), &[2, 3, 4, 5, 6, 7, 8]),
    ] {
        assert_eq!(writers_behind(&graph(&on_buffers(&body)), "memref.load"), lines, "{body}");
    }
}

#[test]
fn a_trace_follows_memory_into_callees_and_through_globals() {
    let callee = "func.func @set(%to: memref<4xf32>, %from: memref<4xf32>) {
        memref.copy %from, %to : memref<4xf32> to memref<4xf32>
        return
    }";
    let body = "memref.store %v, %b[%i] : memref<4xf32>
        func.call @set(%a, %b) : (memref<4xf32>, memref<4xf32>) -> ()
        %0 = memref.load %a[%i] : memref<4xf32>";
    assert_eq!(writers_behind(&graph(&format!("{}\n{callee}", on_buffers(body))), "memref.load"), [2, 8]);
    let global = "tosa.variable @state : tensor<f32>
        func.func @set(%x: tensor<f32>) {
          tosa.variable_write @state, %x : tensor<f32>
          return
        }
        func.func @get() -> tensor<f32> {
          %0 = tosa.variable_read @state : tensor<f32>
          return %0 : tensor<f32>
        }";
    assert_eq!(writers_behind(&graph(global), "tosa.variable_read"), [3]);
}

#[test]
fn a_constant_of_an_unknown_form_shows_its_value() {
    let text = "func.func @forward(%x: !torch.vtensor<[2],f32>) {
        %int-1 = torch.constant.int -1
        %float = torch.constant.float 1.000000e-05
        %0 = torch.aten.thing %x, %int-1, %float : !torch.vtensor<[2],f32>, !torch.int, !torch.float -> !torch.int
        %1 = torch.aten.thing %x, %int-1 : !torch.vtensor<[2],f32>, !torch.int -> !torch.int
        return
    }";
    let record = record(text);
    assert_eq!([record.count("= −1"), record.count("= 1e−5")], [2, 1]);
}

#[test]
fn a_text_diff_spells_subscripts_with_their_values() {
    let scratch = mlirscope_tests::Scratch::default();
    let before = scratch.file("before.mlir", SUM);
    let after = scratch.file("after.mlir", SUM.replace("1 - %i, %j", "%i, %j"));
    let reply = mlirscope_tests::mlirscope(&["diff", &before, &after, "--text"]);
    for words in ["{map = [%i, %j]}", "%0 = affine.load(%column, %i, %j) {map = [1 - %i, %j]}"] {
        assert!(reply.out.contains(words), "{reply:?}");
    }
}

#[test]
fn a_merged_diff_spells_the_new_subscripts_of_a_rewired_load() {
    let scratch = mlirscope_tests::Scratch::default();
    let before = scratch.file("before.mlir", SUM);
    let after = scratch.file("after.mlir", SUM.replace("1 - %i, %j", "1 - %j, %j"));
    let picture = scratch.path("diff.svg");
    mlirscope_tests::mlirscope(&["diff", &before, &after, "-o", &picture]);
    assert!(std::fs::read_to_string(picture).unwrap().contains("%column[1 - %j, %j]"));
}

#[test]
fn a_merged_diff_calls_a_removed_buffer_by_its_old_name() {
    let store = "%spare = memref.alloc() : memref<4xf32>\nmemref.store %v, %spare[%i] : memref<4xf32>";
    let scratch = mlirscope_tests::Scratch::default();
    let before = scratch.file("before.mlir", on_buffers(store));
    let after = scratch.file("after.mlir", on_buffers(""));
    let picture = scratch.path("diff.svg");
    mlirscope_tests::mlirscope(&["diff", &before, &after, "-o", &picture]);
    assert!(std::fs::read_to_string(picture).unwrap().contains("%old.spare[%i]"));
}
