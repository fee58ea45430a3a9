use mlirscope_core::ir::Severity;
use mlirscope_core::{Progress, import, syntax};
use mlirscope_tests::{Scratch, mlirscope};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{TOUR, find, problems, read};

#[test]
fn a_fault_has_its_line_and_cause_and_loses_nothing_else() {
    let cases = [
        ("multiply(%p, %scale)", "multiply(%p, %scal)", 27, "%scal is not defined"),
        ("multiply(%p, %scale)", "multiply(%p, %scale", 27, "a `)` is missing before `metadata`"),
        ("{ 1, 2, 3 }", "{ 1, 2 }", 26, "has 2 items, but the shape says 3"),
        ("{ 1, 2, 3 }", "{ 1, x, 3 }", 26, "a value of type f32, not `x`"),
        ("s32[] constant(1)", "s32[] constant(3000000000)", 42, "a value of type i32"),
        ("dimensions={1}, ", "", 29, "needs the attribute `dimensions`"),
        ("sharding={replicated}", "sharding={replicated", 49, "this `{` is never closed"),
        ("to_apply=%sum", "to_apply=%summ", 29, "no computation %summ"),
        ("direction=LT", "direction=LESS", 35, "in `direction`: expected one of"),
        ("body=double", "body=double junk", 54, "not `junk`"),
        ("f32[3,2]{0,1}", "f32[3,2]{0,0}", 57, "this layout does not name"),
        ("%copy.1 = f32", "%copy.1 = f33", 58, "an element type"),
        ("(%while.1), index=1", "(%while.1), index=2", 55, "has no element 2"),
        ("(%while.1), index=1", "(%while.1), index=0", 55, "make it tensor<i32>, not tensor<2xf32>"),
        ("%b = f32[] parameter(1)", "%b = f32[] parameter(2)", 20, "parameter 1 is missing"),
        ("f32[] %b)\n}", "f32[] %b)\n", 21, "its `}` is missing"),
        ("dense/mul\"", "dense/mul", 27, "this string is never closed"),
    ];
    for (sound, damaged, line, cause) in cases {
        let module = read(&TOUR.replacen(sound, damaged, 1));
        let found = problems(&module);
        assert!(found.iter().any(|it| it.0 == line && it.1.contains(cause)), "{damaged}: {found:?}");
        assert_eq!(find(&module, "mhlo.fusion").line(), 50);
    }
}

#[test]
fn what_is_not_understood_never_runs() {
    let scratch = Scratch::default();
    let cases = [
        (TOUR.replace("multiply(", "multiplied("), "the opcode `multiplied` is not known"),
        (TOUR.replace("direction=LT", "direction=LT, inverted=true"), "the attribute `inverted`"),
        (TOUR[..TOUR.find("ENTRY").unwrap()].to_owned(), "ends before its ENTRY"),
        (TOUR[..TOUR.find("  %copy.1 =").unwrap()].to_owned(), "the text is cut off"),
    ];
    for (text, cause) in cases {
        assert!(problems(&read(&text)).iter().any(|(_, message)| message.contains(cause)), "{cause}");
        assert_eq!(mlirscope(&["run", &scratch.file("case.hlo", text)]).status, 2, "{cause}");
    }
}

#[test]
fn an_error_quotes_the_text_as_written() {
    let scratch = Scratch::default();
    let reply = mlirscope(&["inspect", &scratch.file("case.hlo", TOUR.replace("%scale)", "%scal)"))]);
    let said = reply.out + &reply.err;
    assert!(reply.status == 1 && said.contains("case.hlo:27:39") && said.contains("multiply(%p, %scal)"), "{said}");
}

#[test]
fn endless_nesting_is_refused() {
    let deep = |open: &str| format!("a = f32[] parameter(0)\nb = {}", open.repeat(100_000));
    for text in [deep("("), deep("f32[] negate("), deep("f32[] call(), to_apply={ c = ")] {
        let found =
            std::thread::Builder::new().stack_size(8 << 20).spawn(move || format!("{:?}", problems(&read(&text))));
        assert!(found.unwrap().join().unwrap().contains("limit"));
    }
}

/// Either it is refused, or all that is wrong with it is found in the HLO, and the MLIR printed for it parses.
fn check(text: Vec<u8>) {
    let Ok(source) = import::from_bytes("case", text) else { return };
    for section in source.sections().iter().filter(|_| source.is_translated()) {
        let module = syntax::parse(&source, section);
        assert!(module.ops().all(|op| op.line() <= source.written().line_starts().len()));
        import::write_mlir(&source, section, &mut std::io::sink(), &Progress::default()).unwrap();
    }
    if let Ok(printed) = syntax::parse_text(source.text()).map(|it| it.diagnostics().to_vec()) {
        let error = printed.iter().find(|it| it.severity == Severity::Error && source.is_translated());
        assert!(error.is_none(), "{error:?} in {}", source.text());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_cut_is_an_error(cut in 20..TOUR.trim_end().len()) {
        check(TOUR[..cut].into());
        prop_assert!(read(&TOUR[..cut]).diagnostics().iter().any(|it| it.severity == Severity::Error));
    }

    #[test]
    fn any_edits_are_refused_or_shown(
        edits in prop::collection::vec((any::<Index>(), 0..12usize, select(&b"(){}[],=%\"-9x\n /*"[..])), 1..4),
    ) {
        let mut text = TOUR.as_bytes().to_vec();
        for (place, length, byte) in edits {
            let start = place.index(text.len());
            text.splice(start..(start + length).min(text.len()), [byte]);
        }
        check(text);
    }
}

#[test]
fn ragged_groups_are_filled_up_within_a_limit() {
    let with = |opcode: &str, attribute: &str, count: usize| {
        let rows = "{0},".repeat(count) + "{" + &vec!["1"; count].join(",") + "}";
        read(&format!("ENTRY e {{\n p = f32[] parameter(0)\n ROOT r = f32[] {opcode}(p), {attribute}={{{rows}}}\n}}"))
    };
    assert!(with("collective-broadcast", "replica_groups", 2).source().text().contains("[[0, -1], [0, -1], [1, 1]]"));
    for (opcode, attribute) in
        [("collective-broadcast", "replica_groups"), ("collective-permute", "source_target_pairs")]
    {
        let module = with(opcode, attribute, 1000);
        assert!(matches!(problems(&module)[..], [(3, message)] if message.contains("limit")), "{opcode}");
    }
}
