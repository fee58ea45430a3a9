//! Tensors as people type them, and as Python, NumPy, JAX, PyTorch and TensorFlow print them.

use regex::{Regex, regex};

use super::{Complex, DType, Element, FloatFormat, Result, Tensor, count, ensure, invalid, room_for};

const RAGGED: &str = "the lists differ in length or depth";
const DEEPEST: usize = 64;

/// A literal's values in row-major order, still as text, and the shape that its brackets give.
pub(crate) struct TensorLiteral<'a> {
    /// A complex number is two.
    words: Vec<&'a str>,
    shape: Vec<usize>,
}

impl Tensor {
    /// Reads `3`, `[[1, 2], [3, 4]]`, `array([0. 1.])`, `1+2j` or `"text"`. A quantized type takes its stored integers.
    pub fn parse(text: &str, element: impl Into<Element>) -> Result<Self> {
        let element = element.into();
        TensorLiteral::read(text, element.dtype)?.to_tensor(element)
    }
}

impl<'a> TensorLiteral<'a> {
    pub(crate) fn read(text: &'a str, dtype: DType) -> Result<Self> {
        let text = text.trim();
        ensure!(!text.is_empty(), "the value is empty");
        // The frames around TensorFlow's `repr`, PyTorch's parameters and MLIR's constants.
        let frame =
            regex!(r"(?s)^(?:<tf\.[^\[]*?numpy=(.*)>|Parameter containing:(.*)|dense<(.*?)>(?:\s*:\s*[a-z]+<.*>)?)$");
        let framed = frame.captures(text).and_then(|found| found.iter().skip(1).flatten().next());
        let rest = framed.map_or(text, |inner| inner.as_str());
        let mut reader = LiteralReader { rest, dtype, words: Vec::new(), shape: Vec::new(), rank: None, stated: None };
        reader.item(0, 0)?;
        let rest = reader.rest.trim();
        ensure!(rest.is_empty(), "unexpected `{rest:.20}` after the value; a list goes in brackets, as `[1, 2.5]`");
        // The brackets of an empty array do not show its other sizes.
        let stated = reader.stated.filter(|shape| reader.words.is_empty() && count(shape) == 0);
        Ok(Self { shape: stated.unwrap_or_else(|| reader.shape.into_iter().flatten().collect()), words: reader.words })
    }

    /// Whether any number is written as a float is: `0.5`, `1.`, `1e3`, `nan`.
    pub(crate) fn has_floats(&self) -> bool {
        self.words.iter().any(|word| bare(word).parse::<i128>().is_err())
    }

    pub(crate) fn to_tensor(&self, element: Element) -> Result<Tensor> {
        let dtype = element.dtype;
        room_for(&self.shape, dtype)?;
        let refuse = |word: &str| invalid!("`{word:.40}` is not a value of type {dtype}");
        let words = self.words.iter().copied();
        match dtype {
            DType::String => Tensor::from_strings(&self.shape, words.map(|word| unescape(word).into()).collect()),
            DType::Float(kind) | DType::Complex(kind) => {
                let fits = |value: &f64| !value.is_finite() || FloatFormat::of(kind).round(*value).is_finite();
                let number = |word| bare(word).parse().ok().filter(fits).ok_or_else(|| refuse(word));
                let values: Vec<f64> = words.map(number).collect::<Result<_>>()?;
                if dtype.is_float() {
                    return Tensor::from_floats(element, &self.shape, &values);
                }
                let values: Vec<_> = values.chunks_exact(2).map(|pair| Complex::new(pair[0], pair[1])).collect();
                Tensor::from_lanes(element, &self.shape, &values)
            }
            _ => {
                let (least, most) = dtype.int_range();
                let number = |word| whole(word).filter(|it| (least..=most).contains(it)).ok_or_else(|| refuse(word));
                let values: Vec<i64> = words.map(|word| Ok(number(word)? as i64)).collect::<Result<_>>()?;
                Tensor::from_ints(element, &self.shape, &values)
            }
        }
    }
}

/// A number as Rust reads it, from `-np.inf`, `True`, `np.False_` or a typographic minus.
fn bare(word: &str) -> String {
    let (sign, rest) = word.strip_prefix(['-', '−']).map_or(("", word), |rest| ("-", rest));
    let modules = ["np.", "jnp.", "numpy.", "math.", "torch."];
    match modules.iter().find_map(|module| rest.strip_prefix(module)).unwrap_or(rest) {
        "true" | "True" | "True_" => format!("{sign}1"),
        "false" | "False" | "False_" => format!("{sign}0"),
        rest => format!("{sign}{rest}"),
    }
}

/// `3`, or `3.` and `3e2` while a float holds them exactly.
fn whole(word: &str) -> Option<i128> {
    let word = bare(word);
    let is_exact = |value: &f64| value.fract() == 0.0 && value.abs() < 2f64.powi(53);
    word.parse().ok().or_else(|| word.parse().ok().filter(is_exact).map(|value: f64| value as i128))
}

/// Python's escapes are rewritten as MLIR's, which are two hex digits for a byte.
fn unescape(word: &str) -> Vec<u8> {
    let escape = regex!(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(r)|\\)");
    let rewritten = escape.replace_all(word, |found: &regex::Captures| {
        let character = found.get(2).and_then(|code| char::from_u32(u32::from_str_radix(code.as_str(), 16).ok()?));
        match (found.get(1), character, found.get(3)) {
            (Some(byte), ..) => format!("\\{}", byte.as_str()),
            (_, Some(character), _) => character.to_string().bytes().map(|byte| format!("\\{byte:02X}")).collect(),
            (.., Some(_)) => "\\0D".into(),
            _ => found[0].to_owned(),
        }
    });
    crate::ir::unescape(&rewritten)
}

struct LiteralReader<'a> {
    rest: &'a str,
    dtype: DType,
    words: Vec<&'a str>,
    /// The size at each depth, once a list has closed there.
    shape: Vec<Option<usize>>,
    rank: Option<usize>,
    /// A wrapper's `shape=`.
    stated: Option<Vec<usize>>,
}

impl<'a> LiteralReader<'a> {
    fn eat(&mut self, mark: &str) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn eat_match(&mut self, pattern: &Regex) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let (found, rest) = text.split_at(pattern.find(text)?.end());
        self.rest = rest;
        Some(found)
    }

    fn word(&mut self) -> Result<&'a str> {
        let opening = ["\"", "'", "b\"", "b'"].into_iter().find(|opening| self.eat(opening));
        let quote = opening.map(|opening| opening.trim_start_matches('b'));
        let text = if quote.is_some() { self.rest } else { self.rest.trim_start() };
        let mut escaped = false;
        let end = text.find(|c: char| match quote {
            Some(quote) => {
                let closes = quote.starts_with(c) && !escaped;
                escaped = c == '\\' && !escaped;
                closes
            }
            None => c.is_whitespace() || "[](),".contains(c),
        });
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        self.rest = rest;
        ensure!(quote.map_or(!word.is_empty(), |quote| self.eat(quote)), "expected a value at `{text:.20}`");
        let is_gap = quote.is_none() && matches!(word, "..." | "…");
        ensure!(!is_gap, "`...` stands for values that were not printed; save the array as an .npy file");
        Ok(word)
    }

    /// `(1, 2)`, `(1+2j)`, `1+2j`, `2j`, or `1. +2.j` as NumPy pads it.
    fn complex(&mut self) -> Result<[&'a str; 2]> {
        let padded = regex!(r"^[-+](?:[0-9.]+(?:e[-+]?[0-9]+)?|nan|inf) *j");
        let is_enclosed = self.eat("(");
        let word = self.word()?;
        let parts = if let Some(both) = word.strip_suffix('j') {
            let mut signs = both.rmatch_indices(['+', '-']).map(|(at, _)| at);
            let sign = signs.find(|&at| at > 0 && !both[..at].ends_with(['e', 'E']));
            sign.map_or(["0", both], |at| [&both[..at], &both[at..]])
        } else if is_enclosed && self.eat(",") {
            [word, self.word()?]
        } else {
            [word, self.eat_match(padded).map_or("0", |imaginary| imaginary.trim_end_matches(['j', ' ']))]
        };
        ensure!(!is_enclosed || self.eat(")"), "a complex number is `1+2j` or `(1, 2)`");
        Ok(parts)
    }

    fn item(&mut self, depth: usize, wrappers: usize) -> Result<()> {
        ensure!(depth + wrappers < DEEPEST, "the lists nest more than {DEEPEST} deep");
        // What wraps a value without changing it: `np.array(`, `tensor(`, `np.float32(`. Not `zeros(` or `range(`.
        let wrapper = regex!(
            r"(?x)^(?:[a-z]+\.)*
            (?:(?:as)?array|(?:Device)?Array|[tT]ensor|constant|(?:b?float|u?int|complex)[0-9]*|(?:bool|str|bytes)_?)\("
        );
        if self.eat_match(wrapper).is_some() {
            self.item(depth, wrappers + 1)?;
            // What follows the value in a wrapper: `, dtype=dtype(bfloat16), shape=(0, 3))`.
            let keywords = self.eat_match(regex!(r"^(?:,\s*[a-z_]+=(?:[^(),]|\([^()]*\))+)*,?\s*\)"));
            let keywords = keywords.ok_or_else(|| invalid!("expected `)` at `{:.20}`", self.rest.trim()))?;
            let sizes = regex!(r"(?:shape|size)=\(([0-9, ]*)\)").captures(keywords);
            self.stated = sizes.map(|found| found[1].split(',').filter_map(|size| size.trim().parse().ok()).collect());
            return Ok(());
        }
        if self.eat("[") {
            return self.list("]", depth, wrappers);
        }
        if !self.dtype.is_complex() && self.eat("(") {
            return self.list(")", depth, wrappers);
        }
        ensure!(*self.rank.get_or_insert(depth) == depth && self.shape.len() == depth, "{RAGGED}");
        if self.dtype.is_complex() {
            let parts = self.complex()?;
            self.words.extend(parts);
        } else {
            let word = self.word()?;
            self.words.push(word);
        }
        Ok(())
    }

    fn list(&mut self, close: &str, depth: usize, wrappers: usize) -> Result<()> {
        ensure!(self.rank.is_none_or(|rank| depth < rank), "{RAGGED}");
        self.shape.resize(self.shape.len().max(depth + 1), None);
        let mut size = 0;
        // A list has commas throughout or none, so that `[1,5 2,5]` is not taken for four numbers.
        let mut has_commas = None;
        while !self.eat(close) {
            self.item(depth + 1, wrappers)?;
            size += 1;
            let comma = self.eat(",");
            let rest = self.rest.trim_start();
            let is_even = rest.starts_with(close) || !rest.is_empty() && *has_commas.get_or_insert(comma) == comma;
            ensure!(is_even, "expected `{close}`, or items parted all by commas or all by spaces, at `{rest:.20}`");
        }
        ensure!(*self.shape[depth].get_or_insert(size) == size, "{RAGGED}");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::FloatKind;

    const C64: DType = DType::Complex(FloatKind::F32);

    #[test]
    fn a_literal_gives_its_shape_and_values_however_it_was_printed() {
        for (text, dtype, expected) in [
            ("[[1, -2.5], [inf, 0.1]]", DType::Float(FloatKind::F16), "2×2 [1.0, -2.5, inf, 0.1]"),
            ("[[0. 1.]\n [2. 3.]]", DType::F32, "2×2 [0.0, 1.0, 2.0, 3.0]"),
            ("array([1.e-09,    nan,   -inf])", DType::F32, "3 [1e-9, NaN, -inf]"),
            ("Array(2., dtype=float32, weak_type=True)", DType::F32, "scalar 2.0"),
            ("array([1, 2], dtype=dtype(bfloat16))", DType::F32, "2 [1.0, 2.0]"),
            ("tensor([[1., 2.]], device='cuda:0', grad_fn=<AddBackward0>)", DType::F32, "1×2 [1.0, 2.0]"),
            ("tf.Tensor([1 2], shape=(2,), dtype=int32)", DType::I32, "2 [1, 2]"),
            ("<tf.Tensor: shape=(1,), dtype=int32, numpy=array([7], dtype=int32)>", DType::I32, "1 [7]"),
            ("dense<[1, 2]> : tensor<2xi32>", DType::I32, "2 [1, 2]"),
            ("[np.float32(1.5), -np.inf, float('nan'), −2]", DType::F32, "4 [1.5, -inf, NaN, -2.0]"),
            ("array([], shape=(0, 3), dtype=float32)", DType::F32, "0×3 []"),
            ("((1., 2), (3e2, 4),)", DType::I32, "2×2 [1, 2, 300, 4]"),
            ("[True, false, np.True_,]", DType::Bool, "3 [true, false, true]"),
            ("18446744073709551615", DType::UInt(64), "scalar 18446744073709551615"),
            (
                "[(1, 2), (1+2j), -2j, 3, 1e-1-1e+1j]",
                C64,
                "5 [(1.0, 2.0), (1.0, 2.0), (0.0, -2.0), (3.0, 0.0), (0.1, -10.0)]",
            ),
            ("[  1.  +2.j 100.+200.j]", C64, "2 [(1.0, 2.0), (100.0, 200.0)]"),
            (
                r#"["a\"b", "", 'it\'s', b'\x41\\x41', "\u00e9"]"#,
                DType::String,
                r#"5 ["a\"b", "", "it's", "A\\x41", "é"]"#,
            ),
        ] {
            let tensor = Tensor::parse(text, dtype).unwrap_or_else(|cause| panic!("{text}: {cause}"));
            assert_eq!(format!("{} {tensor}", crate::tensor::shape_text(tensor.shape())), expected);
        }
    }

    #[test]
    fn a_wrong_or_ambiguous_literal_is_refused() {
        let ragged = ["[[1], [2, 3]]", "[1, [2]]", "[[1], 2]", "[1", "", "[1,,2]"];
        let misleading = ["1 2", "1,5", "128", "1.5", "[1,5 2,5]", "[0, 1, ..., 9]", "np.zeros(3)", "array([1], 2)"];
        for text in ragged.into_iter().chain(misleading).chain([&*"array(".repeat(10_000)]) {
            assert!(Tensor::parse(text, DType::I8).is_err(), "{text}");
        }
        assert!(Tensor::parse("1e39", DType::F32).is_err());
    }
}
