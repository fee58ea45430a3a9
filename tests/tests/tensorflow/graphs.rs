//! `tf_executor` graphs: their order, their dead branches and their loops.

use mlirscope_core::eval::{Command, Datum, OpState};

use super::{Model, run};

/// Gives `-x` if `%taken`, else the constant 7, and the index of the branch.
fn conditional(predicate: &str) -> String {
    format!(
        r#"func.func @main(%x: !F, %given: !B) -> (!F, !I) {{
          %out:2 = tf_executor.graph {{
            %taken:2 = tf_executor.island wraps "{predicate}"(%given) : (!B) -> !B
            %no, %yes, %switched = tf_executor.Switch %x, %taken#0 : !F
            %pivot:2 = tf_executor.island wraps "tf.Identity"(%no) : (!F) -> !F
            %seven:2 = tf_executor.island(%pivot#1) wraps "tf.Const"() {{value = dense<7.0> : !F}} : () -> !F
            %negated:2 = tf_executor.island wraps "tf.Neg"(%yes) : (!F) -> !F
            %merged:3 = tf_executor.Merge %seven#0, %negated#0 : !F
            tf_executor.fetch %merged#0, %merged#1 : !F, !I
          }}
          return %out#0, %out#1 : !F, !I
        }}"#
    )
}

/// Doubles `%x` until it is at least `%limit`.
const DOUBLING: &str = r#"func.func @main(%x: !F, %limit: !F) -> !F {
  %out = tf_executor.graph {
    %next, %token, %sourced = tf_executor.NextIteration.Source : !F
    %first:2 = tf_executor.Enter %x frame "loop" : !F
    %value:3 = tf_executor.Merge %first#0, %next : !F
    %bound:2 = tf_executor.Enter %limit frame "loop" constant : !F
    %less:2 = tf_executor.island wraps "tf.Less"(%value#0, %bound#0) : (!F, !F) -> !B
    %again:2 = tf_executor.LoopCond %less#0 : !B
    %done, %more, %switched = tf_executor.Switch %value#0, %again#0 : !F
    %last:2 = tf_executor.Exit %done : !F
    %after:2 = tf_executor.island wraps "tf.Neg"(%last#0) : (!F) -> !F
    %twice:2 = tf_executor.island wraps "tf.AddV2"(%more, %more) : (!F, !F) -> !F
    tf_executor.NextIteration.Sink [%token] %twice#0 : !F
    tf_executor.fetch %after#0 : !F
  }
  return %out : !F
}"#;

/// The state that a whole run leaves the islands around these ops in.
fn island_states<const N: usize>(model: &Model, names: [&str; N]) -> [OpState; N] {
    let mut session = model.session();
    session.go(Command::Run, &Default::default());
    names.map(|name| session.snapshot().state(model.op(name).parent().unwrap().id()))
}

#[test]
fn the_branch_that_is_not_taken_is_dead_along_data_and_control_edges() {
    let model = Model::new(&conditional("tf.Identity"), &["2", "true"]);
    assert_eq!(model.run().numbers(), [-2.0, 1.0]);
    assert_eq!(island_states(&model, ["tf.Const", "tf.Neg"]), [OpState::Dead, OpState::Done]);
    let model = Model::new(&conditional("tf.Identity"), &["2", "false"]);
    assert_eq!(model.run().numbers(), [7.0, 0.0]);
    assert_eq!(island_states(&model, ["tf.Const", "tf.Neg"]), [OpState::Done, OpState::Dead]);
}

#[test]
fn an_unknown_predicate_takes_neither_branch() {
    run(&conditional("tf.Mystery"), &["2", "true"]).lacks("tf.Mystery");
    run(&DOUBLING.replace("tf.Less", "tf.Mystery"), &["3", "20"]).lacks("tf.Mystery");
}

#[test]
fn a_loop_body_is_dead_only_if_it_never_ran() {
    let model = Model::new(DOUBLING, &["3", "20"]);
    assert_eq!(model.run().numbers(), [-24.0]);
    assert_eq!(island_states(&model, ["tf.AddV2", "tf.Neg"]), [OpState::Done; 2]);
    let model = Model::new(DOUBLING, &["30", "20"]);
    assert_eq!(model.run().numbers(), [-30.0]);
    assert_eq!(island_states(&model, ["tf.AddV2", "tf.Neg"]), [OpState::Dead, OpState::Done]);
}

#[test]
fn the_debugger_counts_a_frames_iterations_and_steps_back_through_them() {
    let model = Model::new(DOUBLING, &["3", "20"]);
    let (mut session, add, progress) = (model.session(), model.op("tf.AddV2"), &Default::default());
    session.set_breakpoint(add.id(), true);
    let mut pauses = Vec::new();
    for _ in 0..3 {
        session.go(Command::Run, progress);
        pauses.push((session.machine().steps(), session.machine().stack().iter().find_map(|frame| frame.iteration)));
    }
    assert_eq!(pauses.iter().map(|pause| pause.1).collect::<Vec<_>>(), [Some(0), Some(1), Some(2)]);
    session.go(Command::GoTo(pauses[1].0), progress);
    let operand = session.value(add.operand_ids()[0], progress).unwrap().unwrap();
    assert_eq!(operand.as_tensor().unwrap().to_float(), Ok(6.0));
}

#[test]
fn control_edges_order_islands_whatever_their_order_in_the_text() {
    let text = r#"func.func @main(%variable: !R, %x: !F) -> !F {
      %out = tf_executor.graph {
        %read:2 = tf_executor.island(%written) wraps "tf.ReadVariableOp"(%variable) : (!R) -> !F
        %written = tf_executor.island wraps "tf.AssignVariableOp"(%variable, %x) : (!R, !F) -> ()
        tf_executor.fetch %read#0 : !F
      }
      return %out : !F
    }"#;
    assert_eq!(run(text, &["1", "5"]).numbers(), [5.0]);
    run(&text.replace("island wraps", "island(%read#1) wraps"), &["1", "5"]).fails_with("cycle");
}

#[test]
fn a_switch_of_many_ways_takes_the_last_for_a_bad_index() {
    let text = r#"func.func @main(%x: !F, %way: !I) -> (!F, !F, !F) {
      %out:3 = tf_executor.graph {
        %ways:4 = tf_executor._SwitchN %x, %way of 3 : !F
        tf_executor.fetch %ways#0, %ways#1, %ways#2 : !F, !F, !F
      }
      return %out#0, %out#1, %out#2 : !F, !F, !F
    }"#;
    assert!(matches!(run(text, &["1", "1"]).results(), [Datum::Dead, Datum::Tensor(_), Datum::Dead]));
    assert!(matches!(run(text, &["1", "-4"]).results(), [Datum::Dead, Datum::Dead, Datum::Tensor(_)]));
}

#[test]
fn the_first_iteration_sends_its_value_on_and_is_not_dead() {
    let model = Model::new(DOUBLING, &["3", "4"]);
    let mut session = model.session();
    session.go(Command::Run, &Default::default());
    assert_eq!(session.snapshot().state(model.op("tf_executor.NextIteration.Sink").id()), OpState::Done);
}
