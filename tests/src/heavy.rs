//! Dumps whose snapshots are nearly all weights, as a converter's are.

/// A chain of `layers` fully connected layers of this width, each with weights of its own in hex.
pub fn network(layers: usize, width: usize) -> String {
    let row = format!("tensor<1x{width}xf32>");
    let matrix = format!("tensor<{width}x{width}xf32>");
    let mut text = format!("module {{\n  func.func @main(%0: {row}) -> {row} {{\n");
    text += "    %none = \"tfl.no_value\"() {value} : () -> none\n";
    let mut random = fastrand::Rng::with_seed(1);
    for layer in 1..=layers {
        let weight = |_| (random.f32() - 0.5) * (12.0 / width as f32).sqrt();
        let hex: String =
            (0..width * width).map(weight).map(|it| format!("{:08X}", it.to_bits().swap_bytes())).collect();
        text += &format!(
            "    %w{layer} = \"tfl.pseudo_const\"() {{value = dense<\"0x{hex}\"> : {matrix}}} : () -> {matrix}\n"
        );
        text += &format!(
            "    %{layer} = \"tfl.fully_connected\"(%{}, %w{layer}, %none) {{fused_activation_function = \"NONE\", \
             keep_num_dims = false, weights_format = \"DEFAULT\"}} : ({row}, {matrix}, none) -> {row}\n",
            layer - 1
        );
    }
    text + &format!("    return %{layers} : {row}\n  }}\n}}\n")
}

/// The text under the header of the pass with this number.
pub fn snapshot(pass: usize, text: &str) -> String {
    format!("// -----// IR Dump After Pass{pass} (pass) //----- //\n{text}")
}

/// A change to the first layer that alters no value.
pub fn marked(text: &str, mark: usize) -> String {
    text.replacen("fused_activation", &format!("a_mark = {mark}, fused_activation"), 1)
}
