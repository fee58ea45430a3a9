//! A device's tensors in the window.

use mlirscope::window::DocumentOrigin;
use mlirscope_core::tensor::{read_npz, write_npy, write_npz};
use mlirscope_tests::Scratch;

use crate::harness::Window;

const FINDING: &str = "The device goes wrong at tfl.conv_2d";

fn with_model(scratch: &Scratch) -> Window {
    let example = mlirscope_assets::example("faulty-device").unwrap();
    Window::with(DocumentOrigin::path(scratch.file(example.file_name, example.bytes)))
}

fn capture() -> &'static [u8] {
    mlirscope_assets::example("faulty-device").unwrap().capture().unwrap().1
}

#[test]
fn a_dropped_capture_leads_to_the_wrong_op_and_both_tensors_without_a_click() {
    let scratch = Scratch::default();
    let mut window = with_model(&scratch);
    window.drop_files(&[&scratch.file("device.npz", capture())]);
    for text in [FINDING, "The errors lie only in channel 4.", "By channel", "Channel 4"] {
        window.assert_shows(text);
    }
    assert!(window.document().selected_op().unwrap().layer_name().unwrap().starts_with("block/pointwise"));
    assert!(window.exported("device.svg").contains("first wrong: block/pointwise"));

    window.click("Inspect both tensors");
    window.assert_shows("Found on the device");

    window.click("Its value");
    window.enter("How many steps one op may move", "255");
    window.assert_shows("The device agrees");
}

#[test]
fn a_folder_without_inputs_is_checked_as_far_as_it_goes_and_offers_those_beside_it() {
    let scratch = Scratch::default();
    let mut tensors = read_npz(std::io::Cursor::new(capture())).unwrap();
    let mut inputs = Vec::new();
    write_npz(&[tensors.remove(0)], &mut inputs).unwrap();
    let inputs = scratch.file("inputs.npz", inputs);
    std::fs::create_dir(scratch.path("dump")).unwrap();
    for (name, tensor) in &tensors {
        let path = scratch.path(&format!("dump/{}.npy", name.replace(['/', ';', ':'], "_")));
        write_npy(tensor, std::fs::File::create(path).unwrap()).unwrap();
    }
    let mut window = with_model(&scratch);
    window.drop_files(&[&scratch.path("dump")]);
    assert!(window.shows(FINDING) && window.shows("lacks the inputs") && window.app().titles().len() == 1);
    window.click("Use inputs.npz");
    assert!(window.shows(FINDING) && !window.shows("lacks the inputs"));

    let mut window = with_model(&scratch);
    window.drop_files(&[&inputs]);
    assert!(window.shows("inputs.npz") && !window.shows("Verify again"), "inputs are no capture");
}

#[test]
fn the_example_opens_on_its_finding_and_selecting_an_op_shows_its_tensor() {
    let mut window = Window::with_example("faulty-device");
    assert!(window.shows(FINDING) && !window.shows("0 of 3"));
    let softmax = window.document().module().ops().find(|op| op.name() == "tfl.softmax").unwrap().text().to_owned();
    window.select(&softmax);
    assert!(window.shows(FINDING) && window.shows("0 of 3"), "{:?}", window.texts());
}
