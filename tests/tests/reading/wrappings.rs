use mlirscope_core::source::Source;
use mlirscope_core::syntax::{parse, parse_text};

use crate::{exact, find, outline, problems};

const PLAIN: &str = "func.func @f(%x: i8) -> i8 {\n  %0 = arith.addi %x, %gone : i8\n  return %0 : i8\n}\n";

fn each_line(change: impl Fn(&str) -> String) -> Vec<u8> {
    PLAIN.lines().map(|line| change(line) + "\n").collect::<String>().into_bytes()
}

#[test]
fn wrapped_text_reads_the_same_and_points_into_the_file_as_given() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>();
    let cases = [
        (PLAIN.replace('\n', "\r\n").into_bytes(), "2:24"),
        (PLAIN.replace('\n', "\r").into_bytes(), "2:24"),
        (PLAIN.replace(' ', "\u{a0}").into_bytes(), "2:24"),
        (format!("\u{feff}{PLAIN}").into_bytes(), "2:24"),
        (utf16(u16::to_le_bytes, &format!("\u{feff}{PLAIN}")), "2:24"),
        (utf16(u16::to_be_bytes, &format!("\u{feff}{PLAIN}")), "2:24"),
        (each_line(|line| format!("I0102 03:04:05.678901    42 dump.cc:7] {line}")), "2:63"),
        (each_line(|line| format!("2026-01-02T03:04:05Z [INFO] {line}")), "2:52"),
        (each_line(|line| format!("> {line}")), "2:26"),
        (each_line(|line| line.replace("arith", "\x1b[1;32marith\x1b[0m")), "2:35"),
        (format!("Out[3]: '{}'", PLAIN.replace('\n', "\\n")).into_bytes(), "1:63"),
        (format!("Look:\n```python\nx.y(%z)\n```\n```mlir\n{PLAIN}```\nThanks.").into_bytes(), "7:24"),
    ];
    for (bytes, place) in cases {
        let source = mlirscope_core::import::from_bytes("case", bytes).unwrap();
        assert_eq!(source.sections().len(), 1, "{}", source.text());
        let module = parse(&source, &source.sections()[0]);
        assert_eq!(outline(&module), outline(&parse_text(PLAIN).unwrap()), "{}", source.text());
        assert_eq!(problems(&module), [format!("Warning {place} %gone is not defined; it is shown as an input")]);
    }
}

#[test]
fn sections_without_an_op_are_no_modules() {
    let text = "// RUN: opt\n// -----\n!t = i8\n\"a.b\"() : () -> !t\n// -----\n// CHECK: %0 = a.b\n\
                // -----// IR Dump After Fold (fold) //----- //\nmodule {\n}\n// -----// IR Dump After Cut (cut) //----- //\n";
    let source = Source::from_text("log", text).unwrap();
    let lines: Vec<_> = source.sections().iter().map(|section| parse(&source, section).root().line()).collect();
    assert_eq!(lines, [4, 8]);
    assert_eq!(source.sections()[1].header.as_ref().unwrap().pass, "Fold");
    assert_eq!(source.empty_snapshots().len(), 1);
}

#[test]
fn a_diagnostic_gives_its_current_operation_but_not_its_excerpt() {
    let module = parse_text(
        "in.mlir:3:3: error: 'a.b' op is sad\n  %0 = \"a.excerpt\"() : () -> i8\n       ^\n\
         in.mlir:3:3: note: see current operation: %0 = \"a.b\"() : () -> i8\n",
    )
    .unwrap();
    assert_eq!(outline(&module), ["a.b() i8"]);
}

#[test]
fn a_module_in_a_string_is_read_alone_but_stays_text_in_an_attribute() {
    let quoted = r#""module {\0A \22a.inner\22() : () -> ()\0A}""#;
    assert_eq!(outline(&exact(quoted)), ["a.inner()"]);
    assert_eq!(outline(&exact(&format!("\"a.compile\"() {{\n  code = {quoted}\n}} : () -> ()"))), ["a.compile()"]);
}

#[test]
fn old_spellings_and_pretty_locations_are_read() {
    let module = exact(
        "func @f(%r: tensor<!tf.resource> \"r\") {\n  %0 = constant unit \"net/none\"(net.py:1:2\n at main.py:3:4)\n  return [unknown]\n}",
    );
    assert_eq!(outline(&module), ["func.func()", " arith.constant() none", " func.return()"]);
    assert_eq!(find(&module, "arith.constant").location().unwrap().name(), Some("net/none"));
}

#[test]
fn other_formats_are_named_with_advice() {
    let cases: [(&[u8], &str); 7] = [
        (b"ML\xefR\x0d", "bytecode"),
        (b"module {\n// caf\xe9\n}", "UTF-8 at line 2"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
        (b"node {\n  name: \"x\"\n}", "GraphDef"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (b" \n", "empty"),
        (b"Dear reader, e.g. nothing.", "no MLIR"),
    ];
    for (bytes, word) in cases {
        let message = mlirscope_core::import::from_bytes("case", bytes.to_vec()).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
}
