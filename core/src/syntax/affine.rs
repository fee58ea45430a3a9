//! Affine expressions: in maps and sets, and over values as the `affine` dialect writes them.

use rustc_hash::FxHashMap;

use super::builder::{Draft, Operand};
use super::fault::Parsed;
use super::parser::Parser;
use crate::ir::{AffineExpr, AffineMap, AffineOperator, AffineTerm};

/// What the names in some expressions stand for.
#[derive(Default)]
pub(super) struct AffineInputs<'a> {
    terms: FxHashMap<(&'a str, Option<u32>), AffineTerm>,
    /// Names are values, each of which becomes an input where it is first met.
    takes_values: bool,
    dimensions: Vec<Operand>,
    symbols: Vec<Operand>,
}

impl AffineInputs<'_> {
    pub(super) fn of_values() -> Self {
        Self { takes_values: true, ..Self::default() }
    }

    /// Makes the values operands of the op.
    pub(super) fn into_map(self, results: Vec<AffineExpr>, draft: &mut Draft) -> AffineMap {
        draft.merges_operands = true;
        draft.operands.extend(self.dimensions.iter().chain(&self.symbols).copied());
        AffineMap { symbols: self.symbols.len(), ..AffineMap::new(self.dimensions.len(), results) }
    }
}

impl<'a> Parser<'a> {
    /// `(d0)[s0] -> (…)`, or `(d0)[s0] : (…)` for a set.
    pub(super) fn affine_map(&mut self) -> Parsed<AffineMap> {
        let dimensions = self.list("(", ")", |parser| parser.cursor.word())?;
        let symbols = if self.cursor.sees("[") { self.list("[", "]", |it| it.cursor.word())? } else { Vec::new() };
        let mut map = AffineMap { dimensions: dimensions.len(), symbols: symbols.len(), ..AffineMap::default() };
        let dimensions = dimensions.into_iter().zip((0..).map(AffineTerm::Dimension));
        let named = dimensions.chain(symbols.into_iter().zip((0..).map(AffineTerm::Symbol)));
        let terms = named.map(|(name, term)| ((name, None), term)).collect();
        let inputs = &mut AffineInputs { terms, ..AffineInputs::default() };
        if self.cursor.eat(":") {
            let (results, equalities) = self.list("(", ")", |parser| parser.constraint(inputs))?.into_iter().unzip();
            return Ok(AffineMap { results, equalities: Some(equalities), ..map });
        }
        self.cursor.expect("->")?;
        map.results = self.list("(", ")", |parser| parser.affine_expr(inputs))?;
        Ok(map)
    }

    /// An expression to hold against zero, and whether it must equal that.
    fn constraint(&mut self, inputs: &mut AffineInputs<'a>) -> Parsed<(AffineExpr, bool)> {
        let left = self.affine_expr(inputs)?;
        let fault = self.cursor.expected("a comparison");
        let relation = ["==", ">=", "<="].into_iter().find(|relation| self.cursor.eat(relation)).ok_or(fault)?;
        let right = self.affine_expr(inputs)?;
        let [mut more, less] = if relation == "<=" { [right, left] } else { [left, right] };
        if less.0[..] != [AffineTerm::Constant(0)] {
            more.0.extend(less.0.into_iter().chain([AffineTerm::Apply(AffineOperator::Sub)]));
        }
        Ok((more, relation == "=="))
    }

    pub(super) fn affine_expr(&mut self, inputs: &mut AffineInputs<'a>) -> Parsed<AffineExpr> {
        let mut expr = AffineExpr::default();
        self.affine_chain(0, inputs, &mut expr).map(|()| expr)
    }

    /// A sum at level 0, a product at 1, and one operand after that.
    fn affine_chain(&mut self, level: usize, inputs: &mut AffineInputs<'a>, out: &mut AffineExpr) -> Parsed<()> {
        use AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul, Sub};
        let Some(operators) = [&[Add, Sub][..], &[Mul, Mod, FloorDiv, CeilDiv]].get(level).copied() else {
            return self.affine_operand(inputs, out);
        };
        self.affine_chain(level + 1, inputs, out)?;
        while let Some(&operator) = operators.iter().find(|operator| self.cursor.eat(operator.text())) {
            self.affine_chain(level + 1, inputs, out)?;
            out.0.push(AffineTerm::Apply(operator));
        }
        Ok(())
    }

    fn affine_operand(&mut self, inputs: &mut AffineInputs<'a>, out: &mut AffineExpr) -> Parsed<()> {
        let fault = self.cursor.expected("an affine expression");
        let is_number = self.cursor.byte(self.cursor.at + usize::from(self.cursor.sees("-"))).is_ascii_digit();
        let term = match self.cursor.peek() {
            _ if is_number => AffineTerm::Constant(self.cursor.integer()?),
            b'-' => {
                self.cursor.advance(1);
                self.nested(|parser| parser.affine_operand(inputs, out))?;
                AffineTerm::Negate
            }
            b'(' => {
                self.cursor.advance(1);
                self.nested(|parser| parser.affine_chain(0, inputs, out))?;
                return self.cursor.expect(")");
            }
            _ if inputs.takes_values => self.affine_value(inputs)?,
            _ => *inputs.terms.get(&(self.cursor.word()?, None)).ok_or(fault)?,
        };
        out.0.push(term);
        Ok(())
    }

    /// `%i` or `symbol(%n)`
    fn affine_value(&mut self, inputs: &mut AffineInputs<'a>) -> Parsed<AffineTerm> {
        let is_symbol = self.cursor.eat("symbol") && self.cursor.eat("(");
        let operand = self.operand()?;
        if is_symbol {
            self.cursor.expect(")")?;
        }
        Ok(*inputs.terms.entry((self.cursor.slice(operand.name), operand.number)).or_insert_with(|| {
            let known = if is_symbol { &mut inputs.symbols } else { &mut inputs.dimensions };
            known.push(operand);
            (if is_symbol { AffineTerm::Symbol } else { AffineTerm::Dimension })(known.len() - 1)
        }))
    }
}
