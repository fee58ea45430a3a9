//! Which argument a given value goes to, and which files and element types are taken.

use mlirscope_core::eval::{Given, InputError, Inputs, MadeUp};
use mlirscope_core::ops::{EntryError, argument_ports, entries, find_entry};
use mlirscope_core::syntax::parse_text;
use mlirscope_core::tensor::{DType, Tensor, write_npy, write_npz};
use mlirscope_tests::{Scratch, mlirscope};

/// The converter made `f(x, y)` take `(y, x)`.
const SWAPPED: &str = r#"
"tf_saved_model.global_tensor"() {sym_name = "w", type = tensor<f32>, value = dense<5.0> : tensor<f32>} : () -> ()
func.func @serving_default(
    %arg0: tensor<f32> {tf_saved_model.index_path = ["y"]}, %arg1: tensor<f32> {tf_saved_model.index_path = ["x"]},
    %arg2: tensor<!tf_type.resource<tensor<f32>>> {tf_saved_model.bound_input = @w})
    -> (tensor<f32> {tf_saved_model.index_path = ["difference"]})
    attributes {tf.entry_function = {inputs = "serving_default_y:0,serving_default_x:0", outputs = "Call:0"}} {
  %0 = "tf.Sub"(%arg1, %arg0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}"#;

fn scalars(scratch: &Scratch, arrays: &[(&str, &str)]) -> String {
    let scalar = |&(name, text): &(&str, &str)| (name.into(), Tensor::parse(text, DType::F64).unwrap());
    let mut bytes = Vec::new();
    write_npz(&arrays.iter().map(scalar).collect::<Vec<_>>(), &mut bytes).unwrap();
    scratch.file("in.npz", bytes)
}

#[test]
fn every_name_of_an_argument_binds_it_and_the_report_shows_the_signatures() {
    let scratch = Scratch::default();
    let model = scratch.file("m.mlir", SWAPPED);
    for [x, y] in [["x", "y"], ["serving_default_x:0", "serving_default_y"], ["arg1", "arg0"], ["arr_1", "0"]] {
        let reply = mlirscope(&["run", &model, "--inputs", &scalars(&scratch, &[(x, "10"), (y, "3")]), "--json"]);
        let run = &reply.json()["runs"][0];
        assert_eq!(run["outputs"][0]["summary"], "7.0", "{x}");
        assert_eq!([&run["inputs"][0]["own_name"], &run["outputs"][0]["own_name"]], ["y", "difference"]);
    }
    let archive = scalars(&scratch, &[("x", "10"), ("y", "3")]);
    let reply = mlirscope(&["run", &model, "--inputs", &archive, "--input", "0=4"]);
    assert!(reply.out.contains("arg1 x") && reply.out.contains("out0 difference  scalar f32  6.0"), "{reply:?}");
    let reply = mlirscope(&["run", &model, "--input", &format!("y={archive}"), "--input", "x=4"]);
    assert!(reply.out.contains("f32  1.0"), "{reply:?}");
}

#[test]
fn a_name_that_fits_no_argument_or_two_is_refused() {
    let scratch = Scratch::default();
    let model = scratch.file("m.mlir", SWAPPED);
    for (arrays, cause) in [
        (&[("x", "1"), ("z", "2")], "`z` names no argument: @serving_default takes arg0 (y), arg1 (x)\n"),
        (&[("x", "1"), ("arg1", "2")], "x is given twice, as `x` and as `arg1`"),
        (&[("x", "1"), ("w", "2")], "has no y"),
    ] {
        let reply = mlirscope(&["run", &model, "--inputs", &scalars(&scratch, arrays)]);
        assert!(reply.status == 2 && reply.err.contains(cause), "{reply:?}");
    }
    let twins = parse_text(r#"func.func @f(%a: f32 loc("v"), %b: f32 loc("v")) { return }"#).unwrap();
    let mut given = Given::default();
    given.add("v", "1").unwrap();
    let refusal = Inputs::new(find_entry(&twins, None).unwrap(), &given, &MadeUp::default()).unwrap_err();
    assert_eq!(refusal, InputError::Ambiguous { name: "v".into(), arguments: vec!["arg0".into(), "arg1".into()] });
}

#[test]
fn argn_is_a_position_even_where_the_signature_uses_it_for_another_argument() {
    let scratch = Scratch::default();
    let model = scratch.file("m.mlir", SWAPPED.replace(r#"["y"]"#, r#"["arg1"]"#).replace(r#"["x"]"#, r#"["arg0"]"#));
    let reply = mlirscope(&["run", &model, "--inputs", &scalars(&scratch, &[("arg0", "3"), ("arg1", "10")])]);
    assert!(reply.out.contains("f32  7.0") && reply.out.contains("calls arg0 is at position 1"), "{reply:?}");
}

#[test]
fn names_come_from_jax_and_tensorflow_alike() {
    let module = parse_text(
        r#"func.func @f(%arg0: f32 loc("params['w']"), %arg1: f32 {jax.arg_info = "x"},
             %arg2: f32 {tf._user_specified_name = "mask"}, %arg3: f32 {tf_saved_model.index_path = [0, "ids"]},
             %arg4: f32 {tf_saved_model.index_path = [1]}, %arg5: f32 loc("f.py":1:2)) { return }"#,
    )
    .unwrap();
    let names: Vec<_> = argument_ports(find_entry(&module, None).unwrap()).into_iter().map(|port| port.name).collect();
    assert_eq!(names, ["params['w']", "x", "mask", "0/ids", "arg4", "arg5"]);
}

#[test]
fn signatures_lead_the_entries_and_initializers_are_none() {
    let module = parse_text(
        r#""tf_saved_model.session_initializer"() {initializers = [@init]} : () -> ()
        func.func @init() attributes {tf_saved_model.exported_names = ["init"]} { return }
        func.func private @helper() { return }
        func.func @plain() { return }
        func.func @a() attributes {tf_saved_model.exported_names = ["encode"]} { return }
        func.func @b() attributes {tf_saved_model.exported_names = ["serving_default"]} { return }"#,
    )
    .unwrap();
    let names: Vec<_> = entries(&module).iter().filter_map(|entry| entry.symbol_name()).collect();
    assert_eq!(names, ["b", "a", "plain"]);
    assert_eq!(find_entry(&module, Some("encode")).unwrap().symbol_name(), Some("a"));
    assert!(matches!(find_entry(&module, None), Err(EntryError::Several(names)) if names.len() == 3));
}

#[test]
fn a_tflite_models_first_subgraph_is_its_entry() {
    let text =
        "module attributes {tfl.schema_version = 3 : i32} { func.func @encode() { return } func.func @b() { return } }";
    assert_eq!(find_entry(&parse_text(text).unwrap(), None).unwrap().symbol_name(), Some("encode"));
}

/// The values that an argument of this type gets from a file, or why it gets none.
fn read_as(element: &str, file: &[u8]) -> String {
    let module = parse_text(&format!("func.func @f(%x: tensor<?x{element}>) {{ return }}")).unwrap();
    let argument = find_entry(&module, None).unwrap().arguments().next().unwrap();
    let read = Inputs::parse(&Scratch::default().file("x.data", file), argument.ty());
    read.map_or_else(|cause| cause.to_string(), |tensor| tensor.to_string())
}

fn npy(descr: &str, count: usize, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({count},), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn numpys_default_types_are_taken_unless_a_value_would_change() {
    let floats = |values: [f64; 2]| npy("<f8", 2, values.map(f64::to_le_bytes).as_flattened());
    let ints = |values: [i64; 2]| npy("<i8", 2, values.map(i64::to_le_bytes).as_flattened());
    let int8 = "!quant.uniform<i8:f32, 0.5>";
    for (element, file, expected) in [
        ("f32", floats([0.1, f64::NEG_INFINITY]), "[0.1, -inf]"),
        ("f16", floats([1.0, 1e6]), "element 1 is 1000000.0, which f16 cannot hold"),
        ("i32", floats([1.0, -2.0]), "[1, -2]"),
        ("i32", floats([1.0, 2.5]), "element 1 is 2.5, which i32 cannot hold"),
        ("i32", ints([7, -1 << 31]), "[7, -2147483648]"),
        ("i32", ints([7, 1 << 31]), "element 1 is 2147483648, which i32 cannot hold"),
        ("ui64", ints([-1, 0]), "element 0 is -1, which ui64 cannot hold"),
        ("i1", ints([1, 0]), "[true, false]"),
        ("i1", ints([1, 2]), "element 1 is 2, which i1 cannot hold"),
        ("f32", ints([3, -4]), "[3.0, -4.0]"),
        ("f32", ints([3, (1 << 24) + 1]), "element 1 is 16777217, which f32 cannot hold"),
        ("f32", npy("|u1", 1, &[200]), "the value is 1 ui8; convert it"),
        (int8, floats([1.0, -2.0]), "[2, -4]"),
        (int8, ints([1, -2]), "[1, -2]"),
        (int8, npy("|u1", 1, &[100]), "the other sign"),
    ] {
        let read = read_as(element, &file);
        assert!(read.contains(expected), "{element}: {read}");
    }
}

/// The bytes are those of `np.save` for `[1, -1, 2]`, with NumPy 2.4 and ml_dtypes.
#[test]
fn the_types_of_ml_dtypes_are_read_as_numpy_saves_them() {
    for (element, descr, data, expected) in [
        ("bf16", "<V2", &[0x80, 0x3f, 0x80, 0xbf, 0x00, 0x40][..], "[1.0, -1.0, 2.0]"),
        ("f8E4M3FN", "<V1", &[0x38, 0xb8, 0x40], "[1.0, -1.0, 2.0]"),
        ("f8E4M3FNUZ", "<V1", &[0x40, 0xc0, 0x48], "[1.0, -1.0, 2.0]"),
        ("f32", "<f1", &[0x3c, 0xbc, 0x40], "[1.0, -1.0, 2.0]"),
        ("f4E2M1FN", "<V1", &[0x02, 0x0a, 0x04], "[1.0, -1.0, 2.0]"),
        ("i4", "<V1", &[0x01, 0x0f, 0x02], "[1, -1, 2]"),
        ("i4", "<V1", &[0x38, 0xb8, 0x40], "not of type i4"),
        ("f32", "<V1", &[0x38, 0xb8, 0x40], "does not say which one-byte type"),
    ] {
        let read = read_as(element, &npy(descr, 3, data));
        assert!(read.contains(expected), "{element}: {read}");
    }
}

#[test]
fn safetensors_are_read_and_damaged_ones_refused() {
    let file = |placement: &str| {
        let header = format!(r#"{{"__metadata__":{{"format":"pt"}},"x":{{{placement}}}}}  "#);
        [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &[0x80, 0x3f, 0x00, 0xc0]].concat()
    };
    for (placement, expected) in [
        (r#""dtype":"BF16","shape":[2],"data_offsets":[0,4]"#, "[1.0, -2.0]"),
        (r#""dtype":"BF16","shape":[3],"data_offsets":[0,6]"#, "x: the file is cut off"),
        (r#""dtype":"BF16","shape":[1],"data_offsets":[0,4]"#, "its 2 bytes should start at 0"),
        (r#""dtype":"F32","shape":[4294967296,4294967296],"data_offsets":[0,4]"#, "limit"),
        (r#""dtype":"F4","shape":[8],"data_offsets":[0,4]"#, "no support for the type F4"),
        (r#""dtype":"F32""#, "header is damaged"),
    ] {
        let read = read_as("f32", &file(placement));
        assert!(read.contains(expected), "{read}");
    }
}

#[test]
fn a_damaged_file_or_literal_is_refused_or_fits_its_type() {
    let scratch = Scratch::default();
    let module = parse_text("func.func @f(%x: tensor<?x?xf32>) { return }").unwrap();
    let ty = find_entry(&module, None).unwrap().arguments().next().unwrap().ty();
    let literal = "array([[1., -2e3], [np.nan, 4]], shape=(2, 2), dtype=float32)";
    let tensor = Tensor::parse(literal, DType::F32).unwrap();
    let header = r#"{"x":{"dtype":"F32","shape":[1,1],"data_offsets":[0,4]}}"#;
    let safetensors = [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &[0; 4]].concat();
    let mut files = vec![safetensors, Vec::new(), Vec::new()];
    write_npy(&tensor, &mut files[1]).unwrap();
    write_npz(&[("x".into(), tensor)], &mut files[2]).unwrap();
    for format in [image::ImageFormat::Png, image::ImageFormat::Jpeg] {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::GrayImage::new(3, 2).write_to(&mut bytes, format).unwrap();
        files.push(bytes.into_inner());
    }
    let mut random = fastrand::Rng::with_seed(7);
    let mut damage = |whole: &[u8]| {
        let mut bytes = whole.to_vec();
        let at = random.usize(..bytes.len());
        match random.u8(..3) {
            0 => bytes.truncate(at),
            1 => bytes[at] = whole[random.usize(..whole.len())],
            _ => bytes[at] ^= 1 << random.u8(..8),
        }
        bytes
    };
    let mut refused = 0;
    for _ in 0..150 {
        let paths = files.iter().enumerate().map(|(index, file)| scratch.file(&format!("{index}.data"), damage(file)));
        let mut texts: Vec<String> = paths.collect();
        texts.push(String::from_utf8_lossy(&damage(literal.as_bytes())).into());
        for text in texts {
            match Inputs::parse(&text, ty) {
                Ok(tensor) => assert!(tensor.rank() == 2 && tensor.dtype() == DType::F32),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 300, "{refused}");
}

#[test]
fn a_literal_for_a_quantized_argument_is_stored_if_whole_and_else_real() {
    let module = parse_text("func.func @f(%x: tensor<2x!quant.uniform<i8:f32, 0.5:1>>) { return }").unwrap();
    let ty = find_entry(&module, None).unwrap().arguments().next().unwrap().ty();
    let stored = ["[2, 4]", "[2., 4.]", "0.5"].map(|text| Inputs::parse(text, ty).unwrap().to_string());
    assert_eq!(stored, ["[2, 4]", "[5, 9]", "[2, 2]"]);
}
