//! What an instruction's name stands for in MLIR. Ops take and give the arrays of a tuple one by one, so that data
//! can be followed through loops and calls. A tuple is an op only where the text takes one apart that it has just built.

use std::rc::Rc;

use super::scanner::Scanned;
use super::shape::{HloArray, HloShape};
use super::statement::Translation;

/// An MLIR value.
#[derive(Clone)]
pub(super) struct Leaf {
    /// With its `%`.
    pub name: Rc<str>,
    pub array: Rc<HloArray>,
    /// Where the op that gives it is printed.
    pub at: usize,
}

#[derive(Clone)]
pub(super) enum Held {
    One(Leaf),
    Tuple(Rc<[Held]>),
    /// The context of an asynchronous op, which means nothing here. Zeros are printed for it if it is used.
    Context(Rc<HloArray>),
    /// Its instruction is damaged, and has no shape.
    Lost,
}

impl Held {
    /// Takes as many leaves as the shape has arrays.
    pub(super) fn shaped(shape: &HloShape, leaves: &mut impl Iterator<Item = Leaf>) -> Self {
        match shape {
            HloShape::Array(array) => leaves.next().map_or_else(|| Self::Context(array.clone()), Self::One),
            HloShape::Tuple(elements) => Self::Tuple(elements.iter().map(|it| Self::shaped(it, leaves)).collect()),
        }
    }

    pub(super) fn first(&self) -> Option<&Leaf> {
        match self {
            Self::One(leaf) => Some(leaf),
            Self::Tuple(elements) => elements.first()?.first(),
            Self::Context(_) | Self::Lost => None,
        }
    }

    fn element(&self, index: usize) -> Self {
        if let Self::Tuple(elements) = self { elements.get(index).cloned().unwrap_or(Self::Lost) } else { Self::Lost }
    }
}

impl Translation<'_, '_, '_> {
    fn expect_shape(&self, found: Option<&HloShape>) -> Scanned<()> {
        match found.filter(|found| !found.is_like(self.shape)) {
            Some(found) => Err(self.fault(format!("its operands make it {}, not {}", found.ty(), self.shape.ty()))),
            None => Ok(()),
        }
    }

    pub(super) fn tuple(&mut self) -> Scanned<Held> {
        let shapes = (0..self.operands.len()).map(|index| self.operand_shape(index).cloned()).collect::<Option<_>>();
        self.expect_shape(shapes.map(HloShape::Tuple).as_ref())?;
        Ok(Held::Tuple(self.operands.as_slice().into()))
    }

    /// Prints the op of a tuple of arrays, and gives its name.
    pub(super) fn packed(&mut self) -> Option<Leaf> {
        let is_flat = self.operands.iter().all(|operand| matches!(operand, Held::One(_)));
        let operands = is_flat.then(|| self.flat_operands())?;
        let array = Rc::new(HloArray { ty: self.shape.ty(), ..HloArray::token() });
        self.emit("stablehlo.tuple", &operands, &[array]).pop()
    }

    /// `packed` is the operand's own op, where it has one.
    pub(super) fn tuple_element(&mut self, packed: Option<Leaf>) -> Scanned<Held> {
        let number = self.required("index", |scanner| scanner.integer())?;
        let Some(tuple) = self.operand_shape(0) else { return Ok(self.unknown_results()) };
        let index = usize::try_from(number).ok().filter(|&index| index < tuple.elements().len());
        let index = index.ok_or_else(|| self.fault(format!("{} has no element {number}", tuple.ty())))?;
        self.expect_shape(Some(&tuple.elements()[index]))?;
        let Some(packed) = packed else { return Ok(self.operands[0].element(index)) };
        self.set("index", format!("{index} : i32"));
        Ok(self.finish_with("stablehlo.get_tuple_element", &[packed]))
    }

    /// `X-start` does all of the work of `X`. Its tuple holds the operands, the result and a context.
    pub(super) fn start(&mut self, opcode: &str) -> Scanned<Held> {
        let whole = self.shape;
        let is_bare = opcode == "all-reduce" && whole.elements().first().is_none_or(|it| it.array().is_some());
        if is_bare {
            return self.translate(opcode);
        }
        let place = usize::from(opcode != "copy");
        self.shape = whole.elements().get(place).ok_or_else(|| self.fault("its shape has no place for a result"))?;
        let result = self.translate(if opcode == "async" { "call" } else { opcode })?;
        let mut operands = self.flat_operands().into_iter();
        let element = |(index, shape)| match index {
            _ if index == place => result.clone(),
            0 | 1 => Held::shaped(shape, &mut operands),
            _ => Held::shaped(shape, &mut std::iter::empty()),
        };
        Ok(Held::Tuple(whole.elements().iter().enumerate().map(element).collect()))
    }

    /// `X-update` and `X-done` hand on what their start gave.
    pub(super) fn resume(&mut self, opcode: &str) -> Scanned<Held> {
        let Some(started) = self.operand_shape(0) else { return Ok(self.unknown_results()) };
        let future = &self.operands[0];
        let pick = |index: usize| Some((started.elements().get(index)?.clone(), future.element(index)));
        let pair = |(a, b): ((HloShape, Held), (HloShape, Held))| {
            (HloShape::Tuple([a.0, b.0].into()), Held::Tuple([a.1, b.1].into()))
        };
        let picked = match opcode {
            _ if started.is_like(self.shape) => Some((started.clone(), future.clone())),
            "copy-done" => pick(0),
            "send-done" => pick(2),
            "recv-done" => pick(0).zip(pick(2)).map(pair),
            _ => pick(1),
        };
        let (shape, held) = picked.ok_or_else(|| self.fault("its operand is not an asynchronous op's tuple"))?;
        self.expect_shape(Some(&shape)).map(|()| held)
    }

    /// `send` and `recv` give the data, a context and a token.
    pub(super) fn transfer(&mut self, is_send: bool) -> Scanned<Held> {
        let [data, context, token] = self.shape.elements() else {
            return Err(self.fault("its shape should hold the data, a context and a token"));
        };
        let is_host = self.optional("is_host_transfer", super::fields::boolean)?.unwrap_or(false);
        let handle = self.optional("channel_id", |scanner| scanner.integer())?.unwrap_or(0);
        let kind = if is_host { 3 - usize::from(is_send) } else { 1 };
        self.set("channel_handle", format!("#stablehlo.channel_handle<handle = {handle}, type = {kind}>"));
        self.set("is_host_transfer", is_host);
        let operands = self.flat_operands();
        let received = if is_send { Vec::new() } else { data.arrays() };
        let name = if is_send { "stablehlo.send" } else { "stablehlo.recv" };
        let mut results = self.emit(name, &operands, &[received, token.arrays()].concat()).into_iter();
        let data = if is_send {
            self.operands.first().cloned().unwrap_or(Held::Lost)
        } else {
            Held::shaped(data, &mut results)
        };
        Ok(Held::Tuple(
            [data, Held::shaped(context, &mut std::iter::empty()), Held::shaped(token, &mut results)].into(),
        ))
    }

    /// For an op of MHLO that takes one array where HLO's takes a tuple. The operands after the first go to each.
    pub(super) fn for_each_array(&mut self, name: &str) -> Scanned<Held> {
        self.expect_shape(self.operand_shape(0))?;
        let mut leaves = self.flat_operands();
        let arrays = self.shape.arrays();
        let others = leaves.split_off(arrays.len().min(leaves.len()));
        let mut results = Vec::new();
        for (leaf, array) in leaves.into_iter().zip(arrays) {
            results.extend(self.emit(name, &[&[leaf][..], &others].concat(), &[array]));
        }
        Ok(Held::shaped(self.shape, &mut results.into_iter()))
    }
}
