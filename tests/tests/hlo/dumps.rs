use mlirscope_tests::{Scratch, mlirscope};
use serde_json::{Value, json};

use crate::TOUR;

/// A large module whose fusion pass gives `fused`, a small one that was compiled before it, and side files.
fn dump(fused: &str) -> Scratch {
    let scratch = Scratch::default();
    let small = "HloModule jit_add\nENTRY e {\n a = f32[] parameter(0)\n ROOT b = f32[] add(a, a)\n}\n";
    std::fs::create_dir(scratch.path("module_0004.jit_tour.12")).unwrap();
    let files = [
        ("module_0000.jit_add.before_optimizations.txt", small),
        ("module_0000.jit_add.sm_8.0_gpu_after_optimizations.txt", small),
        ("module_0004.jit_tour.12.before_optimizations.txt", TOUR),
        ("module_0004.jit_tour.12.0000.simplification.after_pipeline-start.before_algsimp.txt", TOUR),
        ("module_0004.jit_tour.12.0001.late.after_fusion.before_dce.txt", fused),
        ("module_0004.jit_tour.12.0002.copy-insertion.after_removing_unnecessary_copies.txt", fused),
        ("module_0004.jit_tour.12.cpu_after_optimizations.txt", fused),
        ("module_0004.jit_tour.12.cpu_after_optimizations-live-range.txt", "HloLiveRange (max 2):\n  x.1{}:0-2\n"),
        ("module_0004.jit_tour.12.fusion_kernel_module-post-lowering.mlir", "module {\n}\n"),
        ("module_0004.jit_tour.12/module.mlir", "module {\n}\n"),
    ];
    files.into_iter().for_each(|(name, text)| _ = scratch.file(name, text));
    scratch
}

fn column(report: &Value, key: &str) -> Value {
    report["snapshots"].as_array().unwrap().iter().map(|snapshot| snapshot[key].clone()).collect()
}

#[test]
fn each_module_is_a_timeline_and_the_largest_is_first() {
    let scratch = dump(TOUR);
    let named = std::fs::read_dir(scratch.path("")).unwrap().map(|entry| entry.unwrap().path().display().to_string());
    for paths in [vec![scratch.path("")], named.collect()] {
        let words: Vec<&str> = ["passes", "--json"].into_iter().chain(paths.iter().map(String::as_str)).collect();
        let report = mlirscope(&words).json();
        assert_eq!(column(&report, "pass"), json!([null, null, "fusion", "copy-insertion", null, null, null]));
        assert_eq!(column(&report, "when"), json!(["before", "after", "after", "after", "after", "before", "after"]));
        assert_eq!(report["snapshots"][3]["stage"], "after removing unnecessary copies");
        assert_eq!(report["snapshots"][0]["program"], "module_0004.jit_tour.12");
        assert_eq!(report["snapshots"][6]["program"], "module_0000.jit_add");
        assert_eq!(report["left_out"], json!([]));
    }
}

#[test]
fn bisect_blames_a_line_of_the_hlo() {
    for (sound, faulty, line) in
        [("multiply(", "subtract(", 27), ("f32[3,2]{0,1} bitcast", "f32[3,2]{1,0} bitcast", 57)]
    {
        let scratch = dump(&TOUR.replace(sound, faulty));
        let culprit = &mlirscope(&["bisect", &scratch.path(""), "--json"]).json()["culprit"];
        assert_eq!((&culprit["pass"], &culprit["line"]), (&json!("fusion"), &json!(line)));
    }
}

#[test]
fn in_a_reworked_comparator_the_altered_op_is_blamed() {
    let sorting = |body: &str| {
        format!(
            "less {{\n a = f32[] parameter(0)\n b = f32[] parameter(1)\n{body}\n}}\n\
             ENTRY e {{\n x = f32[9] parameter(0)\n s = f32[9] sort(x), dimensions={{0}}, to_apply=less\n}}"
        )
    };
    let scratch = Scratch::default();
    let before = scratch.file("a.hlo", sorting("c = compare(a, b), direction=LT"));
    let after = scratch.file("b.hlo", sorting("d = add(a, a)\ne = add(b, b)\nc = compare(d, e), direction=GT"));
    assert_eq!(mlirscope(&["bisect", &before, &after, "--json"]).json()["culprit"]["line"], 6);
}

#[test]
fn a_transpose_for_a_bitcast_is_sound() {
    let scratch = dump(&TOUR.replace("bitcast(%x.1)", "transpose(%x.1), dimensions={1,0}"));
    let reply = mlirscope(&["bisect", &scratch.path("")]);
    assert_eq!(reply.status, 0, "{reply:?}");
}
