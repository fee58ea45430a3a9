//! Overlays and highlights.

use std::sync::Arc;

use mlirscope_core::view::graph::View;
use mlirscope_core::view::overlays::OverlayKind;
use mlirscope_core::view::scene::{Color, Look, Mark, Overlay, Picture, Rect, Theme, Tint, Viewport};

use crate::{Record, chain, example, graph, key, scene};

fn with(overlay: Overlay) -> Look {
    Look { overlay: Some(Arc::new(overlay)), ..Look::default() }
}

fn overlaid(text: &str, kind: OverlayKind) -> Record {
    let graph = graph(text);
    Record::of(&scene(&graph, &View::default()), with(Overlay::of(kind, &graph)))
}

#[test]
fn quantization_shows_parameters_ranges_and_conversions() {
    let record = overlaid(example("convnet-int8"), OverlayKind::Quantization);
    record.expect(&[
        "s 0.00391  z −128  [0, 0.996]",
        "s 0.00304…0.00786",
        "f32 → i8",
        "i8 → f32",
        "quantized i32 · 4 values",
    ]);
    assert_eq!(record.count("⚠"), 0);
}

#[test]
fn quantization_warns_and_sets_what_was_seen_beside_what_fits() {
    let record = overlaid(
        r#"!q = tensor<2x!quant.uniform<i8:f32, 0.5>>
        %0 = "quantfork.stats"(%in) {layerStats = dense<[-1.0, 90.0]> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
        %1 = "tfl.quantize"(%0) : (tensor<2xf32>) -> !q
        %2 = "tfl.reshape"(%1) : (!q) -> tensor<2x!quant.uniform<i8:f32, 0.25>>"#,
        OverlayKind::Quantization,
    );
    record.expect(&["s 0.5  z 0  [−64, 63.5]", "⚠ scale changed", "seen beyond its type's range · 1 value"]);
    assert!(record.count("seen [−1, 90]") >= 2);
}

#[test]
fn devices_are_listed_and_edges_between_them_marked() {
    overlaid(example("executor-loop"), OverlayKind::Device).expect(&["from CPU:0", "1 edge between devices"]);
    overlaid(example("tpu-cluster"), OverlayKind::Device)
        .expect(&["from TPU_REPLICATED_CORE_0", "3 edges between devices"]);
    overlaid(example("attention"), OverlayKind::Device).expect(&["no op has a device"]);
}

#[test]
fn dialects_and_sizes_have_legends() {
    overlaid(example("tpu-cluster"), OverlayKind::Dialect).expect(&["tf · 13 ops", "tf_device · 6 ops"]);
    overlaid(example("convnet-int8"), OverlayKind::Size).expect(&["3 KiB", "768 B", "Tensor size"]);
}

#[test]
fn no_overlay_moves_a_title() {
    let titles = |record: Record| {
        record.texts.into_iter().filter(|(text, ..)| text == "conv_2d").map(|(_, at, _)| at).collect::<Vec<_>>()
    };
    let plain = titles(crate::record(example("convnet-int8")));
    assert_eq!(plain.len(), 2);
    for kind in OverlayKind::ALL {
        assert_eq!(titles(overlaid(example("convnet-int8"), kind)), plain);
    }
}

#[test]
fn a_closed_box_shows_the_gravest_mark_inside_and_never_one_of_several_categories() {
    let graph = graph(example("tpu-cluster"));
    let mut view = View::default();
    view.set_open(key(&graph, "tf_device.cluster"), false);
    let scene = scene(&graph, &view);
    let marked = |marks: [Mark; 2]| {
        let mut overlay = Overlay::new("Test");
        ["tf.Square", "tf.Mean"]
            .into_iter()
            .zip(marks)
            .for_each(|(name, mark)| overlay.mark_op(key(&graph, name).op(), mark));
        Record::of(&scene, with(overlay))
    };
    let record = marked([Mark::tinted(Tint::Bad).badge("NaN"), Mark::tinted(Tint::Good).badge("done")]);
    assert_eq!((record.count("NaN"), record.count("done")), (1, 0));
    marked([0, 1].map(|index| Mark::tinted(Tint::Category(index)))).expect(&["mixed"]);
    marked([Mark::tinted(Tint::Bad).badge("−"), Mark::default()]).expect(&["− inside"]);
    assert_eq!(marked([0.0, 1e-8].map(|heat| Mark::tinted(Tint::Heat(heat)))).count("mixed"), 0);
}

#[test]
fn a_trace_dims_the_rest() {
    let graph = graph(example("tpu-cluster"));
    let scene = scene(&graph, &View::default());
    let traced = Some(graph.ancestors(&[key(&graph, "tf.Square")]).into());
    let (plain, dimmed) = (Record::of(&scene, Look::default()), Record::of(&scene, Look { traced, ..Look::default() }));
    let changed = |name| {
        let rect = scene.rect_of(key(&graph, name)).unwrap();
        plain.fill_of(rect) != dimmed.fill_of(rect)
    };
    assert_eq!(["tf.MatMul", "tf.Square", "tf.Sub"].map(changed), [false, false, true]);
}

/// How much red, green and blue count towards brightness, for an eye with all cones.
const TRICHROMAT: [f64; 3] = [0.2126, 0.7152, 0.0722];
/// Rounded away from those: red is dim without long-wave cones, and bright without medium-wave ones.
const RED_BLIND: [f64; 3] = [0.1, 0.8, 0.1];
const GREEN_BLIND: [f64; 3] = [0.33, 0.65, 0.02];

/// WCAG's ratio, from 1 to 21.
fn contrast(a: Color, b: Color, weights: [f64; 3]) -> f64 {
    let linear = |channel: u8| ((f64::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4);
    let [a, b] = [a, b].map(|color| {
        [color.r, color.g, color.b]
            .into_iter()
            .zip(weights)
            .fold(0.05, |sum, (channel, weight)| sum + weight * linear(channel))
    });
    a.max(b) / a.min(b)
}

#[test]
fn the_hotter_stands_out_more_to_any_eye_and_no_heat_is_grey() {
    for palette in [Theme::Light, Theme::Dark].map(Theme::palette) {
        let scale: Vec<Color> = (0..=16u8).map(|step| palette.tint(Tint::Heat(f32::from(step) / 16.0))).collect();
        for weights in [TRICHROMAT, RED_BLIND, GREEN_BLIND] {
            let ratios: Vec<f64> = scale.iter().map(|&color| contrast(color, palette.canvas, weights)).collect();
            assert!(ratios.windows(2).all(|pair| pair[1] > 1.04 * pair[0]), "{weights:?}: {ratios:?}");
        }
        for Color { r, g, b, .. } in scale {
            assert!(r.max(g).max(b) - r.min(g).min(b) > 64, "{r} {g} {b}");
        }
    }
}

#[test]
fn badges_and_labels_can_be_read_at_any_heat() {
    let graph = graph(&chain(16, |_| String::new()));
    let mut overlay = Overlay::new("Test");
    for (step, value) in (0..=16u8).zip(graph.module().values()) {
        let mark = Mark::tinted(Tint::Heat(f32::from(step) / 16.0)).badge("figure");
        overlay.mark_value(value.id(), mark.clone());
        if let Some(op) = value.producer() {
            overlay.mark_op(op.id(), mark);
        }
    }
    for theme in [Theme::Light, Theme::Dark] {
        let record = Record::of(&scene(&graph, &View::default()), Look { theme, ..with(overlay.clone()) });
        assert_eq!(record.count("figure"), 33);
        for (_, at, ink) in record.texts.iter().filter(|(text, ..)| text == "figure") {
            let behind = record.rects.iter().rfind(|(rect, _)| rect.contains(*at)).unwrap().1;
            assert!(contrast(*ink, behind, TRICHROMAT) >= 4.5, "{ink:?} on {behind:?}");
        }
    }
}

#[test]
fn a_long_badge_stays_on_the_exported_page() {
    const WORDS: &str = "from @a_long_name";
    let graph = graph(&chain(1, |_| String::new()));
    let (scene, mut overlay) = (scene(&graph, &View::default()), Overlay::new("Test"));
    overlay.mark_op(key(&graph, "tf.Neg").op(), Mark::tinted(Tint::Moved).badge(WORDS));
    let record = Record::of(&scene, with(overlay));
    let (_, start, _) = record.texts.iter().find(|(text, ..)| text == WORDS).unwrap();
    let (pill, _) = record.rects.iter().find(|(rect, _)| rect.contains(*start) && rect.height < 20.0).unwrap();
    assert!(pill.width > 80.0 && pill.right() < scene.bounds().right() + 20.0, "{pill:?}");
}

#[test]
fn the_title_of_an_open_box_stays_in_sight() {
    let scene = scene(&graph(example("tpu-cluster")), &View::default());
    let (area, mut record) = (Rect { x: 120.0, ..scene.bounds() }, Record::default());
    Picture::new(scene, Look::default()).draw(Viewport { area, zoom: 1.0 }, None, &mut record);
    assert!(record.texts.iter().any(|(text, at, _)| text == "@main" && at.x > 0.0));
}

#[test]
fn text_has_the_contrast_that_wcag_asks_in_both_themes() {
    for (theme, name) in
        [Theme::Light, Theme::Dark].into_iter().flat_map(|theme| [(theme, "tpu-cluster"), (theme, "attention")])
    {
        let record = Record::of(&scene(&graph(example(name)), &View::default()), Look { theme, ..Look::default() });
        for (text, at, ink) in record.texts.iter().filter(|(text, ..)| text.is_ascii()) {
            let behind = record.rects.iter().rfind(|(rect, _)| rect.contains(*at)).unwrap().1;
            assert!(contrast(*ink, behind, TRICHROMAT) >= 4.5, "{text} in {theme:?}");
        }
    }
}
