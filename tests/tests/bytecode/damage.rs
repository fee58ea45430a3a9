//! No count, offset or index is trusted.

use mlirscope_core::eval::Program;
use mlirscope_core::ir::Severity;

use super::writer::{BUILTIN, FIRST, file_with};
use super::*;

const SAMPLES: [&str; 6] = [
    "builtin.mlirbc",
    "network.0.mlirbc",
    "network.6.mlirbc",
    "network.1.17.0.mlirbc",
    "sharded.export",
    "platforms.export",
];

/// The refusal, or the errors of all modules.
fn errors(bytes: Vec<u8>) -> Vec<String> {
    let source = match import::from_bytes("damaged", bytes) {
        Ok(source) => source,
        Err(refusal) => return vec![refusal.to_string()],
    };
    let mut found = Vec::new();
    for section in source.sections() {
        let module = Arc::new(syntax::parse(&source, section));
        let errors = module.diagnostics().iter().filter(|problem| problem.severity == Severity::Error);
        found.extend(errors.map(|problem| problem.message.clone()));
        Program::new(module).obstacles_by_function();
    }
    found
}

#[test]
fn bytecode_that_is_cut_anywhere_says_where() {
    let whole = bytes("network.1.17.0.mlirbc");
    for length in (4..whole.len()).step_by(7) {
        let errors = errors(whole[..length].into());
        assert!(errors.iter().any(|error| error.contains("at byte ")), "{length}: {errors:?}");
    }
    let cut = errors(whole[..whole.len() / 2].into());
    assert!(cut[0].contains(&format!("at byte {}: the file is cut off", whole.len() / 2)), "{cut:?}");
}

#[test]
fn a_file_that_lost_its_end_shows_its_ops_and_does_not_run() {
    let scratch = Scratch::default();
    for name in ["network.6.mlirbc", "network.0.mlirbc"] {
        let whole = bytes(name);
        let cut = scratch.file("cut", &whole[..whole.len() - 3]);
        let report = mlirscope(&["inspect", &cut, "--json"]).json();
        assert_eq!(report["modules"][0]["ops"].as_array().unwrap().len(), first_module(&open(name)).ops().len());
        assert!(report["diagnostics"].to_string().contains("cut off"), "{report}");
        assert_ne!(mlirscope(&["run", &cut]).status, 0);
    }
}

#[test]
fn an_export_that_is_cut_off_is_known_for_one() {
    let whole = bytes("sharded.export");
    let errors = errors(whole[..whole.len() / 2].into());
    assert!(errors[0].contains("jax.export") && errors[0].contains("cut off"), "{errors:?}");
}

#[test]
fn changed_bytes_never_panic_and_are_mostly_noticed() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in SAMPLES {
        let whole = bytes(name);
        let is_noticed = |_: &usize| {
            let mut changed = whole.clone();
            for _ in 0..4 {
                changed[random.usize(4..whole.len())] = random.u8(..);
            }
            !errors(changed).is_empty()
        };
        let noticed = (0..100).filter(is_noticed).count();
        assert!(noticed > 50, "{name}: {noticed}");
    }
}

/// Arrays that each hold the next so many times.
fn arrays(depth: u64, width: u64) -> Vec<u8> {
    let array = |level| (BUILTIN, [vec![0, width], vec![FIRST + level + 1; width as usize]].concat());
    file_with(&(0..depth).map(array).chain([(BUILTIN, vec![7])]).collect::<Vec<_>>())
}

#[test]
fn attributes_that_share_their_parts_are_refused_at_a_limit() {
    assert_eq!(errors(arrays(6, 2)), [""; 0]);
    let scratch = Scratch::default();
    let reply = mlirscope(&["inspect", &scratch.file("doubling", arrays(60, 2))]);
    assert!(reply.status == 2 && reply.err.contains("limit") && reply.err.contains("MLIRSCOPE_BYTECODE_GROWTH"));
}

#[test]
fn cycles_depth_and_false_counts_are_errors() {
    for (file, cause) in [
        (file_with(&[(BUILTIN, vec![0, 1, FIRST])]), "holds itself"),
        (arrays(20_000, 1), "limit"),
        (file_with(&[(BUILTIN, vec![0, u64::MAX])]), "cannot fit"),
        (file_with(&[(BUILTIN, vec![0, 1, 99])]), "there is no attribute 99"),
        (file_with(&[(BUILTIN, vec![23, u64::MAX << 2])]), "limit"),
    ] {
        let errors = errors(file);
        assert!(errors.iter().any(|error| error.contains(cause)), "{cause}: {errors:?}");
    }
}
