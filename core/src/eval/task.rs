//! Threads of control: their frames, and the order in which they take turns.

use std::sync::Arc;

use crate::dialects::op::{Control, Datum, Process, Scope, Values};
use crate::ir::{BlockId, Module, OpId};

/// Each task copies a scope and is searched for by the others.
pub(super) const MOST_TASKS: usize = 1 << 12;

/// What a frame's op is having run.
#[derive(Clone, Copy)]
pub(super) enum Cursor {
    /// Nothing: the op itself is deciding, or waiting.
    Idle,
    Block {
        block: BlockId,
        next: usize,
        is_call: bool,
    },
    One {
        op: OpId,
        is_dead: bool,
    },
}

/// A control op that has started and not finished.
#[derive(Clone)]
pub(super) struct Frame {
    pub op: OpId,
    pub operands: Values,
    /// `None` if the answer to its request is its results.
    pub state: Option<Box<dyn Control>>,
    pub cursor: Cursor,
    pub is_elementwise: bool,
}

#[derive(Clone)]
pub(super) enum Status {
    /// At an op.
    Ready,
    /// Its top frame is to be resumed with these.
    Answered(Values),
    Joining,
    Meeting {
        key: Arc<str>,
        rank: usize,
        values: Values,
    },
    Waiting,
    Finished(Values),
}

#[derive(Clone)]
pub(super) struct Thread {
    /// Its index among the threads. A parent comes before its children, so removals keep it in step.
    pub parent: Option<usize>,
    pub process: Process,
    pub status: Status,
    /// The first is the entry's, or that of the op that started this thread.
    pub frames: Vec<Frame>,
    pub scope: Scope,
    /// The scopes of the calls around the innermost one.
    pub outer_scopes: Vec<Scope>,
    /// How many calls are under way, those of its parents too.
    pub calls: usize,
}

impl Thread {
    pub(super) fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a thread keeps its first frame")
    }

    /// The op that a frame is running.
    pub(super) fn op_under(frame: &Frame, module: &Module) -> Option<OpId> {
        match frame.cursor {
            Cursor::Block { block, next, .. } => module.block(block).op_ids().get(next).copied(),
            Cursor::One { op, .. } => Some(op),
            Cursor::Idle => None,
        }
    }

    pub(super) fn data(&self) -> impl Iterator<Item = &Datum> {
        let scopes = self.outer_scopes.iter().chain([&self.scope]);
        scopes.flat_map(Scope::data).chain(self.frames.iter().flat_map(|frame| &frame.operands))
    }

    /// The memory of the stacks themselves.
    pub(super) fn bytes(&self) -> usize {
        self.outer_scopes.iter().chain([&self.scope]).map(Scope::bytes).sum::<usize>() + size_of_val(&self.frames[..])
    }
}

#[derive(Clone)]
pub(super) struct Threads {
    pub all: Vec<Thread>,
    pub active: usize,
    /// How many waits there have been since an op last finished.
    pub fruitless: usize,
}

impl Threads {
    pub(super) fn current(&mut self) -> &mut Thread {
        &mut self.all[self.active]
    }

    /// If `size` threads now meet under this key, answers them all.
    pub(super) fn convene(&mut self, wanted: &str, size: usize) {
        let member = |(index, thread): (usize, &Thread)| match &thread.status {
            Status::Meeting { key, rank, values } if **key == *wanted => {
                Some((*rank, index, Datum::Tuple(values[..].into())))
            }
            _ => None,
        };
        let mut members: Vec<_> = self.all.iter().enumerate().filter_map(member).collect();
        if members.len() >= size {
            members.sort_by_key(|&(rank, ..)| rank);
            let answer: Values = members.iter().map(|(.., values)| values.clone()).collect();
            members.iter().for_each(|&(_, index, _)| self.all[index].status = Status::Answered(answer.clone()));
        }
    }

    /// If all of a thread's children have finished, removes them, answers it and makes it the active one.
    pub(super) fn join(&mut self, parent: usize) {
        let results = |child: &Thread| match &child.status {
            Status::Finished(values) => Some(Datum::Tuple(values[..].into())),
            _ => None,
        };
        let is_child = |thread: &Thread| thread.parent == Some(parent);
        let Some(answer) = self.all.iter().filter(|thread| is_child(thread)).map(results).collect::<Option<Values>>()
        else {
            return;
        };
        // They were added together, so they are adjacent.
        let first = self.all.iter().position(is_child).unwrap_or(self.all.len());
        self.all.drain(first..first + answer.len());
        for later in self.all.iter_mut().filter_map(|thread| thread.parent.as_mut()).filter(|index| **index > first) {
            *later -= answer.len();
        }
        self.all[parent].status = Status::Answered(answer);
        self.active = parent;
    }

    /// Makes a thread that can go on the active one. If there is none, it picks one that is stuck, and says false.
    pub(super) fn choose(&mut self) -> bool {
        let count = self.all.len();
        let find = |from: usize, wanted: fn(&Status) -> bool| {
            (from..from + count).map(|index| index % count).find(|&index| wanted(&self.all[index].status))
        };
        if let Some(index) = find(self.active, |status| matches!(status, Status::Ready | Status::Answered(_))) {
            self.active = index;
            return true;
        }
        if let Some(index) =
            find(self.active + 1, |status| matches!(status, Status::Waiting)).filter(|_| self.fruitless <= count)
        {
            self.all[index].status = Status::Answered(Values::new());
            self.active = index;
            return true;
        }
        self.active = find(0, |status| matches!(status, Status::Waiting | Status::Meeting { .. })).unwrap_or(0);
        false
    }
}
