//! How `bisect` and `compare` present what they found.

use mlirscope_tests::{Scratch, mlirscope};

fn example(scratch: &Scratch, name: &str) -> String {
    let example = mlirscope_assets::example(name).unwrap();
    scratch.file(example.file_name, example.text())
}

#[test]
fn bisect_draws_the_faulty_pass_with_its_first_wrong_op() {
    let scratch = Scratch::default();
    let reply = mlirscope(&["bisect", &example(&scratch, "broken-pass"), "-o", &scratch.path("fault.svg")]);
    let picture = std::fs::read_to_string(scratch.path("fault.svg")).unwrap();
    assert_eq!(reply.status, 1);
    assert!(picture.contains("first wrong value") && picture.contains("FuseActivations: snapshot 7 → 8"));
}

#[test]
fn bisect_draws_nothing_of_a_sound_pipeline_and_says_so() {
    let scratch = Scratch::default();
    let snapshot =
        "// -----// IR Dump After Fold (fold) //----- //\nfunc.func @main(%x: f32) -> f32 {\nreturn %x : f32\n}\n";
    let reply = mlirscope(&["bisect", &scratch.file("a.log", snapshot.repeat(2)), "-o", &scratch.path("fault.svg")]);
    assert!(reply.status == 0 && reply.err.contains("fault.svg was not written"), "{reply:?}");
    assert!(!std::path::Path::new(&scratch.path("fault.svg")).exists());
}

#[test]
fn compare_draws_the_error_and_names_the_op_that_its_report_ranks_first() {
    let scratch = Scratch::default();
    let [float, int8] = ["convnet-float", "convnet-int8"].map(|name| example(&scratch, name));
    let reply = mlirscope(&["compare", &float, &int8, "--top", "1", "-o", &scratch.path("error.svg")]);
    let worst = reply.out.split_whitespace().skip_while(|word| !word.starts_with('%')).nth(2).unwrap();
    let picture = std::fs::read_to_string(scratch.path("error.svg")).unwrap();
    assert!(picture.contains(&format!("the worst: {worst},")), "{reply:?}");
}

#[test]
fn bisect_passes_on_its_doubt_about_the_op() {
    let snapshot = |when: &str, body: &str| {
        let header = format!("// -----// IR Dump {when} Lower (lower) //----- //");
        format!("{header}\nfunc.func @main(%x: T) -> T {{\n{body}\nreturn %r : T\n}}\n").replace('T', "tensor<4xf32>")
    };
    let log = snapshot("Before", "%r = stablehlo.logistic %x : T")
        + &snapshot("After", "%e = stablehlo.cosine %x : T\n%r = stablehlo.divide %x, %e : T");
    let scratch = Scratch::default();
    let path = scratch.file("a.log", log);
    let report = mlirscope(&["bisect", &path, "--json"]).json();
    let note = report["culprit"]["notes"][0].as_str().unwrap();
    assert!(note.contains("stablehlo.cosine") && mlirscope(&["bisect", &path]).out.contains(note), "{note}");
}
