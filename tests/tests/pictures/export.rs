//! `mlirscope export`, and its files.

use std::fs;

use mlirscope_core::Progress;
use mlirscope_core::view::export::{self, ExportError, ExportOptions};
use mlirscope_core::view::graph::View;
use mlirscope_core::view::scene::{Look, Picture};
use mlirscope_tests::{Reply, Scratch, mlirscope};

use crate::{Drawing, example, graph, scene};

const HOSTILE: &str = r#""x.a"() {callee = @"</text><script>&amp;\22\5C\0A\1B"} : () -> ()"#;

/// The reply, and the file if one was written.
fn export(text: &str, name: &str, flags: &[&str]) -> (Reply, Option<Vec<u8>>) {
    let scratch = Scratch::default();
    let (input, output) = (scratch.file("in.mlir", text), scratch.path(name));
    (mlirscope(&[&["export", &input, "-o", &output], flags].concat()), fs::read(&output).ok())
}

fn png(name: &str, flags: &[&str]) -> image::RgbaImage {
    image::load_from_memory(&export(example(name), "out.png", flags).1.unwrap()).unwrap().into_rgba8()
}

fn text_of(text: &str, name: &str) -> String {
    String::from_utf8(export(text, name, &[]).1.unwrap()).unwrap()
}

#[test]
fn a_png_follows_its_scale_theme_and_area() {
    let (small, large) =
        (png("convnet-float", &["--scale", "0.5"]), png("convnet-float", &["--scale", "1", "--theme", "dark"]));
    assert!(large.height().abs_diff(2 * small.height()) <= 1);
    assert!(small[(0, 0)].0[0] > 240 && large[(0, 0)].0[0] < 40);
    assert!(large.pixels().filter(|pixel| pixel.0[0] > 200).count() > 500, "no light text");
    assert_eq!(png("convnet-float", &["--area", "10,20,100,50"]).dimensions(), (200, 100));
}

#[test]
fn a_quantized_model_gets_its_overlay_and_legend_unasked() {
    let plain = png("convnet-int8", &["--scale", "0.5", "--overlay", "none"]);
    assert!(png("convnet-int8", &["--scale", "0.5"]).width() > plain.width() + 80);
}

#[test]
fn a_png_written_in_bands_equals_one_drawn_at_once() {
    let picture = Picture::new(scene(&graph(example("convnet-float")), &View::default()), Look::default());
    let (scratch, options) = (Scratch::default(), ExportOptions { scale: 3.0, ..ExportOptions::default() });
    let whole = export::render(&picture, &options).unwrap();
    assert!(whole.width() * whole.height() > 1 << 20, "too small to need bands");
    export::save(&picture, scratch.path("out.png").as_ref(), &options, &Progress::default()).unwrap();
    let banded = image::open(scratch.path("out.png")).unwrap().into_rgba8();
    assert_eq!(banded.dimensions(), whole.dimensions());
    let differing = banded.as_raw().iter().zip(whole.as_raw()).filter(|(a, b)| a.abs_diff(**b) > 64).count();
    assert!(differing < 20, "{differing}");
}

#[test]
fn a_cancelled_export_leaves_the_old_file() {
    let picture = Picture::new(scene(&graph(HOSTILE), &View::default()), Look::default());
    let (scratch, progress) = (Scratch::default(), Progress::default());
    let path = scratch.file("out.svg", "old");
    progress.cancel();
    assert!(matches!(
        export::save(&picture, path.as_ref(), &ExportOptions::default(), &progress),
        Err(ExportError::Cancelled(_))
    ));
    assert_eq!(fs::read(path).unwrap(), b"old");
}

#[test]
fn text_from_the_ir_stays_text_in_svg_and_dot() {
    assert!(text_of(HOSTILE, "out.svg").contains(">@&lt;/text&gt;&lt;script&gt;&amp;amp;\"\\\u{fffd}\u{fffd}</text>"));
    assert!(text_of(HOSTILE, "out.dot").contains("label=\"x.a\\n@</text><script>&amp;amp;\\\"\\\\\u{fffd}\u{fffd}\""));
}

#[test]
fn dot_nests_clusters() {
    let dot = text_of(example("tpu-cluster"), "out.dot");
    assert_eq!((dot.matches("subgraph cluster_").count(), dot.matches("\n}").count()), (4, 5));
    assert_eq!(dot.matches(" -> ").count(), Drawing::of(example("tpu-cluster"), &[]).edges("data").len());
}

#[test]
fn a_module_and_a_function_can_be_chosen() {
    let text = format!("{HOSTILE}\n// -----\n{}", example("attention"));
    assert_eq!(Drawing::of(&text, &["--module", "2"]).children(""), ["@main", "@softmax"]);
    assert_eq!(Drawing::of(&text, &["--module", "2", "--function", "@softmax"]).children(""), ["@softmax"]);
    assert_eq!(Drawing::of(&text, &["--module", "2", "--expand", "none"]).boxes().len(), 2);
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let cases: [(&str, &[&str], &str); 7] = [
        ("out.jpg", &[], ".png, .svg, .json or .dot"),
        ("no/such/folder.png", &[], "cannot write"),
        ("out.png", &["--function", "nope"], "the module has @main, @softmax"),
        ("out.png", &["--select", "op:nope"], "no op matches"),
        ("out.png", &["--scale", "0"], "above 0"),
        ("out.png", &["--max-megapixels", "1"], "limit of 1 megapixels"),
        ("out.png", &["--scale", "1e12"], "limit"),
    ];
    for (name, flags, cause) in cases {
        let (reply, file) = export(example("attention"), name, flags);
        assert!(reply.status == 2 && reply.err.contains(cause) && file.is_none(), "{reply:?}");
    }
}

#[test]
fn an_input_is_never_overwritten() {
    let scratch = Scratch::default();
    let path = scratch.file("model.json", HOSTILE);
    assert_eq!(mlirscope(&["export", &path, "-o", &path]).status, 2);
    assert_eq!(fs::read_to_string(path).unwrap(), HOSTILE);
}
