//! The page of supported ops, written from the tables.

use std::fmt::Write;

use super::DIALECTS;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/ops.md");
const COMMAND: &str = "UPDATE_DOCS=1 cargo test -p mlirscope-core --lib catalog";

fn page() -> Result<String, std::fmt::Error> {
    let mut page = format!(
        "# Supported ops\n\n\
         These are the ops that the [evaluator](evaluator.md) runs. Any other op is drawn and inspected, but its \
         results are unknown.\n`mlirscope inspect` says which functions of a file can run, and what stops the others.\n\
         An op marked * is supported only in some of its forms. VHLO's ops are listed without their versions.\n\n\
         This page is generated from the op tables by `{COMMAND}`.\n\n\
         | Dialect | Count | Ops |\n| --- | ---: | --- |\n"
    );
    for dialect in DIALECTS {
        let mut ops: Vec<_> = dialect.ops().collect();
        ops.sort_by_key(|op| op.name.to_lowercase());
        let names = ops.iter().map(|op| format!("`{}`{}", op.name, if op.precondition.is_some() { "*" } else { "" }));
        writeln!(page, "| {} | {} | {} |", dialect.names.join(", "), ops.len(), names.collect::<Vec<_>>().join(" "))?;
    }
    let targets = super::stablehlo::custom_call::targets().map(|(name, _)| format!("`@{name}`"));
    let targets = targets.collect::<Vec<_>>().join(" ");
    writeln!(
        page,
        "\n`custom_call` runs an MHLO op without regions that is its target, such as `@mhlo.topk`; LAPACK's \
         `geqrf`, `gesdd`, `gesvd`, `getrf`, `gtsv`, `orgqr`, `potrf`, `syevd` and `trsm`, real and complex, such as \
         `@lapack_sgetrf_ffi`; `@tf.call_tf_function`; the borders of a [manual computation](evaluator.md#devices), \
         and JAX's callbacks that give no data; and these: {targets}"
    )?;
    Ok(page)
}

#[test]
fn the_page_of_ops_is_current() {
    let page = page().unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(PAGE).is_ok_and(|written| written.lines().eq(page.lines())),
        "docs/ops.md is stale: run `{COMMAND}`"
    );
}

#[test]
fn no_op_is_defined_twice() {
    let mut seen = std::collections::HashSet::new();
    let names = DIALECTS.iter().flat_map(|dialect| dialect.ops().map(|op| (dialect.names[0], op.name)));
    assert_eq!(names.filter(|&name| !seen.insert(name)).collect::<Vec<_>>(), []);
}

#[test]
fn every_op_that_runs_has_its_facts() {
    let ops = DIALECTS.iter().flat_map(|dialect| dialect.ops().map(|op| (dialect.names[0], op)));
    let lacks_facts = |(dialect, definition): &(&str, &super::OpDef)| {
        let module = crate::syntax::parse_text(&format!(r#""{dialect}.{}"() : () -> ()"#, definition.name)).unwrap();
        let op = module.ops().next_back().unwrap();
        let ends_regions = matches!(definition.behaviour, super::op::Behaviour::Terminator);
        op.family() == crate::ops::Family::Other || ends_regions && !op.is_terminator()
    };
    let lacking: Vec<_> = ops.filter(lacks_facts).map(|(dialect, op)| format!("{dialect}.{}", op.name)).collect();
    assert!(lacking.is_empty(), "these need a row under core/src/ops/table: {lacking:?}");
}
