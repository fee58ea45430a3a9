//! Captures as people save them.

use mlirscope_core::tensor::Tensor;
use mlirscope_tests::{Scratch, mlirscope};

use crate::{AGREES, Rig, altered, assert_says, example, f32_bytes, npy, raw};

const IMAGES: [&str; 4] = ["stem", "spatial", "project", "residual"];

fn as_raw(name: &str, tensor: &Tensor) -> (String, Vec<u8>) {
    (format!("{name}.bin"), raw(tensor))
}

#[test]
fn a_tensor_goes_by_its_name_in_any_spelling_or_as_a_result() {
    let rig = Rig::sound(example("convnet-float")).only(&["image", "stem", "project", "residual", "logits", "scores"]);
    let file = |name: &str| match name {
        "image" => "arg0.raw",
        "stem" => "stem/conv_2d.bin",
        "project" => "block_project_conv_2d.bin",
        "residual" => "block.add.bin",
        "logits" => "head_classes_fully_connected_0.bin",
        _ => "out0.bin",
    };
    let folder = rig.folder("named", |name, tensor| (file(name).into(), raw(tensor)));
    for stray in ["._out0.bin", "notes.txt", "nothing.bin"] {
        rig.scratch.file(&format!("named/{stray}"), "text");
    }
    let report = rig.against(&folder, &["--json"]).json();
    assert!(report["culprit"].is_null() && report["unpaired"] == serde_json::json!(["nothing"]), "{report}");
    assert_eq!(report["tensors"].as_array().unwrap().len(), 6);

    let input = rig.scratch.file("in.npy", npy("<f4", &[1, 16, 16, 3], &raw(rig.tensor("image"))));
    let lone = rig.scratch.file("result from the phone.bin", raw(rig.tensor("scores")));
    assert_says(&rig.against(&lone, &["--inputs", &input]), 0, AGREES);
}

#[test]
fn a_tflite_tensor_goes_by_its_index_and_so_does_an_input() {
    let scratch = Scratch::default();
    let model = scratch.file("m.tflite", mlirscope_assets::example("shapes").unwrap().bytes);
    mlirscope(&["run", &model, "--trace", &scratch.path("all.npz")]);
    let tensors = mlirscope_core::tensor::read_arrays(scratch.path("all.npz").as_ref()).unwrap();
    let rig = Rig { scratch, model, tensors };
    let folder = rig.folder("dump", |name, tensor| {
        let mut bytes = Vec::new();
        mlirscope_core::tensor::write_npy(tensor, &mut bytes).unwrap();
        (format!("{:0>4}.npy", name.replace("arg0", "0")), bytes)
    });
    assert_says(&rig.against(&folder, &[]), 0, AGREES);
}

#[test]
fn a_file_of_the_wrong_size_is_an_error_with_both_sizes() {
    let rig = Rig::sound(example("convnet-float"));
    let folder = rig.folder("raw", as_raw);
    let whole = raw(rig.tensor("project"));
    // Half of it would be as long as the whole in f16, and twice as much as one padded to 16 channels.
    for bytes in [&whole[..2044], &whole[..1024], &[], &whole.repeat(2)] {
        rig.scratch.file("raw/project.bin", bytes);
        let sizes = format!(
            "project: it has {} bytes, but block/project/conv_2d is 1×8×8×8 f32, which takes 2048",
            bytes.len()
        );
        assert_says(&rig.against(&folder, &[]), 2, &sizes);
    }
    rig.scratch.file("raw/project.bin", npy("<f4", &[1, 8, 8, 7], &whole[..1792]));
    assert_says(&rig.against(&folder, &[]), 2, "1×8×8×7 f32 (448 elements), but block/project/conv_2d is 1×8×8×8");
    assert_says(&rig.against(&folder, &["--max-memory", "0"]), 2, "limit");
    assert_says(&rig.against(&rig.scratch.path("none.npz"), &[]), 2, "cannot read");
}

fn channels_first(name: &str, tensor: &Tensor) -> Vec<f64> {
    let values = tensor.floats();
    if IMAGES.contains(&name) { (0..512).map(|at| values[at % 64 * 8 + at / 64]).collect() } else { values.into() }
}

#[test]
fn a_whole_capture_may_be_nchw_but_one_op_that_writes_it_is_wrong() {
    let model = example("convnet-float");
    let rig = Rig::new(model, &altered(model, "residual", "tfl.add", "tfl.sub"));
    let transposed = |name: &str, tensor: &Tensor| (format!("{name}.bin"), f32_bytes(&channels_first(name, tensor)));
    let reply = rig.against(&rig.folder("nchw", transposed), &[]);
    assert_says(&reply, 1, "goes wrong at tfl.add");
    assert_says(&reply, 1, "Read 4 tensors as having the channels first");

    let input = rig.scratch.file("in.npy", npy("<f4", &[1, 16, 16, 3], &raw(rig.tensor("image"))));
    let rig = rig.only(&["stem"]);
    let folder = rig.folder("one", transposed);
    assert_says(&rig.against(&folder, &["--inputs", &input]), 1, "have the channels first");
    assert_says(&rig.against(&folder, &["--inputs", &input, "--channels-first"]), 0, "No fault");
}

#[test]
fn padded_channels_are_cut_off() {
    let rig = Rig::sound(example("convnet-float"));
    let padded = |name: &str, tensor: &Tensor| match name {
        "logits" => ("logits.bin".into(), [raw(tensor), vec![0; 24]].concat()),
        "stem" => {
            let rows: Vec<f64> = tensor.floats().chunks(8).flat_map(|row| [row, &[9.0; 4]].concat()).collect();
            ("stem.npy".into(), npy("<f4", &[1, 8, 8, 12], &f32_bytes(&rows)))
        }
        _ => as_raw(name, tensor),
    };
    assert_says(&rig.against(&rig.folder("padded", padded), &[]), 0, "Read 2 tensors with padding cut off");
}

#[test]
fn quantized_values_may_be_real_unsigned_or_saved_as_floats() {
    let rig = Rig::sound(example("convnet-int8"));
    type Save = fn(&Tensor) -> Vec<u8>;
    let ways: [(Save, &str); 4] = [
        (|it| f32_bytes(&it.floats().iter().map(|it| (it + 34.0) * 0.029_971_407_7).collect::<Vec<_>>()), AGREES),
        (|it| npy("<f4", it.shape(), &f32_bytes(&it.floats())), "though saved as floats"),
        (|it| npy("|u1", it.shape(), &raw(it).iter().map(|it| it ^ 128).collect::<Vec<_>>()), "moved by 128"),
        (|it| npy("|u1", it.shape(), &raw(it)), "the same bits"),
    ];
    let folder = rig.folder("dump", as_raw);
    for (save, note) in ways {
        rig.scratch.file("dump/project.bin", save(rig.tensor("project")));
        assert_says(&rig.against(&folder, &[]), 0, note);
    }
    // Quantizing would turn it into the zero point, and so hide it.
    rig.scratch.file("dump/project.bin", [&f32::NAN.to_le_bytes(), &ways[0].0(rig.tensor("project"))[4..]].concat());
    assert_says(&rig.against(&folder, &[]), 1, "NaN or infinity in 1 element");
}

#[test]
fn a_tensor_that_the_device_never_wrote_is_left_out() {
    let mut rig = Rig::sound(example("convnet-float"));
    rig.edit("spatial", |at, _| (at % 13) as f64);
    let reply = rig.verify(&[]);
    assert_says(&reply, 0, "spatial: later tensors were not computed from it");
    assert_says(&reply, 0, "No fault in what could be checked");
}

#[test]
fn a_name_that_several_ops_have_is_not_guessed_at() {
    let model = example("convnet-float").replace("block/add", "stem/conv_2d");
    let rig = Rig::sound(&model);
    let folder = rig.folder("dump", |name, tensor| as_raw(&name.replace("stem", "stem_conv_2d"), tensor));
    assert_says(&rig.against(&folder, &[]), 0, "stem_conv_2d: 2 values have this name");
    let strangers = rig.folder("strangers", |name, tensor| as_raw(&format!("other {name}"), tensor));
    assert_says(&rig.against(&strangers, &[]), 2, "no captured tensor matches");
}

#[test]
fn weights_that_a_delegate_folds_are_left_out_but_wrongly_unpacked_ones_are_blamed() {
    let model = r#"func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %packed_weights = "tfl.pseudo_const"() {value = dense<[1.5, -2.0, 0.25, 3.0]> : tensor<4xf16>} : () -> tensor<4xf16>
  %w = "tfl.dequantize"(%packed_weights) : (tensor<4xf16>) -> tensor<4xf32>
  %y = "tfl.mul"(%x, %w) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}"#;
    let mut rig = Rig::sound(model);
    rig.edit("w", |at, it| if at == 1 { 5e33 } else { it });
    assert_says(&rig.verify(&[]), 0, "w: later tensors were not computed from it");
    assert_eq!(Rig::new(model, &model.replace("0.25", "0.5")).culprit()["op"], "tfl.dequantize");
}
