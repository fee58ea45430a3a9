use mlirscope_core::ops::{argument_ports, find_entry};
use mlirscope_core::{import, syntax};
use mlirscope_tests::{Scratch, mlirscope};

use crate::{TOUR, find, problems, read};

#[test]
fn lines_refer_to_the_text_as_written() {
    let module = read(TOUR);
    assert_eq!(problems(&module), []);
    assert_eq!(module.source().written().text(), TOUR);
    let lines = ["stablehlo.multiply", "stablehlo.reduce", "mhlo.fusion", "stablehlo.while", "func.return"];
    assert_eq!(lines.map(|name| find(&module, name).line()), [27, 29, 50, 53, 59]);
    assert!(find(&module, "stablehlo.while").written_text().ends_with("body=double"));
}

#[test]
fn each_place_in_the_text_leads_to_its_op() {
    let module = read(TOUR);
    let op_at = |text| module.op_at(module.source().printed_offset(TOUR.find(text).unwrap())).unwrap().name();
    assert_eq!(op_at("multiply("), "stablehlo.multiply");
    assert_eq!(op_at("%fused_computation (p"), "mhlo.fusion");
    assert_eq!(op_at("%get-tuple-element.1 ="), "stablehlo.while");
    assert_eq!(op_at("ROOT %tuple.2"), "func.return");
}

#[test]
fn metadata_names_layers_lines_and_arguments() {
    let module = read(TOUR);
    let multiply = find(&module, "stablehlo.multiply");
    assert_eq!(multiply.layer_name().as_deref(), Some("jit(tour)/dense/mul"));
    assert_eq!(multiply.location().unwrap().places, ["tour.py:7:8", "tour.py:20:4"]);
    assert_eq!(argument_ports(find_entry(&module, None).unwrap())[0].name, "x");

    let module =
        read(r#"a = f32[] constant(1), metadata={op_type="Const" op_name="w" source_file="m.py" source_line=3}"#);
    let location = find(&module, "stablehlo.constant").location().unwrap();
    assert_eq!(location.to_string(), "Const: · w · m.py:3:0");
}

#[test]
fn it_is_found_in_what_people_paste() {
    let logged: String = TOUR.lines().map(|line| format!("I0102 03:04:05.678901   77 dump.cc:12] {line}\n")).collect();
    let cases = [
        (format!("This gives NaNs:\n```\n{TOUR}```\nAny idea why?\n"), 29),
        (format!("const char* hlo = R\"(\n{TOUR})\";\nTEST_F(A, B) {{\n}}\n"), 28),
        (TOUR.replace('\n', "\r\n"), 27),
        (TOUR.replace('%', ""), 27),
        (TOUR[TOUR.find("%sum (").unwrap()..].to_owned(), 10),
        (logged, 27),
        (format!("'{}'", TOUR.replace('\n', "\\n")), 1),
    ];
    for (text, line) in cases {
        let module = read(&text);
        assert_eq!((problems(&module), find(&module, "stablehlo.multiply").line()), (vec![], line), "{text}");
    }
}

#[test]
fn each_module_of_a_file_is_one() {
    let source = import::from_bytes("case", format!("{TOUR}\n// -----\n{TOUR}").into()).unwrap();
    let line = |section| find(&syntax::parse(&source, section), "mhlo.fusion").line();
    assert_eq!(source.sections().iter().map(line).collect::<Vec<_>>(), [50, 112]);
}

#[test]
fn groups_of_devices_are_spelled_out() {
    let cases = [
        ("{{0,1},{2}}", "[[0, 1], [2, -1]]"),
        ("[2,3]<=[6]", "[[0, 1, 2], [3, 4, 5]]"),
        ("[3,2]<=[2,3]T(1,0)", "[[0, 3], [1, 4], [2, 5]]"),
        ("mesh['x'=2,'y'=3] {'x'}", "[[0, 3], [1, 4], [2, 5]]"),
        ("mesh['x'=2,'y'=2] {'y','x'}", "[[0, 2, 1, 3]]"),
        ("mesh['x'=4] {'x':(1)2}", "[[0, 2], [1, 3]]"),
        ("mesh['x'=2,'y'=2], device_ids=(3,2,1,0) {'y'}", "[[3, 2], [1, 0]]"),
        ("mesh['x'=2,'y'=2], device_ids=([2,2]T(1,0)) {'y'}", "[[0, 2], [1, 3]]"),
    ];
    for (written, groups) in cases {
        let module =
            read(&format!("a = f32[] parameter(0)\nb = f32[] collective-broadcast(a), replica_groups={written}"));
        let attr = find(&module, "stablehlo.collective_broadcast").attr("replica_groups").unwrap();
        assert_eq!(attr.as_elements().unwrap().text(), format!("dense<{groups}>"));
    }
}

/// Were each use a copy, there would be 2^40 ops.
#[test]
fn a_computation_with_many_users_is_printed_once() {
    let mut text = String::from("c0 {\n p = pred[] parameter(0)\n}\n");
    for level in 0..40 {
        let next = level + 1;
        text += &format!(
            "c{next} {{\n p = pred[] parameter(0)\n w = pred[] while(p), condition=c{level}, body=c{level}\n}}\n"
        );
    }
    let module = read(&text);
    assert_eq!(problems(&module), []);
    assert!(module.ops().count() < 400);
}

#[test]
fn exported_mlir_computes_the_same() {
    let scratch = Scratch::default();
    let original = scratch.file("tour.txt", TOUR);
    let exported = scratch.path("tour.mlir");
    assert_eq!(mlirscope(&["export", &original, "-o", &exported]).status, 0);
    let values = |file: String| mlirscope(&["run", &file]).out.split_once("out0").unwrap().1.to_owned();
    assert_eq!(values(original), values(exported));
}

#[test]
fn elided_constants_name_the_flag_that_prints_them() {
    let module = read("w = f32[20] constant({...})");
    assert!(matches!(problems(&module)[..], [(1, message)] if message.contains("--xla_dump_large_constants")));
    assert!(find(&module, "stablehlo.constant").attr("value").unwrap().as_elements().unwrap().is_elided());
}
