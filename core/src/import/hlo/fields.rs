//! The forms that attributes take in HLO, and their spellings in StableHLO.

use super::literal;
use super::scanner::{Scanned, Scanner};
use super::statement::Translation;
use crate::import::spelling::{dense, dense_array, joined};

/// The parts of a window, each with its value where it is left out.
const WINDOW: [(&str, i64); 5] =
    [("size", 1), ("stride", 1), ("lhs_dilate", 1), ("rhs_dilate", 1), ("rhs_reversal", 0)];

/// Rows that are too short are filled with -1.
pub(super) fn table(rows: &[Vec<i64>], least_width: usize) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0).max(least_width);
    let cells = rows.iter().flat_map(|row| (0..width).map(|column| row.get(column).copied().unwrap_or(-1)));
    dense(&Vec::from_iter(cells), &[rows.len(), width], "i64")
}

/// One of these words, in capitals.
pub(super) fn one_of(scanner: &mut Scanner, words: &str) -> Scanned<String> {
    let known = |word: &&str| words.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let word = scanner.attempt(|scanner| scanner.name().ok().filter(known));
    word.map(str::to_uppercase).ok_or_else(|| scanner.expected(&format!("one of {}", words.replace(' ', ", "))))
}

pub(super) fn boolean(scanner: &mut Scanner) -> Scanned<bool> {
    Ok(one_of(scanner, "true false")? == "TRUE")
}

/// `1_2x3_4`: for each axis, from `least` to `most` numbers.
fn by_axis(scanner: &mut Scanner, least: usize, most: usize) -> Scanned<Vec<Vec<i64>>> {
    let mut axes = Vec::new();
    while axes.is_empty() || scanner.touches("x") && scanner.eat("x") {
        let mut numbers = vec![scanner.integer()?];
        while numbers.len() < least || numbers.len() < most && scanner.touches("_") {
            scanner.expect("_")?;
            numbers.push(scanner.integer()?);
        }
        axes.push(numbers);
    }
    Ok(axes)
}

fn column(rows: &[Vec<i64>], index: usize) -> Vec<i64> {
    rows.iter().map(|row| row.get(index).copied().unwrap_or(0)).collect()
}

#[derive(Default)]
struct HloWindow {
    /// One for each part of `WINDOW`.
    lists: [Vec<i64>; 5],
    padding: Vec<Vec<i64>>,
}

fn window(scanner: &mut Scanner) -> Scanned<HloWindow> {
    let whole = *scanner;
    let mut lists: [Option<Vec<i64>>; 5] = Default::default();
    let mut padding = None;
    let mut rank = None;
    for (key, value) in scanner.entries()? {
        let mut value = whole.over(value);
        let place = WINDOW.iter().position(|(name, _)| *name == key);
        if place.is_none() && key != "pad" {
            return Err(value.fault(format!("a window has no `{key}`")));
        }
        let start = value;
        let axes = if place.is_some() { by_axis(&mut value, 1, 1)? } else { by_axis(&mut value, 2, 2)? };
        value.expect_end()?;
        if *rank.get_or_insert(axes.len()) != axes.len() {
            return Err(start.fault(format!("`{key}` has {} axes, unlike the rest of the window", axes.len())));
        }
        match place {
            Some(place) => lists[place] = Some(column(&axes, 0)),
            None => padding = Some(axes),
        }
    }
    let rank = rank.unwrap_or(0);
    let lists = std::array::from_fn(|place| lists[place].take().unwrap_or(vec![WINDOW[place].1; rank]));
    Ok(HloWindow { lists, padding: padding.unwrap_or_default() })
}

/// `b01f_01io->b01f` is `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`.
fn dimension_labels(scanner: &mut Scanner) -> Scanned<String> {
    let mut parts = Vec::new();
    for (letters, then) in [("bf", "_"), ("io", "->"), ("bf", "")] {
        let labels = scanner.attempt(|scanner| {
            let labels: Vec<char> = scanner.take_while(|byte| byte.is_ascii_alphanumeric()).chars().collect();
            let mut wanted = letters.chars().chain('0'..='9').take(labels.len());
            ((2..=12).contains(&labels.len()) && wanted.all(|label| labels.contains(&label))).then_some(labels)
        });
        parts.push(joined(
            labels.ok_or_else(|| scanner.expected(&format!("`{letters}` and a digit for each other axis")))?,
        ));
        scanner.expect(then)?;
    }
    Ok(format!("#stablehlo.conv<[{}]x[{}]->[{}]>", parts[0], parts[1], parts[2]))
}

/// `[start:limit]` or `[start:limit:stride]`
fn range(scanner: &mut Scanner) -> Scanned<Vec<i64>> {
    scanner.expect("[")?;
    let start = scanner.integer()?;
    scanner.expect(":")?;
    let range = vec![start, scanner.integer()?, if scanner.eat(":") { scanner.integer()? } else { 1 }];
    scanner.expect("]").map(|()| range)
}

/// Each of these takes the attribute `from`, and gives the op the attribute `to`.
impl Translation<'_, '_, '_> {
    pub(super) fn integers(&mut self, from: &str, to: &str) -> Scanned<()> {
        let list = self.required(from, Scanner::integers)?;
        self.set(to, dense_array("i64", &list));
        Ok(())
    }

    pub(super) fn integer(&mut self, from: &str, to: &str, ty: &str) -> Scanned<()> {
        let number = self.required(from, Scanner::integer)?;
        self.set(to, format!("{number} : {ty}"));
        Ok(())
    }

    /// From `dimensions={1}`.
    pub(super) fn axis(&mut self, to: &str) -> Scanned<i64> {
        let axis = self.required("dimensions", |scanner| {
            let axis = scanner.expect("{").and_then(|()| scanner.integer())?;
            scanner.expect("}").map(|()| axis)
        })?;
        self.set(to, format!("{axis} : i64"));
        Ok(axis)
    }

    pub(super) fn flag(&mut self, name: &str, usual: bool) -> Scanned<()> {
        let flag = self.optional(name, boolean)?.unwrap_or(usual);
        self.set(name, flag);
        Ok(())
    }

    pub(super) fn float(&mut self, name: &str) -> Scanned<()> {
        let mut number = String::new();
        self.required(name, |scanner| {
            let spelled = scanner.attempt(|scanner| literal::decimal(scanner.take_while(|_| true), &mut number));
            spelled.ok_or_else(|| scanner.expected("a number"))
        })?;
        self.set(name, format!("{number} : f32"));
        Ok(())
    }

    /// The case of one of StableHLO's enums, which has the attribute's name, and no `rng_` before its words.
    pub(super) fn choice(&mut self, from: &str, to: &str, words: &str) -> Scanned<()> {
        let word = self.required(from, |scanner| one_of(scanner, words))?;
        self.set(to, format!("#stablehlo<{to} {}>", word.trim_start_matches("RNG_")));
        Ok(())
    }

    pub(super) fn string(&mut self, name: &str) {
        if let Some(value) = self.take(name) {
            self.set(name, super::statement::text(value));
        }
    }

    /// A record of lists of axes. Its fields are given as `hlo_name=mlir_name`, or by the one name that they have.
    pub(super) fn axes_record(&mut self, fields: &str) -> Scanned<Vec<String>> {
        let mut record = Vec::new();
        for field in fields.split_whitespace() {
            let (from, to) = field.split_once('=').unwrap_or((field, field));
            let axes = self.optional(from, Scanner::integers)?.filter(|axes| !axes.is_empty());
            record.extend(axes.map(|axes| format!("{to} = [{}]", joined(&axes))));
        }
        Ok(record)
    }

    pub(super) fn precision(&mut self, dialect: &str) -> Scanned<()> {
        let list =
            |scanner: &mut Scanner| scanner.list(["{", "}"], |it| one_of(it, "default high highest packed_nibble"));
        let words = self.optional("operand_precision", list)?.unwrap_or_default();
        if words.iter().any(|word| word == "PACKED_NIBBLE") {
            self.doubt = Some("the precision `packed_nibble` is not supported".into());
        } else if !words.is_empty() {
            let cases: Vec<_> = words.iter().map(|word| format!("#{dialect}<precision {word}>")).collect();
            self.set("precision_config", format!("[{}]", cases.join(", ")));
        }
        Ok(())
    }

    /// `names` are what the op calls the parts of `WINDOW`; an empty one is a part that it cannot have.
    pub(super) fn window(&mut self, names: [&str; 5]) -> Scanned<()> {
        let HloWindow { lists, padding } = self.optional("window", window)?.unwrap_or_default();
        for ((name, list), (part, usual)) in names.into_iter().zip(lists).zip(WINDOW) {
            let is_usual = list.iter().all(|&value| value == usual);
            match name {
                "" if !is_usual && part != "size" => {
                    self.doubt = Some(format!("`{part}` is not supported in this window"))
                }
                "window_dimensions" => self.set(name, dense_array("i64", &list)),
                _ if is_usual || name.is_empty() => {}
                "window_reversal" => self.set(name, dense_array("i1", list.iter().map(|&it| it != 0))),
                _ => self.set(name, dense_array("i64", &list)),
            }
        }
        if padding.iter().flatten().any(|&size| size != 0) {
            self.set("padding", table(&padding, 2));
        }
        Ok(())
    }

    pub(super) fn convolution(&mut self) -> Scanned<()> {
        let labels = self.required("dim_labels", dimension_labels)?;
        self.set("dimension_numbers", labels);
        for name in ["feature_group_count", "batch_group_count"] {
            let count = self.optional(name, Scanner::integer)?.unwrap_or(1);
            self.set(name, format!("{count} : i64"));
        }
        self.precision("stablehlo")?;
        self.window(["", "window_strides", "lhs_dilation", "rhs_dilation", "window_reversal"])
    }

    fn columns(&mut self, rows: &[Vec<i64>], names: [&str; 3]) {
        names.into_iter().enumerate().for_each(|(index, name)| self.set(name, dense_array("i64", column(rows, index))));
    }

    pub(super) fn padding(&mut self) -> Scanned<()> {
        let is_scalar = self.array()?.extents.is_empty();
        let axes = if is_scalar { Vec::new() } else { self.required("padding", |scanner| by_axis(scanner, 2, 3))? };
        self.columns(&axes, ["edge_padding_low", "edge_padding_high", "interior_padding"]);
        Ok(())
    }

    pub(super) fn ranges(&mut self) -> Scanned<()> {
        let ranges = self.required("slice", |scanner| scanner.list(["{", "}"], range))?;
        self.columns(&ranges, ["start_indices", "limit_indices", "strides"]);
        Ok(())
    }
}
