//! Small programs without inputs, beside what XLA's operation semantics make of them.

use mlirscope_core::Progress;
use mlirscope_core::eval::{Machine, Program, Settings};

use crate::{TOUR, problems, read};

const SUM: &str = "sum {\n a = f32[] parameter(0)\n b = f32[] parameter(1)\n c = f32[] add(a, b)\n}\n";

/// The elements of all results, in a row.
fn results_of(text: &str) -> Vec<f64> {
    let module = read(text);
    assert_eq!(problems(&module), [], "{text}");
    let program = Program::new(module.into());
    let mut machine = Machine::new(&program, program.entry(None).unwrap().id(), Vec::new(), Settings::default());
    let results = machine.run(&Progress::default(), &mut ()).unwrap_or_else(|stop| panic!("{stop:?} in {text}"));
    let tensors = results.iter().map(|result| result.as_tensor().unwrap_or_else(|| panic!("{result} from {text}")));
    tensors.flat_map(|tensor| (0..tensor.len()).map(|index| tensor.real_at(index))).collect()
}

/// The instructions may use `x`, which is `[[0, 1, 2], [3, 4, 5]]`, `zero`, and the computation `sum`.
fn check(instructions: &str, expected: &[f64]) {
    let start = "x = f32[2,3]{1,0} constant({{0,1,2},{3,4,5}})\nzero = f32[] constant(0)";
    assert_eq!(results_of(&format!("{SUM}ENTRY e {{\n{start}\n{instructions}\n}}")), expected, "{instructions}");
}

#[test]
fn the_tour_runs() {
    let text = TOUR.replace("parameter(0), sharding", "constant({{0,1,2},{3,4,5}}), sharding");
    assert_eq!(results_of(&text), [64., 316., 3., 0., 3., 1., 4., 2., 5.]);
}

#[test]
fn a_bitcast_follows_both_layouts() {
    check("b = f32[3,2]{1,0} bitcast(x)", &[0., 1., 2., 3., 4., 5.]);
    check("c = f32[2,3]{0,1} copy(x)\nb = f32[6]{0} bitcast(c)", &[0., 3., 1., 4., 2., 5.]);
    check("b = f32[2,3]{0,1} bitcast(x)", &[0., 2., 4., 1., 3., 5.]);
    check("c = f32[2,3]{1,0:T(2,2)} copy(x)\nb = f32[8]{0} bitcast(c)", &[0., 1., 3., 4., 2., 0., 5., 0.]);
    check("c = f32[2,3]{1,0:T(2,2)} copy(x)\nb = f32[3,2]{0,1:T(2,2)S(1)} bitcast(c)", &[0., 3., 1., 4., 2., 5.]);
    check("c = u8[4] constant({1,1,2,0})\nb = u16[2] bitcast(c)", &[257., 2.]);
}

#[test]
fn constants_take_every_spelling() {
    check("c = f32[5] constant({1e-1, -inf, 2., .5, 3E+2})", &[0.1f32.into(), f64::NEG_INFINITY, 2., 0.5, 300.]);
    check("c = (s4[2], (pred[], f8e5m2[])) constant((s4[2] {-8, 7}, (true, inf)))", &[-8., 7., 1., f64::INFINITY]);
    check("c = bf16[2] constant({-nan, nan(0x1)})\nb = u16[2] bitcast-convert(c)", &[65472., 32641.]);
    check("c = c64[] constant((1, -2))\ni = f32[] imag(c)", &[-2.]);
    check("c = f32[2,0] constant({ {}, {} })", &[]);
}

#[test]
fn windows_paddings_and_slices() {
    check("s = f32[1,2] slice(x), slice={[1:2], [0:3:2]}", &[3., 5.]);
    check("p = f32[1,6] pad(x, zero), padding=-1_0x0_1_1", &[3., 0., 4., 0., 5., 0.]);
    check("r = f32[1,2] reduce-window(x, zero), window={size=2x2 stride=1x2 pad=0_0x1_0}, to_apply=sum", &[3., 12.]);
    let convolve = "i = f32[1,2,3] reshape(x)\nk = f32[2,2,1] constant({{{1},{0}},{{0},{10}}})\n\
                    c = f32[1,1,1] convolution(i, k), dim_labels=bf0_0io->b0f, window={size=2 rhs_dilate=2";
    check(&format!("{convolve}}}"), &[50.]);
    check(&format!("{convolve} rhs_reversal=1}}"), &[32.]);
}

#[test]
fn branches_take_their_own_operands() {
    let branches = "{ p = f32[] parameter(0) }, { p = (f32[]) parameter(0)\n g = f32[] get-tuple-element(p), index=0 }";
    for (selector, expected) in [("s32[] constant(0)", 0.), ("s32[] constant(7)", 2.), ("pred[] constant(false)", 2.)] {
        let operands = format!("s = {selector}\nt = (f32[]) tuple(f32[] constant(2))");
        check(
            &format!("{operands}\nc = f32[] conditional(s, zero, t), branch_computations={{{branches}}}"),
            &[expected],
        );
    }
}

#[test]
fn asynchronous_ops_give_their_result_when_done() {
    check("s = (f32[], f32[], u32[]) copy-start(zero)\nd = f32[] copy-done(s)", &[0.]);
    let slice = "s = ((f32[2,3]), f32[1,1], s32[]) slice-start(x), slice={[1:2],[1:2]}";
    check(&format!("{slice}\nu = ((f32[2,3]), f32[1,1], s32[]) slice-update(s)\nd = f32[1,1] slice-done(u)"), &[4.]);
    let start = "o = f32[] constant(2)\ns = f32[] all-reduce-start(o), replica_groups={{0,1,2}}, to_apply=sum";
    check(&format!("{start}\nd = f32[] all-reduce-done(s)"), &[6.]);
}

#[test]
fn a_tuple_goes_all_to_all_by_position() {
    let own = "id = u32[] replica-id()\na = u32[] add(id, u32[] constant(10))\nb = u32[] add(id, u32[] constant(20))";
    check(&format!("{own}\nt = (u32[], u32[]) all-to-all(a, b), replica_groups={{{{0,1}}}}"), &[10., 11.]);
}

#[test]
fn dynamic_sizes_survive_padding() {
    let two = "n = s32[] constant(2)\nd = f32[2,<=3] custom-call(x, n, n), custom_call_target=\"SliceToDynamic\"";
    check(&format!("{two}\nr = f32[<=6] dynamic-reshape(d, s32[] constant(4))"), &[0., 1., 3., 4.]);
    let pad = "p = (f32[2,3], s32[], s32[]) custom-call(d), custom_call_target=\"PadToStatic\"";
    check(&format!("{two}\n{pad}"), &[0., 1., 0., 3., 4., 0., 2., 2.]);
}

#[test]
fn rarer_opcodes() {
    let values = "v = f32[3] constant({1.25, 1.25, -1.75})\nr = u32[3] constant({1073741823, 1073741824, 0})";
    check(&format!("{values}\nc = s8[3] stochastic-convert(v, r)"), &[2., 1., -2.]);
    check("t = (f32[2,1], s32[2,1]) topk(x), k=1, largest=false", &[0., 3., 0., 0.]);
    let step = "{ a = f32[2] parameter(0)\n b = f32[2] parameter(1)\n c = add(a, b)\n t = tuple(c, c) }";
    let scan = "i = f32[2] broadcast(zero)\ns = (f32[2,3], f32[2]) scan(x, i), dimensions={1}, num_carries=1";
    check(&format!("{scan}, to_apply={step}"), &[0., 1., 3., 3., 7., 12., 3., 12.]);
}
