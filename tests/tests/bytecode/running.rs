//! The values are JAX's.

use super::*;

#[test]
fn every_version_of_bytecode_and_of_artifacts_runs() {
    for version in ["0", "1", "2", "3", "4", "5", "6", "0.9.0", "1.0.0", "1.17.0"] {
        assert_runs_as_jax(&path(&format!("network.{version}.mlirbc")), "network", 1e-5);
    }
}

#[test]
fn the_exported_text_has_the_weights() {
    let scratch = Scratch::default();
    let text = scratch.path("network.mlir");
    assert_eq!(mlirscope(&["export", &path("network.1.17.0.mlirbc"), "-o", &text]).status, 0);
    assert_runs_as_jax(&text, "network", 1e-5);
}

#[test]
fn qr_svd_eigh_and_tridiagonal_systems_are_right_for_any_shape_and_rank() {
    assert_runs_as_jax(&path("real.export"), "real", 1e-12);
    assert_runs_as_jax(&path("complex.export"), "complex", 1e-12);
}

#[test]
fn shard_map_runs_on_every_device_and_may_be_nested() {
    assert_runs_as_jax(&path("sharded.export"), "sharded", 1e-5);
}

#[test]
fn the_platform_is_the_cpu_unless_one_is_given() {
    let run = |more: &[&str]| {
        let reply = mlirscope(&[&["run", &path("platforms.export"), "--input", "angles=[0, 0, 0]"], more].concat());
        reply.out.lines().find(|line| line.contains("out0")).unwrap_or_else(|| panic!("{reply:?}")).to_owned()
    };
    assert!(run(&[]).contains("[0.0, 0.0, 0.0]"));
    assert!(run(&["--input", "_platform_index=0"]).contains("[1.0, 1.0, 1.0]"));
}

/// Runs a function of `%a`, the symmetric matrix with the eigenvalues 1 and 3, and gives its report.
fn report(body: &str) -> String {
    let scratch = Scratch::default();
    let text = format!(
        "!m = tensor<2x2xf32>\n!v = tensor<2xf32>\n!i = tensor<i32>\nfunc.func @main() {{
           %a = stablehlo.constant dense<[[2.0, 1.0], [1.0, 2.0]]> : !m
           %one = stablehlo.constant dense<1> : !i
           %two = stablehlo.constant dense<2> : !i
           {body}
           return\n}}"
    );
    let reply = mlirscope(&["run", &scratch.file("old.mlir", text), "--json"]);
    reply.json()["runs"][0].to_string()
}

#[test]
fn the_older_calls_of_lapack_take_their_options_as_operands() {
    let eigh = report(
        "%t = stablehlo.custom_call @lapack_ssyevd(%one, %one, %two, %a)
           : (!i, !i, !i, !m) -> tuple<!m, !v, !i, tensor<21xf32>, tensor<13xi32>>
         %w = stablehlo.get_tuple_element %t[1] : (tuple<!m, !v, !i, tensor<21xf32>, tensor<13xi32>>) -> !v
         check.expect_almost_eq_const %w, dense<[1.0, 3.0]> : !v",
    );
    let qr = report(
        "%r:4 = stablehlo.custom_call @lapack_sgeqrf(%one, %two, %two, %two, %a) : (!i, !i, !i, !i, !m) -> (!m, !v, !i, !v)
         check.expect_almost_eq_const %r#0, dense<[[-2.236068, -1.788854], [0.236068, 1.341641]]> : !m
         check.expect_almost_eq_const %r#1, dense<[1.894427, 0.0]> : !v",
    );
    assert!(eigh.contains(r#""status":"ok""#) && eigh.contains(r#""checks":1"#), "{eigh}");
    assert!(qr.contains(r#""status":"ok""#) && qr.contains(r#""checks":2"#), "{qr}");
}
