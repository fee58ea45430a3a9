//! StableHLO's `interpreter` dialect, with which its test programs record values and run on several devices.

use super::op::*;
use super::stablehlo::enqueue;

pub(super) const DIALECT: Dialect = Dialect { names: &["interpreter"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::many("print", |cx| record(cx, "printed").map(|_| Values::new())).lenient().writing(),
    OpDef::many("probe", |cx| record(cx, &probe_name(cx)?)).lenient().writing(),
    OpDef::control("run_parallel", |_| Next::start(ProcessGrid { next: 0 })),
];

pub(super) fn probe_name(cx: &Cx) -> Result<String> {
    Ok(format!("probe {}", cx.text("probe_id")?))
}

/// Keeps the operands in a queue, where the debugger lists them with the variables.
fn record(cx: &mut Cx, name: &str) -> Result<Values> {
    enqueue(cx, name, cx.operands)?;
    Ok(cx.operands.into())
}

/// Fills the infeed by calling each of its functions, then runs a program on each process of the grid.
#[derive(Clone)]
struct ProcessGrid {
    next: usize,
}

impl Control for ProcessGrid {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        let feeds = cx.find("infeed").and_then(Attr::as_array).unwrap_or_default();
        let turn = self.next;
        self.next += 1;
        if turn > feeds.len() {
            return Ok(Next::Done(answer.iter().flat_map(Datum::items).cloned().collect()));
        }
        if turn > 0 {
            enqueue(cx, "infeed", &answer)?;
        }
        match feeds.get(turn) {
            Some(feed) => Ok(Next::Call(cx.function_named(feed)?, Values::new())),
            None => tasks(cx).map(Next::Parallel),
        }
    }
}

fn tasks(cx: &Cx) -> Result<Vec<Task>> {
    let grid: Option<Vec<&[Attr]>> =
        cx.attr("programs")?.as_array().and_then(|rows| rows.iter().map(Attr::as_array).collect());
    let grid = grid.ok_or_else(|| invalid!("`programs` should be a list of lists of functions"))?;
    let (mut tasks, mut operands) = (Vec::new(), cx.operands.iter().cloned());
    for (replica, row) in grid.iter().enumerate() {
        for (partition, program) in row.iter().enumerate() {
            let function = cx.function_named(program)?;
            let arguments = operands.by_ref().take(cx.op.module().op(function).arguments().len()).collect();
            let process = Process { replica, replicas: grid.len(), partition, partitions: row.len() };
            tasks.push(Task { body: Body::Function(function), arguments, process });
        }
    }
    Ok(tasks)
}
