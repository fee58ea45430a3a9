//! What may stand in or around a module without being an error.

use mlirscope_core::ir::{Severity, StorageEncoding};
use mlirscope_core::source::Source;
use mlirscope_core::syntax::{parse, parse_text};
use mlirscope_core::view::graph::value_type;

use crate::{exact, find, outline, problems};

const LINES: [&str; 4] = ["func.func @f(%x: i8) -> i8 {", "  %0 = arith.addi %x, %x : i8", "  return %0 : i8", "}"];

fn glog(thread: u32, index: usize) -> String {
    format!("I1102 17:40:01.00000{index}    {thread} dump.cc:88] ")
}

#[test]
fn another_threads_line_inside_a_module_is_passed_over() {
    let prefixes: [fn(usize) -> String; 3] = [
        |index| glog(7001, index),
        // One message of several lines.
        |index| if index == 0 { glog(7001, 0) } else { String::new() },
        |index| format!("2026-01-02T03:04:0{index}Z "),
    ];
    let asides = [glog(7019, 9) + "waiting for {", "WARNING:absl:%d of 4 \"joined".into()];
    for (prefix, aside) in prefixes.into_iter().flat_map(|prefix| asides.iter().map(move |aside| (prefix, aside))) {
        let mut lines: Vec<String> = LINES.iter().enumerate().map(|(index, line)| prefix(index) + line).collect();
        lines.insert(2, aside.clone());
        let module = exact(&lines.join("\n"));
        assert_eq!(outline(&module), outline(&exact(&LINES.join("\n"))));
        assert_eq!(find(&module, "func.return").line(), 4);
    }
}

#[test]
fn a_damaged_line_of_the_same_thread_is_still_an_error() {
    let mut lines: Vec<String> = LINES.iter().enumerate().map(|(index, line)| glog(7001, index) + line).collect();
    lines[1] = glog(7001, 1) + "addi %x, : i8 )";
    let module = parse_text(&lines.join("\n")).unwrap();
    assert!(problems(&module).iter().any(|problem| problem.starts_with("Error 2:")), "{:?}", problems(&module));
}

#[test]
fn a_separator_is_a_comment_only_if_the_braces_match_across_it() {
    let function = LINES.join("\n");
    let sizes = |text: String| -> Vec<usize> {
        let source = Source::from_text("case", text).unwrap();
        source.sections().iter().map(|section| parse(&source, section).functions().count()).collect()
    };
    let whole = format!("module attributes {{a = \"}}\"}} {{ // {{\n{function}\n// -----\n{function}\n}}");
    assert_eq!(sizes(format!("{whole}\n// -----\n{function}")), [2, 1]);
    assert_eq!(sizes(format!("module {{\n{function}\n// -----\n{function}")), [1, 1]);
}

#[test]
fn pretty_location_aliases_are_read() {
    let module = exact(
        "#loc1 = \"x\"\n#loc2 = /a b/f.py:1:17 to :20\n\
         func.func @f(%x: i8 [#loc1, #loc2]) {\n  %0 = arith.addi %x, %x : i8 #loc3\n at #loc4\n  return [unknown]\n} -:1:1\n\
         #loc = [unknown]\n#loc3 = \"jit(f)/add\"(#loc2)\n#loc4 = #loc5\n at #loc2\n#loc5 = <stdin>:1:1\n#loc6 = <\"m\">[#loc1]",
    );
    assert_eq!(find(&module, "arith.addi").location().unwrap().name(), Some("jit(f)/add"));
    let plain = exact("#loc = 3 : i8\n\"a.b\"() {n = #loc} : () -> ()");
    assert_eq!(find(&plain, "a.b").attr("n").unwrap().as_int(), Some(3));
}

#[test]
fn sizes_after_a_type_are_operands_and_the_type_is_marked_as_a_guess() {
    let module = parse_text(
        "func.func @f(%a: !s.resource, %m: index, %n: index) {\n\
           %0 = s.reshape %a : !s.resource{%m} -> tensor<?x?xf32>{%m, %n}\n\
           %1 = s.run with(%a as %b: !s.resource{%n}) -> !s.resource{%n} {\n  s.yield %b : !s.resource{%n}\n}\n\
         return\n}",
    )
    .unwrap();
    assert!(module.diagnostics().iter().all(|it| it.severity == Severity::Warning), "{:?}", problems(&module));
    assert_eq!(outline(&module)[1], " s.reshape(1^0 1^1 1^1 1^2) tensor<?x?xf32>");
    assert_eq!(find(&module, "s.run").regions().len(), 1);
    let reshape = find(&module, "s.reshape");
    assert_eq!(
        [reshape.result(0), reshape.operand(1)].map(|it| value_type(it.unwrap())),
        ["?×? f32 (guessed)", "index"]
    );
}

#[test]
fn float_and_quantile_storage_is_read_as_numbers() {
    let module = exact(
        "!table = !quant.quantile<ui2:f16, {-1.0, -0.25, 0.5, 0.75}, <0:2>>\n\
         %0:3 = \"a.b\"() : () -> (!quant.uniform<f8E4M3FN:f32, 0.5>, !quant.uniform<f4E2M1FN<-4:4>:f32:0, {1.0, 2.0}>,\n\
         !quant.uniform<!table:f32, 2.0>)",
    );
    let storages: Vec<_> = find(&module, "a.b").results().map(|it| &it.ty().uniform().unwrap().storage).collect();
    let read: Vec<_> = storages.iter().map(|storage| (&*storage.name, storage.bits, storage.extremes())).collect();
    assert_eq!(
        read,
        [("f8E4M3FN", 8, [-448.0, 448.0]), ("f4E2M1FN", 4, [-4.0, 4.0]), ("quantile<u2:f16>", 2, [-1.0, 0.75])]
    );
    assert_eq!(storages[0].encoding, StorageEncoding::Float);
}
