//! Any difference in meaning is a difference, and "no change" says what it did not look at.

use std::sync::Arc;

use mlirscope_core::analysis::diff::{Change, Diff};
use mlirscope_core::ir::Severity;
use mlirscope_core::syntax::parse_text;
use mlirscope_tests::{Scratch, mlirscope};

pub(crate) fn diff(before: &str, after: &str) -> Diff {
    let [before, after] = [before, after].map(|text| {
        let module = parse_text(text).unwrap();
        assert!(
            module.diagnostics().iter().all(|it| it.severity != Severity::Error),
            "{text}\n{:?}",
            module.diagnostics()
        );
        Arc::new(module)
    });
    Diff::new(before, after)
}

fn told(before: &str, after: &str) -> Vec<String> {
    let found = diff(before, after);
    found.after().ops().flat_map(|op| found.differences(op.id())).map(|it| it.to_string()).collect()
}

fn with_attr(value: &str) -> String {
    format!(r#"%0 = "x.y"() {{k = {value}}} : () -> f32"#)
}

#[test]
fn no_two_of_these_attributes_are_equal() {
    let values = r##"1; 1 : i32; 1 : index; true; 1.0; 1.0 : f32; 1.0 : f16; "1"; "1" : i32; unit; 0.0; -0.0;
        -1 : i128; 18446744073709551615 : i128; 1.00000000000000000001 : f128; 1.00000000000000000002 : f128;
        [1]; [1 : i32]; [[1]]; array<i64: 1>; array<i32: 1>; array<i1: true>; array<f32: 1.0>; array<f64: 1.0>;
        []; array<i64>; array<i32>; {}; {a = 1}; {b = 1}; {a = 1 : i32}; #x.p<a = 1>; #x.q<a = 1>; #x.p<a = [1]>;
        "A"; @A; #x.p<A>; #x.q<A>; #x<r A>; #y<p A>; #x.p<A> : i32; #x.p<a b c>; #x.p<ab c>; #x.p<a b c> : i32;
        #x.p<"a b">; #x.p<"ab">; #x.p<"a  b">; !x.t<"a b">; !x.t<"ab">; !x.t<a b>; !x.t<ab>;
        dense<1> : tensor<1xi64>; dense<1> : tensor<1xi32>; dense<12> : tensor<200xi8>; dense<"0x12"> : tensor<200xi8>;
        dense<-1> : tensor<i128>; dense<18446744073709551615> : tensor<i128>; dense_resource<__elided__> : tensor<1xi64>;
        opaque<"tf", "0xAB"> : tensor<1xi64>; opaque<"tf", "0xAC"> : tensor<1xi64>"##;
    let values: Vec<&str> = values.split(';').map(str::trim).collect();
    for a in &values {
        for b in &values {
            let found = told(&with_attr(a), &with_attr(b));
            assert_eq!(found.len(), usize::from(a != b), "{a} against {b}");
            let sides = found.first().and_then(|found| found.strip_prefix("k: ")?.split_once(" → "));
            assert!(sides.is_none_or(|(before, after)| before != after), "{found:?}");
        }
    }
    assert_eq!(
        told(&with_attr("array<i32: 1>"), &with_attr("array<i64: 1>")),
        ["k: [1] (array<i32>) → [1] (array<i64>)"]
    );
}

#[test]
fn other_spellings_of_an_attribute_are_equal() {
    for (a, b) in [
        ("1", "1 : i64"),
        ("true", "1 : i1"),
        ("#x<p A>", r#"#x<"p A">"#),
        ("#x.p<a, (b)>", "#x.p<a ,( b )>"),
        ("tensor<4xf32>", "tensor<4 x f32>"),
        ("dense<1> : tensor<2xi8>", "dense<[1, 1]> : tensor<2xi8>"),
    ] {
        assert_eq!(diff(&with_attr(a), &with_attr(b)).counts().to_string(), "no change", "{a}");
    }
}

#[test]
fn every_word_of_an_unknown_form_counts_but_no_name_or_location() {
    let text = r#"#m = affine_map<(d0) -> (d0 + 1)>
        func.func @f(%a: index, %b: index) {
          %0 = acme.loop #m(%a) "%d"
              step 2 {
            acme.note %b first : index loc("here")
          } otherwise slowly {
            acme.note %b : index
          } until 7 : index
          %1 = acme.literal(dense_resource<blob> : tensor<1xi8>) : index
          %2 = acme.pick <%b> : index
          return
        }
        {-# dialect_resources: { builtin: { blob: "0x0100000005" } } #-}"#;
    for (from, to) in [
        ("d0 + 1", "d0 + 2"),
        ("%d\"", "%f\""),
        ("step 2", "step 3"),
        ("slowly", "quickly"),
        ("until 7", "until 8"),
        ("first", "last"),
        ("0005", "0006"),
        ("<%b>", "<%a>"),
    ] {
        assert_eq!(diff(text, &text.replace(from, to)).counts().to_string(), "1 changed", "{from}");
    }
    for (from, to) in
        [("#m", "#map1"), ("#m(", "affine_map<(d0) -> (d0+1)>("), ("%a", "%x"), ("here", "there"), ("blob", "w")]
    {
        assert_eq!(diff(text, &text.replace(from, to)).counts().to_string(), "no change", "{from}");
    }
    assert!(told(text, &text.replace("d0 + 1", "d0 + 2"))[0].contains("(d0 + 2)"));
    assert_eq!(diff("%0 = acme.shift left %x : i32", r#"%0 = "acme.shift"(%x) : (i32) -> i32"#).counts().total(), 1);
}

#[test]
fn blocks_count_by_their_arguments_their_ops_and_what_they_are_passed() {
    let text = r#"func.func @f(%c: i1, %a: i32) {
          cf.cond_br %c, ^yes(%a : i32), ^no
        ^yes(%x: i32):
          "acme.ring"() : () -> ()
          return
        ^no:
          return
        }"#;
    assert_eq!(told(text, &text.replace("%x: i32", "%x: f32")), ["^yes argument: i32 → f32"]);
    let passed = told(text, &text.replace("^yes(%a : i32), ^no", "^yes, ^no(%a : i32)"));
    assert_eq!(passed, ["successor 0: ^yes with 1 value → ^yes", "successor 1: ^no → ^no with 1 value"]);
    let ring = r#""acme.ring"() : () -> ()"#;
    let moved = text.replace(ring, "").replace("^no:", &format!("^no:\n{ring}"));
    assert_eq!(told(text, &moved), ["inside: @f ^yes → @f ^no"]);
}

#[test]
fn segments_count_unless_a_custom_form_leaves_them_out() {
    let generic = |sizes| format!(r#""x.y"(%a, %b) {{operandSegmentSizes = array<i32: {sizes}>}} : (f32, f32) -> ()"#);
    assert_eq!(told(&generic("2, 0"), &generic("1, 1")), ["operandSegmentSizes: [2, 0] → [1, 1]"]);
    let alloc = r#"%m = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<f32>"#;
    assert_eq!(diff("%m = memref.alloc() : memref<f32>", alloc).counts().to_string(), "no change");
}

#[test]
fn the_undefined_values_of_a_fragment_are_told_apart() {
    let fragment = |operands| format!("%0 = arith.subi {operands} : i32");
    for (operands, expected) in [("%b, %a", "1 rewired"), ("%a, %a", "1 rewired"), ("%x, %y", "no change")] {
        assert_eq!(diff(&fragment("%a, %b"), &fragment(operands)).counts().to_string(), expected, "{operands}");
    }
    let cast = "%0 = arith.extsi %a : i8 to i32";
    assert_eq!(told(cast, &cast.replace("i8", "i16")), ["type of operand 0: i8 → i16"]);
}

#[test]
fn an_operand_that_goes_round_an_island_is_rewired() {
    let text = "%0, %done = tf_executor.island(%go) {
          tf_executor.yield %x : f32
        }
        %1 = arith.addf %x, %0 : f32";
    assert_eq!(diff(text, &text.replace("%x, %0", "%x, %x")).counts().to_string(), "1 rewired");
}

/// How many ops are rewired when two stretches change places, after `setup`.
fn swapped(setup: &str, first: &str, second: &str) -> usize {
    let module = |body: String| {
        format!(
            r#"!v = tensor<!tf_type.resource<tensor<f32>>>
            func.func @main(%v: !v, %w: !v, %m: memref<f32>, %n: memref<f32>, %x: f32, %c: i1) {{
              {setup}
              {body}
              return
            }}
            func.func private @store(%v: !v, %x: f32) {{
              "tf.AssignVariableOp"(%v, %x) : (!v, f32) -> ()
              return
            }}
            func.func private @store_named(%x: f32) {{
              %h = "tf.VarHandleOp"() {{shared_name = "a"}} : () -> !v
              call @store(%h, %x) : (!v, f32) -> ()
              return
            }}
            func.func private @scratch(%x: f32) {{
              %m = memref.alloc() : memref<f32>
              memref.store %x, %m[] : memref<f32>
              return
            }}
            func.func private @external(!v)"#
        )
    };
    let counts = diff(&module(format!("{first}\n{second}")), &module(format!("{second}\n{first}"))).counts();
    assert_eq!(counts.total(), counts.of(Change::Rewired), "{first}");
    counts.total()
}

fn read(handle: &str) -> String {
    format!(r#"%r = "tf.ReadVariableOp"({handle}) : (!v) -> f32"#)
}

fn store(handle: &str) -> String {
    format!(r#""tf.AssignAddVariableOp"({handle}, %x) : (!v, f32) -> ()"#)
}

const NAMED: &str = r#"%a = "tf.VarHandleOp"() {shared_name = "a"} : () -> !v
    %a2 = "tf.VarHandleOp"() {shared_name = "a", again} : () -> !v
    %b = "tf.VarHandleOp"() {shared_name = "b"} : () -> !v"#;
const LOAD: &str = "%l = memref.load %m[] : memref<f32>";
const COPY: &str = "memref.copy %m, %n : memref<f32> to memref<f32>";

#[test]
fn a_read_and_a_write_that_change_places_differ_however_they_meet() {
    let cluster = format!("\"tf_device.cluster\"() ({{\n{}\ntf_device.return\n}}) : () -> ()", store("%v"));
    let print = |stream| format!(r#""tf.PrintV2"(%x) {{output_stream = "{stream}"}} : (f32) -> ()"#);
    for (setup, first, second) in [
        ("", &*read("%v"), &*cluster),
        ("", &read("%v"), "call @store(%v, %x) : (!v, f32) -> ()"),
        ("", &read("%v"), "call @external(%v) : (!v) -> ()"),
        ("", &store("%v"), r#""tf.AssignVariableOp"(%v, %x) : (!v, f32) -> ()"#),
        (NAMED, &read("%a"), &store("%a2")),
        (NAMED, &read("%a"), "call @store_named(%x) : (f32) -> ()"),
        (r#"%i = "tf.Identity"(%v) : (!v) -> !v"#, &read("%v"), &store("%i")),
        ("%s = arith.select %c, %n, %m : memref<f32>", LOAD, "memref.store %x, %s[] : memref<f32>"),
        ("%s = memref.cast %m : memref<f32> to memref<f32>", LOAD, "affine.store %x, %s[] : memref<f32>"),
        ("", LOAD, "scf.if %c {\nmemref.store %x, %m[] : memref<f32>\n}"),
        ("", LOAD, "linalg.fill ins(%x : f32) outs(%m : memref<f32>)"),
        ("", LOAD, "memref.dealloc %m : memref<f32>"),
        ("", "%l = memref.load %n[] : memref<f32>", COPY),
        ("", "%g = ml_program.global_load @g : f32", "ml_program.global_store @g = %x : f32"),
        (
            r#"%t = "tf.VariableV2"() : () -> tensor<!tf_type.f32ref>"#,
            r#"%i = "tf.Identity"(%t) : (tensor<!tf_type.f32ref>) -> f32"#,
            r#""tf.Assign"(%t, %x) : (tensor<!tf_type.f32ref>, f32) -> ()"#,
        ),
        (
            "%t = \"tfl.hashtable\"() {table_id = 1} : () -> !v\n%u = \"tfl.hashtable\"() {table_id = 1, again} : () -> !v",
            r#"%s = "tfl.hashtable_size"(%t) : (!v) -> i64"#,
            r#""tfl.hashtable_import"(%u, %x, %x) : (!v, f32, f32) -> ()"#,
        ),
        ("", &print("stdout"), &print("stderr")),
    ] {
        assert_eq!([swapped(setup, first, second), swapped(setup, second, first)], [1, 1], "{first} and {second}");
    }
}

#[test]
fn ops_that_only_read_or_that_use_other_variables_may_change_places() {
    for (setup, first, second) in [
        ("", &*read("%v"), &*store("%w")),
        ("", &read("%v"), r#"%s = "tf.VariableShape"(%v) : (!v) -> f32"#),
        ("", &read("%w"), "call @store(%v, %x) : (!v, f32) -> ()"),
        (NAMED, &read("%a"), &store("%b")),
        ("", LOAD, COPY),
        ("", "%d = memref.rank %n : memref<f32>", COPY),
        ("%y = arith.negf %x : f32", "call @scratch(%x) : (f32) -> ()", "call @scratch(%y) : (f32) -> ()"),
        ("", "%g = ml_program.global_load @g : f32", "ml_program.global_store @h = %x : f32"),
    ] {
        assert_eq!(swapped(setup, first, second), 0, "{first} and {second}");
    }
}

#[test]
fn what_neither_file_holds_is_said_not_to_be_compared() {
    let scratch = Scratch::default();
    for (text, reason, words) in [
        (with_attr("dense_resource<__elided__> : tensor<9xf32>"), "elided", "1 elided constant (line 1)"),
        (with_attr(r#"opaque<"_", "0xDEADBEEF"> : tensor<9xf32>"#), "elided", "1 elided constant"),
        ("%0 = acme.literal(dense_resource<gone> : tensor<9xf32>) : f32".into(), "elided", "1 elided constant"),
        (with_attr("#map"), "undefined-alias", "undefined aliases"),
    ] {
        let file = scratch.file("a.mlir", &text);
        let reply = mlirscope(&["diff", &file, &file]);
        assert!(reply.status == 0 && reply.out.contains(words) && !reply.out.contains("no change"), "{}", reply.out);
        assert_eq!(mlirscope(&["diff", &file, &file, "--json"]).json()["unchecked"][0]["reason"], reason);
    }
}

#[test]
fn every_section_is_compared_with_its_own() {
    let scratch = Scratch::default();
    let file = |name: &str, sections: &[(&str, &str)]| {
        let section =
            |(name, op): &(&str, &str)| format!("func.func @{name}(%a: f32) {{\n%0 = math.{op} %a : f32\nreturn\n}}\n");
        scratch.file(name, sections.iter().map(section).collect::<Vec<_>>().join("// -----\n"))
    };
    let before = file("a.mlir", &[("f", "sin"), ("g", "sin"), ("h", "sin")]);
    assert_eq!(mlirscope(&["diff", &before, &before]).out.trim(), "no change in 3 modules");

    let later = file("b.mlir", &[("f", "sin"), ("g", "sin"), ("h", "cos")]);
    let reply = mlirscope(&["diff", &before, &later, "--json"]);
    assert_eq!(reply.json()["added"], serde_json::json!([{"name": "math.cos", "line": 12, "module": 3}]));
    assert_eq!(reply.status, 1);
    assert_eq!(mlirscope(&["diff", &before, &later, "--from", "2", "--to", "2"]).status, 0);
    mlirscope(&["diff", &before, &later, "-o", &scratch.path("diff.svg")]);
    assert!(std::fs::read_to_string(scratch.path("diff.svg")).unwrap().contains("1 added: cos"));

    let shorter = file("c.mlir", &[("f", "sin"), ("h", "sin")]);
    let out = mlirscope(&["diff", &before, &shorter]).out;
    assert!(
        out.contains("→ nothing:") && out.contains("func.func @g") && out.ends_with("3 removed in 3 modules\n"),
        "{out}"
    );
}
