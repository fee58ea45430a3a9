//! Structured ops, buffers and affine loops.

use mlirscope_core::eval::{Command, Datum, NonFinite, Precision, Session, Settings, StopKind};
use mlirscope_core::tensor::Half;

use super::{entry, producer_of, program, results, run, value_named};

/// A function without arguments that returns these values.
fn returning(body: &str, values: &str, types: &str) -> String {
    let constants = "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%zero = arith.constant 0 : i32";
    format!("func.func @main() -> ({types}) {{\n{constants}\n{body}\nreturn {values} : {types}\n}}")
}

/// `%name`, whose elements are 0, 1, 2 and so on.
fn counting(name: &str, shape: &[usize]) -> String {
    let count: usize = shape.iter().product();
    let ty = format!("tensor<{}i32>", shape.iter().map(|size| format!("{size}x")).collect::<String>());
    format!(
        "%{name}.flat = stablehlo.iota dim = 0 : tensor<{count}xi32>
        %{name} = stablehlo.reshape %{name}.flat : (tensor<{count}xi32>) -> {ty}\n"
    )
}

fn are_equal(text: &str) -> bool {
    let machine = run(text);
    let [Datum::Tensor(a), Datum::Tensor(b)] = &machine.end().unwrap().as_ref().unwrap()[..] else { panic!("{text}") };
    a == b && a.ints().iter().any(|&it| it != a.int_at(0))
}

/// The op at which a run is undefined, and why.
fn undefined(text: &str) -> (String, String) {
    let machine = run(text);
    let (op, message) = match machine.end().unwrap() {
        Err(stop) if stop.kind == StopKind::Undefined => (stop.op, stop.message.clone()),
        other => machine.poison().map(|note| (note.op, note.message.clone())).unwrap_or_else(|| panic!("{other:?}")),
    };
    (machine.program().module().op(op).name().to_owned(), message)
}

#[test]
fn a_large_convolution_is_a_few_steps_and_equals_stablehlos() {
    let body = counting("x", &[1, 13, 15, 6])
        + &counting("w", &[3, 2, 6, 8])
        + "%init = arith.constant dense<0> : tensor<1x6x13x8xi32>
        %a = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
          ins(%x, %w : tensor<1x13x15x6xi32>, tensor<3x2x6x8xi32>) outs(%init : tensor<1x6x13x8xi32>)
          -> tensor<1x6x13x8xi32>
        %b = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
          window = {stride = [2, 1], rhs_dilate = [1, 2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
          : (tensor<1x13x15x6xi32>, tensor<3x2x6x8xi32>) -> tensor<1x6x13x8xi32>";
    let text = returning(&body, "%a, %b", "tensor<1x6x13x8xi32>, tensor<1x6x13x8xi32>");
    assert!(are_equal(&text));
    assert!(run(&text).steps() < 20);
}

#[test]
fn a_long_reduction_runs_on_whole_tiles() {
    let body = counting("x", &[3, 50_000])
        + "%init = arith.constant dense<[7, 8, 9]> : tensor<3xi32>
        %a = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
          iterator_types = [\"parallel\", \"reduction\"]} ins(%x : tensor<3x50000xi32>) outs(%init : tensor<3xi32>) {
        ^bb0(%in: i32, %out: i32):
          %j = linalg.index 1 : index
          %k = arith.index_cast %j : index to i32
          %row = arith.subi %in, %k : i32
          %sum = arith.addi %row, %out : i32
          linalg.yield %sum : i32
        } -> tensor<3xi32>";
    let machine = run(&returning(&body, "%a", "tensor<3xi32>"));
    let wanted = [7, 8 + 50_000 * 50_000, 9 + 100_000 * 50_000i64].map(|sum| i64::from(sum as i32));
    assert_eq!(machine.end().unwrap().as_ref().unwrap()[0].as_tensor().unwrap().ints()[..], wanted);
    assert!(machine.steps() < 50, "{}", machine.steps());
}

#[test]
fn poison_in_lanes_that_are_not_chosen_does_no_harm() {
    let body = "%n = arith.constant dense<[1, 40, 3]> : tensor<3xi32>
        %wide = arith.constant 32 : i32
        %a = linalg.map ins(%n : tensor<3xi32>) outs(%n : tensor<3xi32>) (%by: i32, %out: i32) {
          %shifted = arith.shli %wide, %by : i32
          %fits = arith.cmpi ult, %by, %wide : i32
          %chosen = arith.select %fits, %shifted, %zero : i32
          linalg.yield %chosen : i32
        }";
    assert_eq!(results(&run(&returning(body, "%a", "tensor<3xi32>"))), ["[64, 0, 256]"]);
}

#[test]
fn an_op_that_overwrites_its_own_input_does_as_its_loops_would() {
    let body = counting("x", &[2, 2])
        + "%m = bufferization.to_buffer %x : tensor<2x2xi32> to memref<2x2xi32>
        linalg.transpose ins(%m : memref<2x2xi32>) outs(%m : memref<2x2xi32>) permutation = [1, 0]";
    assert_eq!(results(&run(&returning(&body, "%m", "memref<2x2xi32>"))), ["[0, 2, 2, 3]"]);
}

#[test]
fn packing_pads_and_permutes_and_unpacking_undoes_it() {
    let body = counting("x", &[2, 3])
        + "%e = tensor.empty() : tensor<2x2x2xi32>
        %p = linalg.pack %x padding_value(%zero : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
          into %e : tensor<2x3xi32> -> tensor<2x2x2xi32>
        %u = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %x
          : tensor<2x2x2xi32> -> tensor<2x3xi32>";
    let machine = run(&returning(&body, "%p, %u", "tensor<2x2x2xi32>, tensor<2x3xi32>"));
    assert_eq!(results(&machine), ["[0, 1, 3, 4, 2, 0, 5, 0]", "[0, 1, 2, 3, 4, 5]"]);
}

#[test]
fn views_share_their_memory_and_keep_their_strides() {
    let body = counting("x", &[3, 4])
        + "%m = bufferization.to_buffer %x : tensor<3x4xi32> to memref<3x4xi32>
        %s = memref.subview %m[1, 1] [2, 1] [1, 1] : memref<3x4xi32> to memref<2xi32, strided<[4], offset: 5>>
        %base, %offset, %size, %stride = memref.extract_strided_metadata %s
          : memref<2xi32, strided<[4], offset: 5>> -> memref<i32>, index, index, index
        %r = memref.reinterpret_cast %base to offset: [%offset], sizes: [3], strides: [1]
          : memref<i32> to memref<3xi32, strided<[1], offset: ?>>
        memref.store %zero, %s[%c0] : memref<2xi32, strided<[4], offset: 5>>";
    let machine = run(&returning(&body, "%r, %stride", "memref<3xi32, strided<[1], offset: ?>>, index"));
    assert_eq!(results(&machine), ["[0, 6, 7]", "4"]);
}

#[test]
fn affine_loops_take_their_bounds_conditions_and_reductions() {
    let body =
        "%a = affine.for %i = -3 to min affine_map<()[n] -> (9, n + 5)>()[%c1] step 2 iter_args(%s = %c0) -> index {
          %t = affine.if affine_set<(i) : (i mod 4 == 1)>(%i) -> index {
            %u = affine.apply affine_map<(i, s) -> (s + i floordiv 2 + 10 * (i ceildiv 2))>(%i, %s)
            affine.yield %u : index
          } else {
            affine.yield %s : index
          }
          affine.yield %t : index
        }
        %b = affine.parallel (%i, %j) = (1, 0) to (3, 5) step (1, 2) reduce (\"maxs\") -> index {
          %k = affine.linearize_index [%i, %j] by (3, 5) : index
          affine.yield %k : index
        }
        %d:2 = affine.delinearize_index %b into (4) : index, index";
    let machine = run(&returning(body, "%a, %b, %d#0, %d#1", "index, index, index, index"));
    assert_eq!(results(&machine), ["30", "14", "3", "2"]);
}

#[test]
fn a_numbered_kind_is_read_by_either_release_or_else_called_ambiguous() {
    let update = |kind: u8| {
        let body = format!(
            "%m = memref.alloc() : memref<1xi32>
            %six = arith.constant 6 : i32
            %three = arith.constant 3 : i32
            memref.store %six, %m[%c0] : memref<1xi32>
            %old = \"memref.atomic_rmw\"(%three, %m, %c0) <{{kind = {kind} : i64}}> : (i32, memref<1xi32>, index) -> i32
            %r = memref.load %m[%c0] : memref<1xi32>"
        );
        run(&returning(&body, "%r", "i32"))
    };
    assert_eq!([1, 4, 12, 13].map(|kind| results(&update(kind)).concat()), ["9", "6", "2", "18"]);
    assert!(update(10).notes().any(|note| note.message.contains("is mins since MLIR 22 and was muli before")));
}

#[test]
fn misuse_of_memory_is_undefined_at_its_op() {
    let with = |ops: &str| {
        let body = format!("%m = memref.alloc() : memref<2xi32>\nmemref.store %zero, %m[%c0] : memref<2xi32>\n{ops}");
        undefined(&returning(&body, "%r", "i32"))
    };
    let cases = [
        ("%r = affine.load %m[2] : memref<2xi32>", "affine.load", "index 2 is out of bounds"),
        ("%r = memref.load %m[%c1] : memref<2xi32>", "memref.load", "uninitialized memory: elements of %m"),
        (
            "memref.dealloc %m : memref<2xi32>\n%r = memref.load %m[%c0] : memref<2xi32>",
            "memref.load",
            "freed at line 7",
        ),
        (
            "memref.dealloc %m : memref<2xi32>\nmemref.dealloc %m : memref<2xi32>\n%r = arith.constant 0 : i32",
            "memref.dealloc",
            "freed",
        ),
        (
            "%n = bufferization.clone %m : memref<2xi32> to memref<2xi32>
            linalg.add ins(%n, %n : memref<2xi32>, memref<2xi32>) outs(%m : memref<2xi32>)
            %r = memref.load %m[%c1] : memref<2xi32>",
            "linalg.add",
            "uninitialized",
        ),
        (
            "%e = tensor.empty() : tensor<i32>\n%v = arith.constant dense<1> : tensor<2xi32>
            %t = linalg.dot ins(%v, %v : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<i32>) -> tensor<i32>
            %r = tensor.extract %t[] : tensor<i32>",
            "linalg.dot",
            "tensor.empty at line 7",
        ),
    ];
    for (ops, op, words) in cases {
        let (blamed, message) = with(ops);
        assert!(blamed == op && message.contains(words), "{ops}: {blamed}: {message}");
    }
    assert_eq!(undefined(&returning("%m = memref.alloc() : memref<2xi32>", "%m", "memref<2xi32>")).0, "func.return");
}

#[test]
fn unwritten_elements_may_be_copied_and_computed_with_if_nothing_depends_on_them() {
    let body = "%m = memref.alloc() : memref<2xi32>
        memref.store %zero, %m[%c0] : memref<2xi32>
        linalg.add ins(%m, %m : memref<2xi32>, memref<2xi32>) outs(%m : memref<2xi32>)
        %r = memref.load %m[%c0] : memref<2xi32>
        %junk = memref.load %m[%c1] : memref<2xi32>
        %none = arith.andi %junk, %zero : i32";
    assert_eq!(results(&run(&returning(body, "%r, %none", "i32, i32"))), ["0", "0"]);
}

#[test]
fn what_an_unsupported_op_may_have_written_is_unknown() {
    let body = "%x = arith.constant dense<1> : tensor<2xi32>
        %m = bufferization.to_buffer %x : tensor<2xi32> to memref<2xi32>
        \"made.up\"(%m) : (memref<2xi32>) -> ()";
    assert_eq!(results(&run(&returning(body, "%m", "memref<2xi32>"))), ["unknown"]);
}

#[test]
fn buffers_that_a_loop_drops_do_not_count_against_the_memory_limit() {
    let body = "affine.for %i = 0 to 40 {\n%m = memref.alloc() : memref<100000xi32>\n}";
    let mut settings = Settings::default();
    settings.limits.memory = 4 << 20;
    assert_eq!(results(&super::run_with(&program(&returning(body, "%zero", "i32")), settings)), ["0"]);
}

#[test]
fn half_precision_rounds_what_buffers_hold() {
    let text = "memref.global constant @g : memref<2xf32> = dense<[1.0, 70000.0]>\n".to_owned()
        + &returning("%m = memref.get_global @g : memref<2xf32>", "%m", "memref<2xf32>");
    let precision = Precision { half: Half::F16, narrow_accumulators: false };
    let machine = super::run_with(&program(&text).in_precision(Some(precision)), Settings::default());
    assert!(!machine.end().unwrap().as_ref().unwrap()[0].is_finite());
}

#[test]
fn initializers_run_first_and_are_no_entries() {
    let text = "util.global private @g : i32
      util.initializer {
        %c = arith.constant 5 : i32
        util.global.store %c, @g : i32
        util.return
      }
      util.func public @f() -> i32 {
        %g = util.global.load immutable @g : i32
        util.return %g : i32
      }";
    assert_eq!(results(&run(text)), ["5"]);
}

#[test]
fn a_nan_is_followed_through_buffers_to_the_op_that_made_it() {
    let body = "%x = arith.constant dense<[1.0, -1.0]> : tensor<2xf32>
        %m = bufferization.to_buffer %x : tensor<2xf32> to memref<2xf32>
        %n = memref.alloc() : memref<2xf32>
        linalg.log ins(%m : memref<2xf32>) outs(%n : memref<2xf32>)
        linalg.exp ins(%n : memref<2xf32>) outs(%m : memref<2xf32>)
        affine.for %i = 0 to 2 {
          %v = affine.load %m[%i] : memref<2xf32>
          affine.store %v, %n[%i] : memref<2xf32>
        }";
    let program = program(&returning(body, "%n", "memref<2xf32>"));
    let (entry, arguments) = entry(&program);
    let found = NonFinite::find(&program, entry, arguments, Settings::default(), &Default::default()).unwrap().unwrap();
    assert_eq!(program.module().op(found.op).name(), "linalg.log");
}

#[test]
fn the_debugger_goes_from_store_to_store_and_back() {
    let body = "%m = memref.alloc() : memref<3xi32>
        affine.for %i = 0 to 3 {
          %v = affine.apply affine_map<(i) -> (i + 7)>(%i)
          %w = arith.index_cast %v : index to i32
          affine.store %w, %m[%i] : memref<3xi32>
        }";
    let program = program(&returning(body, "%m", "memref<3xi32>"));
    let (entry, arguments) = entry(&program);
    let progress = &Default::default();
    let mut session = Session::new(&program, entry, arguments, Settings::default());
    session.go(Command::RunTo(producer_of(&program, "v")), progress);
    let buffer = session.value(value_named(&program, "m"), progress).unwrap().unwrap();
    let view = buffer.as_buffer().unwrap();
    let mut after = |command| {
        session.go(command, progress);
        let state = session.machine().buffer(view).unwrap();
        ((state.tensor.to_string(), state.holes, state.last_element), state.earlier_store)
    };
    let first = after(Command::UntilStore(view.id())).0;
    assert_eq!(first, ("[7, 0, 0]".into(), 2, Some(0)));
    let (second, earlier) = after(Command::UntilStore(view.id()));
    assert_eq!(second, ("[7, 8, 0]".into(), 1, Some(1)));
    assert_eq!(after(Command::GoTo(earlier.unwrap())).0, first);
    assert_eq!(after(Command::StepBack).0, ("[0, 0, 0]".into(), 3, None));
}
