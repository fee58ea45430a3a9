//! `inspect` and `run` agree on what can run.

use mlirscope_tests::{Scratch, mlirscope};

const F8: &str = "tensor<2x!quant.uniform<f8E4M3FN:f32, 0.5>>";

fn verdicts(text: &str) -> (bool, String) {
    let scratch = Scratch::default();
    let file = scratch.file("m.mlir", text);
    let functions = mlirscope(&["inspect", &file, "--json"]).json()["modules"][0]["functions"].take();
    let main = functions.as_array().unwrap().iter().find(|function| function["name"] == "main").unwrap();
    let status = mlirscope(&["run", &file, "--json"]).json()["runs"][0]["status"].as_str().unwrap().to_owned();
    (main["can_run"] == true, status)
}

#[test]
fn types_callees_and_initializers_are_obstacles_in_a_file_of_any_size() {
    let main = |argument: &str, body: &str| format!("func.func @main(%x: {argument}) {{\n{body}\nreturn\n}}");
    let cases = [
        main("tensor<4x!foo.number>", ""),
        main("tuple<tensor<f80>>", ""),
        main("tensor<2xf32>", "%0 = stablehlo.convert %x : (tensor<2xf32>) -> tensor<2xi128>"),
        main("tensor<2xf32>", &format!("%0 = stablehlo.abs %x : (tensor<2xf32>) -> {F8}")),
        main("tensor<2xf32>", "func.call @gone() : () -> ()"),
        main("f32", "")
            + "\n\"tf_saved_model.session_initializer\"() {initializers = [@init]} : () -> ()\n\
               func.func @init() {\n\"mystery.op\"() : () -> ()\nreturn\n}",
    ];
    let padding = "// So large that its functions are not tried.\n".repeat(6_000);
    for text in cases {
        assert_eq!(verdicts(&format!("{padding}{text}")), (false, "unsupported".into()), "{text}");
    }
    assert_eq!(verdicts(&main("tensor<2xf32>", "")), (true, "ok".into()));
}

#[test]
fn an_attribute_that_a_kernel_refuses_is_an_obstacle_in_a_small_file() {
    let text = r#"func.func @main(%x: tensor<2xf32>) -> tensor<2x2xf32> {
      %0 = "tf.Einsum"(%x) {equation = "i->ii"} : (tensor<2xf32>) -> tensor<2x2xf32>
      return %0 : tensor<2x2xf32>
    }"#;
    assert_eq!(verdicts(text), (false, "unsupported".into()));
}
