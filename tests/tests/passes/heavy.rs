//! Dumps large enough for their weights to be shared, and their unchanged ops not to be run again.

use std::sync::LazyLock;

use mlirscope_core::Progress;
use mlirscope_core::analysis::bisect::{BisectOptions, bisect_watched};
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::import::write_mlir;
use mlirscope_tests::heavy::{marked, network, snapshot};
use mlirscope_tests::{Scratch, mlirscope};
use serde_json::json;

/// Over 1 MB. Under a header, its layers are on lines 6, 8 and 10.
static NETWORK: LazyLock<String> = LazyLock::new(|| network(3, 256));

fn folder(texts: &[String]) -> Scratch {
    let scratch = Scratch::default();
    for (pass, text) in texts.iter().enumerate() {
        scratch.file(&format!("{pass}_pass.mlir"), snapshot(pass, text));
    }
    scratch
}

/// With the sign and size of one weight of the second layer changed.
fn with_a_wrong_weight(text: &str) -> String {
    let place = text.find("%w2 = ").unwrap();
    let digits = place + text[place..].find("0x").unwrap() + 2;
    format!("{}000020C1{}", &text[..digits], &text[digits + 8..])
}

#[test]
fn no_fault_hides_behind_what_is_shared() {
    let sound = marked(&NETWORK, 1);
    let faults = [
        (with_a_wrong_weight(&sound), 8),
        (sound.replacen("\"NONE\"", "\"RELU\"", 1), 6),
        (sound.replacen("(%2, %w3", "(%1, %w3", 1), 10),
        (sound.replacen("(%2, %w3", "(%2, %w1", 1), 10),
    ];
    for (faulty, line) in faults {
        let scratch = folder(&[NETWORK.clone(), sound.clone(), sound.clone(), faulty]);
        let culprit = &mlirscope(&["bisect", &scratch.path(""), "--fill", "random", "--json"]).json()["culprit"];
        assert_eq!((&culprit["pass"], &culprit["line"]), (&json!("Pass3"), &json!(line)));
    }
}

#[test]
fn a_log_holds_each_constant_once_and_gives_it_back() {
    let texts = [NETWORK.clone(), with_a_wrong_weight(&NETWORK)];
    let scratch = Scratch::default();
    let log = scratch.file("passes.log", snapshot(0, &texts[0]) + &snapshot(1, &texts[1]));
    let dump = Dump::open(&[log.into()], &Progress::default()).unwrap();
    let modules = [0, 1].map(|index| dump.module(index).unwrap());
    let [first, second] =
        modules.each_ref().map(|module| Vec::from_iter(module.ops().filter(|op| op.name() == "tfl.pseudo_const")));
    assert_eq!(Vec::from_iter(first.iter().zip(&second).map(|(a, b)| a.text() == b.text())), [true, false, true]);
    let source = modules[1].source();
    assert!(source.text().len() < 10_000);
    let mut written = Vec::new();
    write_mlir(source, &source.sections()[1], &mut written, &Progress::default()).unwrap();
    assert!(written.trim_ascii() == texts[1].trim().as_bytes());
}

#[test]
fn what_is_not_plain_hex_stays_in_the_text() {
    let digits = "AB".repeat(400);
    let odd = [
        (&*digits, "3200xi1"),
        (&digits, "1x!tf_type.string"),
        (&digits[1..], "100xf32"),
        (&digits.replace('B', "Z"), "100xf32"),
    ];
    let ops: String =
        odd.map(|(hex, ty)| format!("\"a.b\"() {{v = dense<\"0x{hex}\"> : tensor<{ty}>}} : () -> ()\n")).concat();
    let scratch = Scratch::default();
    let cut_off = &NETWORK[..NETWORK.len() - 1000];
    let dump = Dump::open(&[scratch.file("a.mlir", format!("{ops}{cut_off}")).into()], &Progress::default()).unwrap();
    let module = dump.module(0).unwrap();
    assert!(
        module.source().text().starts_with(&ops) && module.source().text().ends_with(cut_off.lines().last().unwrap())
    );
    assert_eq!(module.source().text().matches("dense_resource").count(), 2);
}

#[test]
fn the_culprit_is_known_before_the_rest_is_run() {
    let faulty = with_a_wrong_weight(&NETWORK);
    let scratch = folder(&[NETWORK.clone(), faulty.clone(), faulty]);
    let dump = Dump::open(&[scratch.path("").into()], &Progress::default()).unwrap();
    let mut seen = Vec::new();
    let options = BisectOptions { fill: Some(mlirscope_core::tensor::Fill::Random), ..BisectOptions::default() };
    bisect_watched(&dump, &options, &Progress::default(), &mut |found| {
        seen.push((found.trials.len(), found.culprit.is_some()))
    })
    .unwrap();
    assert_eq!(seen, [(1, false), (2, true), (3, true)]);
}
