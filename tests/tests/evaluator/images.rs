//! A PNG or JPEG as an input.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageBuffer, ImageEncoder, ImageFormat, Luma, Rgb, RgbImage, Rgba};
use mlirscope_core::eval::{Given, Input, Inputs, MadeUp};
use mlirscope_core::ops::find_entry;
use mlirscope_core::syntax::parse_text;
use mlirscope_tests::{Scratch, mlirscope};

fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Red and green above, blue and white below.
fn corners() -> Vec<u8> {
    png(RgbImage::from_raw(2, 2, vec![255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255]).unwrap())
}

fn bind(file: &[u8], ty: &str, scaling: Option<&str>) -> Result<Input, String> {
    let module = parse_text(&format!("func.func @f(%x: tensor<{ty}>) {{ return }}")).unwrap();
    let mut given = Given::default();
    given.scaling = scaling.map(|text| text.parse().unwrap());
    given.add("x", &Scratch::default().file("photo.png", file)).map_err(|cause| cause.to_string())?;
    let inputs = Inputs::new(find_entry(&module, None).unwrap(), &given, &MadeUp::default());
    Ok(inputs.map_err(|cause| cause.to_string())?.each()[0].clone())
}

fn assert_values(file: &[u8], ty: &str, scaling: Option<&str>, expected: &[f64]) {
    let input = bind(file, ty, scaling).unwrap();
    let values = input.value.as_tensor().unwrap().floats();
    let is_near = values.iter().zip(expected).all(|(value, expected)| (value - expected).abs() < 1e-3);
    assert!(is_near && values.len() == expected.len(), "{ty}: {values:?}");
}

#[test]
fn pixels_are_laid_out_for_the_argument() {
    let by_pixel = [1., 0., 0., 0., 1., 0., 0., 0., 1., 1., 1., 1.];
    assert_values(&corners(), "1x2x2x3xf32", None, &by_pixel);
    assert_values(&corners(), "?x?x?x3xf16", None, &by_pixel);
    assert_values(&corners(), "2x2x2x3xf32", None, &by_pixel.repeat(2));
    assert_values(&corners(), "1x3x2x2xf32", None, &[1., 0., 0., 1., 0., 1., 0., 1., 0., 0., 1., 1.]);
    assert_values(&corners(), "1x2x2xf32", None, &[0.299, 0.587, 0.114, 1.]);
    assert_values(&corners(), "2x2xui8", None, &[76., 150., 29., 255.]);
    assert_values(&corners(), "2x2x!quant.uniform<i8:f32, 0.02:-14>", None, &[-52., 22., -99., 127.]);
}

#[test]
fn the_scaling_can_be_set_and_a_photo_is_resized() {
    let orange = png(RgbImage::from_pixel(9, 5, Rgb([255, 102, 0])));
    for (scaling, pixel) in [
        ("-1..1", [1.0, -0.2, -1.0]),
        ("0..255", [255.0, 102.0, 0.0]),
        ("imagenet", [2.2489, -0.25, -1.8044]),
        ("caffe", [-103.939, -14.779, 131.32]),
    ] {
        assert_values(&orange, "2x2x3xf32", Some(scaling), &pixel.repeat(4));
    }
    assert_values(&orange, "2x2x3x!quant.uniform<u8:f32, 0.01:100>", Some("-1..1"), &[200., 80., 0.].repeat(4));
    let input = bind(&orange, "1x10x?x3xf32", None).unwrap();
    assert_eq!(input.detail.unwrap(), "a 9×5 image, resized to 18×10, RGB as NHWC, scaled to 0..1");
}

#[test]
fn sixteen_bits_are_kept_and_alpha_goes_only_to_a_fourth_channel() {
    let deep = png(ImageBuffer::from_pixel(2, 2, Luma([1000u16])));
    assert_values(&deep, "2x2x3xi32", Some("0..65535"), &[1000.; 12]);
    let glass = png(ImageBuffer::from_pixel(2, 2, Rgba([10u8, 20, 30, 40])));
    assert_values(&glass, "2x2x4xui8", None, &[10., 20., 30., 40.].repeat(4));
    assert_values(&glass, "2x2x3xui8", None, &[10., 20., 30.].repeat(4));
}

/// 32 wide and 16 high, white on the left, and marked as to be turned clockwise.
fn sideways_jpeg() -> Vec<u8> {
    let pixels = RgbImage::from_fn(32, 16, |x, _| Rgb([if x < 16 { 255 } else { 0 }; 3]));
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    encoder.set_exif_metadata(b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".to_vec()).unwrap();
    encoder.encode_image(&pixels).unwrap();
    bytes
}

#[test]
fn a_jpeg_is_turned_upright() {
    let input = bind(&sideways_jpeg(), "?x?xf32", None).unwrap();
    let tensor = input.value.as_tensor().unwrap();
    assert_eq!(tensor.shape(), [32, 16]);
    assert!(tensor.float_at(15) > 0.95 && tensor.float_at(31 * 16) < 0.05);
}

#[test]
fn damaged_huge_and_unsuitable_images_are_refused() {
    let jpeg = sideways_jpeg();
    let mut huge = jpeg.clone();
    let frame = huge.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    huge[frame + 5..frame + 9].fill(0xF0);
    for (file, ty, scaling, cause) in [
        (&jpeg[..jpeg.len() - 10], "4x4xf32", None, "cut off"),
        (&corners()[..50], "4x4xf32", None, "the image is damaged"),
        (&huge, "4x4xf32", None, "past the limit of 128 million pixels"),
        (b"GIF89a", "4x4xf32", None, "save it as PNG or JPEG"),
        (&jpeg, "1x784xf32", None, "cannot take an image"),
        (&jpeg, "4x4xf32", Some("imagenet"), "is for three channels"),
        (&jpeg, "4x4xui8", Some("-1..1"), "which ui8 cannot hold"),
        (&jpeg, "1x90000x90000x3xf32", None, "past the memory limit"),
    ] {
        let refusal = bind(file, ty, scaling).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn run_states_what_it_did_to_an_image() {
    let scratch = Scratch::default();
    let model = "func.func @main(%x: tensor<3x2x2xf32>) -> tensor<3x2x2xf32> { return %x : tensor<3x2x2xf32> }";
    let files = [scratch.file("m.mlir", model), scratch.file("Photo.PNG", corners())];
    let reply = mlirscope(&["run", &files[0], "--inputs", &files[1], "--image-scale", "-1..1"]);
    assert!(reply.out.contains("given: a 2×2 image, RGB as CHW, scaled to -1..1"), "{reply:?}");
    assert!(reply.out.contains("[1.0, -1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, …]"), "{reply:?}");
}
