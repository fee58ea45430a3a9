use std::collections::BTreeSet;
use std::sync::Arc;

use mlirscope_core::analysis::diff::{Change, Diff, Merged};
use mlirscope_core::syntax::parse_text;
use mlirscope_tests::{Scratch, mlirscope};

use crate::network::{Node, insert_after, layers, print};

fn diff(before: &str, after: &str) -> Arc<Diff> {
    let read = |text| Arc::new(parse_text(text).unwrap());
    Arc::new(Diff::new(read(before), read(after)))
}

fn names(diff: &Diff, change: Change) -> Vec<&str> {
    diff.ops(change).map(|op| op.name()).collect()
}

/// Any other order in which each op follows its operands.
fn shuffled(mut nodes: Vec<Node>, random: &mut fastrand::Rng) -> Vec<Node> {
    let (mut done, mut order) = (BTreeSet::from([0]), Vec::new());
    while !nodes.is_empty() {
        let ready = (0..nodes.len()).filter(|&index| nodes[index].operands.iter().all(|it| done.contains(it)));
        let node = nodes.remove(random.choice(ready.collect::<Vec<_>>()).unwrap());
        done.insert(node.id);
        order.push(node);
    }
    order
}

#[test]
fn planted_edits_are_found_exactly_among_renamed_and_reordered_layers() {
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut before, mut after) = (layers(12), layers(12));
        // At most one edit a layer, and never on the last op, which the return names.
        let mut edit_in = |layer: usize| 10 * layer + random.usize(1..10);
        let (added, removed, changed) =
            ([1, 4, 5].map(&mut edit_in), [2, 9].map(&mut edit_in), [0, 3, 7, 8].map(edit_in));
        after.iter_mut().filter(|node| changed.contains(&node.id)).for_each(|node| node.tag = 1);
        added.iter().for_each(|&target| insert_after(&mut after, target));
        removed.iter().for_each(|&target| insert_after(&mut before, target));
        let after = shuffled(after, &mut random);
        let found = diff(&print(&before, "a"), &print(&after, "b"));
        for old in found.before().ops().skip(2).take(before.len()) {
            let node = &before[old.line() - 2];
            let partner = found.to_after(old.id()).map(|new| after[found.after().op(new).line() - 2].id);
            assert_eq!(
                partner,
                (node.name != "cbrt").then_some(node.id),
                "seed {seed}: op {} of {added:?} {removed:?} {changed:?}",
                node.id
            );
        }
        let ids = |change| found.ops(change).map(|op| after[op.line() - 2].id).collect::<BTreeSet<_>>();
        assert_eq!(ids(Change::Changed), changed.into(), "seed {seed}");
        assert_eq!(names(&found, Change::Added), ["net.cbrt"; 3], "seed {seed}");
    }
}

#[test]
fn swapped_operands_are_a_rewiring_of_that_op_alone() {
    let before = layers(6);
    let mut after = before.clone();
    after[37].operands.reverse();
    let found = diff(&print(&before, "a"), &print(&after, "a"));
    assert_eq!(found.counts().to_string(), "1 rewired");
    assert_eq!(found.ops(Change::Rewired).next().unwrap().line(), 39);
}

const FLAT: &str = r#"func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Sub"(%0, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.Neg"(%1) : (tensor<2xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}"#;

const CLUSTERED: &str = r#"func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = "tf_device.cluster"() ({
    %0 = "tf.Tanh"(%x) : (tensor<2xf32>) -> tensor<2xf32>
    %1 = "tf.Sub"(%0, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    tf_device.return %1 : tensor<2xf32>
  }) : () -> tensor<2xf32>
  %2 = "tf.Neg"(%c) : (tensor<2xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}"#;

const OUTLINED: &str = r#"func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %c = "tf_device.cluster_func"(%x) {func = @body} : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.Neg"(%c) : (tensor<2xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}
func.func private @body(%y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.Tanh"(%y) : (tensor<2xf32>) -> tensor<2xf32>
  %1 = "tf.Sub"(%0, %y) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}"#;

#[test]
fn an_op_is_followed_into_and_out_of_a_cluster_and_a_function() {
    for (before, after) in [(FLAT, CLUSTERED), (CLUSTERED, OUTLINED), (OUTLINED, FLAT), (CLUSTERED, FLAT)] {
        let found = diff(before, after);
        assert_eq!(names(&found, Change::Moved), ["tf.Tanh", "tf.Sub"]);
        assert_eq!(found.counts().of(Change::Rewired) + found.counts().of(Change::Changed), 0);
    }
}

#[test]
fn spellings_and_locations_are_no_difference() {
    let custom = r#"func.func @f(%a: tensor<2x3xf32>, %n: f32) -> tensor<3x2xf32> {
      %c = stablehlo.constant dense<[0.1, 2.0]> : tensor<2xf32> loc("here")
      %s = arith.addf %n, %n : f32
      %d = stablehlo.dot_general %c, %a, contracting_dims = [0] x [0] : (tensor<2xf32>, tensor<2x3xf32>) -> tensor<3xf32>
      %e = stablehlo.compare LT, %d, %d : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
      %t = stablehlo.transpose %a, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
      return %t : tensor<3x2xf32>
    }"#;
    let generic = r#""func.func"() <{function_type = (tensor<2x3xf32>, f32) -> tensor<3x2xf32>, sym_name = "f"}> ({
    ^bb0(%arg0: tensor<2x3xf32>, %arg1: f32):
      %0 = "stablehlo.transpose"(%arg0) <{permutation = array<i64: 1, 0>}> : (tensor<2x3xf32>) -> tensor<3x2xf32>
      %1 = "stablehlo.constant"() <{value = dense<"0xCDCCCC3D00000040"> : tensor<2xf32>}> : () -> tensor<2xf32>
      %2 = "arith.addf"(%arg1, %arg1) <{fastmath = #arith.fastmath<none>}> : (f32, f32) -> f32 loc("there")
      %3 = "stablehlo.dot_general"(%1, %arg0) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
        rhs_contracting_dimensions = [0]>}> : (tensor<2xf32>, tensor<2x3xf32>) -> tensor<3xf32>
      %4 = "stablehlo.compare"(%3, %3) <{comparison_direction = #stablehlo<comparison_direction LT>}>
        : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
      "func.return"(%0) : (tensor<3x2xf32>) -> ()
    }) : () -> ()"#;
    assert_eq!(diff(custom, generic).counts().to_string(), "no change");
    assert_eq!(names(&diff(&custom.replace("0.1,", "0.2,"), generic), Change::Changed), ["stablehlo.constant"]);
}

#[test]
fn a_word_of_an_unknown_form_is_a_difference() {
    let text = "%0 = acme.shift left %x : i32";
    assert_eq!(diff(text, &text.replace('x', "y")).counts().total(), 0);
    assert_eq!(names(&diff(text, &text.replace("left", "right")), Change::Changed), ["acme.shift"]);
}

#[test]
fn a_branch_to_another_block_is_a_rewiring() {
    let text = "func.func @f(%c: i1, %a: i32, %b: i32) -> i32 {
      cf.cond_br %c, ^yes, ^no
    ^yes:
      return %a : i32
    ^no:
      return %b : i32
    }";
    assert_eq!(diff(text, &text.replace("^yes", "^bb1")).counts().total(), 0);
    let found = diff(text, &text.replace("^yes, ^no", "^no, ^yes"));
    let branch = found.ops(Change::Rewired).next().unwrap();
    assert_eq!(found.differences(branch.id())[0].to_string(), "successor 0: ^yes → ^no");
}

#[test]
fn a_read_that_changes_places_with_a_store_is_a_rewiring() {
    let function = |ops: &[&str]| {
        format!("func.func @f(%v: !tf_type.resource, %x: f32) -> f32 {{\n{}\nreturn %r : f32\n}}", ops.join("\n"))
    };
    let read = r#"%r = "tf.ReadVariableOp"(%v) : (!tf_type.resource) -> f32"#;
    let store = r#""tf.AssignVariableOp"(%v, %x) : (!tf_type.resource, f32) -> ()"#;
    let found = diff(&function(&[read, store]), &function(&[store, read]));
    assert_eq!((found.counts().total(), names(&found, Change::Rewired)), (1, vec!["tf.ReadVariableOp"]));
    assert_eq!(diff(&function(&[read]), &function(&[store, read])).counts().to_string(), "1 added");
}

#[test]
fn a_lowered_op_is_followed_to_what_replaced_it() {
    let found =
        diff(FLAT, &FLAT.replace("tf.Tanh", "tfl.tanh").replace("tf.Sub", "tfl.sub").replace("@main", "@entry"));
    let old = found.ops(Change::Removed).last().unwrap();
    assert_eq!((old.name(), found.after().op(found.follow(old.id()).unwrap()).name()), ("tf.Sub", "tfl.sub"));
    assert_eq!(names(&found, Change::Changed), ["func.func"]);
}

fn without_sub() -> String {
    FLAT.replace("\"tf.Neg\"(%1)", "\"tf.Neg\"(%0)").replace("  %1 =", "  // ").replace("%0", "%first")
}

#[test]
fn the_merged_graph_puts_a_removed_op_back_between_its_neighbours() {
    let merged = Merged::new(diff(FLAT, &without_sub()));
    let ops: Vec<_> = merged.module().ops().skip(2).collect();
    let changes: Vec<_> = ops.iter().map(|op| (op.short_name(), merged.change(op.id()).name())).collect();
    assert_eq!(changes, [("Tanh", "unchanged"), ("Sub", "removed"), ("Neg", "rewired"), ("return", "unchanged")]);
    let producers = |index: usize| ops[index].operands().map(|it| it.producer()).collect::<Vec<_>>();
    assert_eq!((producers(1), producers(2)), (vec![Some(ops[0]), None], vec![Some(ops[0]), Some(ops[1])]));
    assert_eq!(merged.module().op_at(ops[2].span().start()), Some(ops[2]));
}

#[test]
fn a_picture_shows_both_sides_folds_the_rest_and_spares_the_inputs() {
    let (scratch, before) = (Scratch::default(), layers(20));
    let mut after = before.clone();
    insert_after(&mut after, 98);
    after[56].name = "sine";
    let (old, new) = (scratch.file("a.svg", print(&before, "a")), scratch.file("b.mlir", print(&after, "b")));
    assert_eq!(mlirscope(&["diff", &old, &new, "-o", &scratch.path("diff.svg")]).status, 1);
    let picture = std::fs::read_to_string(scratch.path("diff.svg")).unwrap();
    for words in ["2 added: 1 cbrt · 1 sine", "1 removed: tanh", "unchanged ops"] {
        assert!(picture.contains(words), "{words}");
    }
    assert!(picture.matches(">multiply<").count() < 4, "the 40 products are folded away");
    mlirscope(&["diff", &old, &new, "-o", &scratch.path("diff.png")]);
    assert!(image::open(scratch.path("diff.png")).unwrap().height() > 300);
    assert!(mlirscope(&["diff", &old, &new, "-o", &old]).err.contains("is an input"));
}

#[test]
fn the_command_reports_lines_details_and_stable_names() {
    let scratch = Scratch::default();
    let (before, after) = (scratch.file("a.mlir", FLAT), scratch.file("b.mlir", without_sub()));
    let reply = mlirscope(&["diff", &before, &after, "--json"]);
    assert_eq!((reply.status, reply.json()["removed"][0]["line"].as_u64()), (1, Some(3)));
    assert_eq!(reply.json()["rewired"][0]["differences"][0]["before"], "%1 (tf.Sub)");
    let text = mlirscope(&["diff", &before, &after, "--text"]).out;
    assert!(text.contains("-     %old.1 = tf.Sub(%first, %x)") && text.contains("+     %2 = tf.Neg(%first)"), "{text}");
    assert_eq!(mlirscope(&["diff", &before, &before]).status, 0);
    assert!(mlirscope(&["diff", &before]).err.contains("name a second file"));
    assert!(mlirscope(&["diff", &before, &after, "--to", "2"]).err.contains("no snapshot 2"));
}
