//! What is printed.

use mlirscope_core::analysis::diff::Diff;
use mlirscope_core::ir::Fidelity;

use super::writer::{OTHER, file_with};
use super::*;

#[test]
fn every_builtin_and_quantized_attribute_and_type_is_spelled_as_mlir_reads_it() {
    let source = open("builtin.mlirbc");
    assert_eq!(problems(&first_module(&source)), [""; 0]);
    for expected in [
        "memref<2x?xf32>, memref<*xi8, 3 : i64>, memref<4xf32, strided<[2], offset: ?>, 1 : i64>, vector<2x[4]xbf16>",
        "tuple<i1, si7, ui64, index, none>, () -> ((i1) -> i1))",
        "tensor<2x!quant.uniform<u8<1:255>:f32, 0.1:128>>",
        "!quant.uniform<i4:f32:1, {0.5:3, 1.0e-30, 2.0:-7}>",
        "!quant.any<i16<-4:4>>",
        "!quant.calibrated<f32<-1.5:2.0>>",
        "!quant.uniform<i8:f32:{0:2, 1:2}, {{1.0:1, 2.0}, {3.0, 4.0:-2}}>",
        "[-3 : i8, -3 : i16, 255 : ui8, 18446744073709551615 : ui64, ",
        "-1 : i4, 3 : index, true]",
        "1.0e-45 : f32, 7.0385313e-26 : f32, 0x7FC00001 : f32, -0.0 : f64, 1.0e300 : f64",
        "dense<[[1, -2], [3, 4]]> : tensor<2x2xi4>, dense<(1.0,-2.0)> : tensor<3xcomplex<f32>>",
        "dense<[true, false, false]> : tensor<3xi1>, dense<true> : tensor<30xi1>, dense<> : tensor<2x0xf32>",
        r#"dense<["a", "b\0A"]> : tensor<2x!t.string>"#,
        "sparse<[[0, 1], [2, 3]], [1.5, 1.5]> : tensor<3x4xf32>",
        "[array<i64>, array<i1: true, false>, array<f32: 1.5, -2.0>, array<i8: -1>]",
        r#"[@a, @a::@"b c"::@d, "é\00\22\5C\FF", "typed" : i32, unit, {"odd name" = 1 : i64, plain}]"#,
        r#"loc(callsite("f"("a.py":1:2) at fused<"why">["b.py":3:4 to 5:6, "c"]))"#,
        "[dense_resource<blob0> : tensor<2xi32>, dense_resource<__elided__> : tensor<2xi32>]",
        r#"%0:2 = "t.pair"(%arg1, %arg1) <{k = 1 : i64}> ({"#,
        r#""t.branch"(%0#1)[^bb2]"#,
        "func.return %1 : f32",
    ] {
        assert!(source.text().contains(expected), "{expected} is not in {}", source.text());
    }
}

#[test]
fn an_artifact_is_the_program_that_it_was_made_from() {
    let module = |name| Arc::new(first_module(&open(name)));
    let [oldest, newest] = ["network.0.9.0.mlirbc", "network.1.17.0.mlirbc"].map(module);
    assert!(newest.ops().all(|op| op.dialect() != "vhlo"));
    assert_eq!(Diff::new(oldest.clone(), newest).counts().total(), 0);
    let convolution = find(&oldest, "stablehlo.convolution").text();
    assert!(convolution.contains("#stablehlo.conv<[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]>"), "{convolution}");
    assert!(convolution.contains("window_strides = array<i64: 2, 2>") && !convolution.contains("dilation"));
}

#[test]
fn ops_and_arguments_keep_their_locations() {
    for name in ["network.0.mlirbc", "network.6.mlirbc", "network.1.0.0.mlirbc"] {
        let module = first_module(&open(name));
        let location = find(&module, "stablehlo.convolution").location().unwrap();
        assert_eq!(location.name(), Some("jit(network)/features/conv_general_dilated"));
        assert!(location.places[0].starts_with("make_files.py:"), "{location}");
        let argument = find(&module, "func.func").arguments().next().unwrap();
        assert_eq!(argument.location().unwrap().name(), Some("image"));
    }
}

#[test]
fn large_constants_stay_in_the_file() {
    let source = open("network.6.mlirbc");
    for ty in ["tensor<12x6xf32>", "tensor<12x6xi1>"] {
        assert!(source.text().lines().any(|line| line.contains("dense_resource<") && line.contains(ty)), "{ty}");
    }
}

#[test]
fn casts_between_vhlo_and_shardy_are_left_out() {
    let module = first_module(&open("sharded.export"));
    assert!(find(&module, "sdy.manual_computation").text().contains(r#"[<@mesh, [{"a"}, {"b"}]>, "#));
    assert!(module.ops().all(|op| op.name() != "builtin.unrealized_conversion_cast"));
}

#[test]
fn an_export_has_its_vjp_as_a_second_module() {
    let source = open("platforms.export");
    let names: Vec<_> = source.sections().iter().map(|section| section.name.as_deref()).collect();
    assert_eq!(names, [Some("by_platform"), Some("VJP")]);
    assert_eq!(mlirscope(&["run", &path("platforms.export"), "--module", "2"]).status, 0);
}

#[test]
fn an_op_with_an_unknown_encoding_is_drawn_and_marked_and_never_runs() {
    let scratch = Scratch::default();
    let known = scratch.file("known", file_with(&[(0, vec![7])]));
    assert_eq!(mlirscope(&["run", &known]).status, 0);
    let bytes = file_with(&[(OTHER, vec![7])]);
    let source = import::from_bytes("", bytes.clone()).unwrap();
    let module = first_module(&source);
    assert_eq!(find(&module, "stablehlo.create_token").fidelity(), Fidelity::Approximate);
    assert_eq!(find(&module, "func.return").operand(0).unwrap().producer().unwrap().short_name(), "create_token");
    assert!(matches!(problems(&module)[..], [only] if only.contains("an attribute of the other dialect")));
    let [file, exported] = [scratch.file("unknown", bytes), scratch.path("exported.mlir")];
    assert_eq!(mlirscope(&["export", &file, "-o", &exported]).status, 0);
    for file in [file, exported] {
        let reply = mlirscope(&["run", &file]);
        assert!(reply.status == 2 && reply.err.contains("read approximately"), "{reply:?}");
    }
}
