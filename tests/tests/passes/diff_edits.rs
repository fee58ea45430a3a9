//! A random program is printed with other names, in another order and in other forms. That is no difference, but
//! any one edit of its meaning is.

use fastrand::Rng;

use crate::diff_meaning::diff;

const BUFFERS: usize = 2;

/// The custom and the generic form of an op. `$0` and `$1` are values, `$m` is a buffer, and `$k` is one of the words.
struct Template {
    forms: [&'static str; 2],
    words: &'static [&'static str],
}

const fn template(custom: &'static str, generic: &'static str, words: &'static [&'static str]) -> Template {
    Template { forms: [custom, generic], words }
}

const fn one_form(text: &'static str, words: &'static [&'static str]) -> Template {
    template(text, text, words)
}

const TEMPLATES: &[Template] = &[
    template("$r = arith.$k $0, $1 : i32", r#"$r = "arith.$k"($0, $1) : (i32, i32) -> i32"#, &["subi", "divsi"]),
    template(
        "$r = arith.constant $k : i32",
        r#"$r = "arith.constant"() <{value = $k : i32}> : () -> i32"#,
        &["1", "-1"],
    ),
    template("$r = memref.load $m[] : memref<i32>", r#"$r = "memref.load"($m) : (memref<i32>) -> i32"#, &[""]),
    template("memref.store $0, $m[] : memref<i32>", r#""memref.store"($0, $m) : (i32, memref<i32>) -> ()"#, &[""]),
    template(
        "$r = call @put$m($0, $m) : (i32, memref<i32>) -> i32",
        r#"$r = "func.call"($0, $m) <{callee = @put$m}> : (i32, memref<i32>) -> i32"#,
        &[""],
    ),
    template(
        "$r = scf.execute_region -> i32 {\n$r_ = arith.$k $0, $1 : i32\nscf.yield $r_ : i32\n}",
        "$r = \"scf.execute_region\"() ({\n$r_ = arith.$k $0, $1 : i32\n\"scf.yield\"($r_) : (i32) -> ()\n}) : () -> i32",
        &["shli", "shrsi"],
    ),
    one_form(
        r#"$r = "acme.op"($0) {$k} : (i32) -> i32"#,
        &[
            "k = 1",
            "k = 1 : i32",
            "j = 1",
            "k = [1]",
            "k = array<i8: 1>",
            "k = #a.b<C>",
            "k = #a.d<C>",
            "k = #one",
            "k = #two",
        ],
    ),
    one_form("$r = acme.form $0 $k : i32", &["up", "down", "#one", "#two", r#""a b""#, r#""ab""#]),
];

#[derive(Clone)]
struct Statement {
    /// Its result is value number `id`. Value 0 is the argument.
    id: usize,
    template: usize,
    values: [usize; 2],
    buffer: usize,
    word: usize,
}

impl Statement {
    fn has(&self, hole: &str) -> bool {
        TEMPLATES[self.template].forms[0].contains(hole)
    }

    fn uses(&self, id: usize) -> bool {
        self.has("$0") && self.values[0] == id || self.has("$1") && self.values[1] == id
    }

    fn conflicts_with(&self, other: &Self) -> bool {
        let writes = |it: &Self| it.has("store") || it.has("@put");
        self.has("$m") && other.has("$m") && self.buffer == other.buffer && (writes(self) || writes(other))
    }
}

fn values_before(program: &[Statement], index: usize) -> Vec<usize> {
    program[..index].iter().filter(|it| it.has("$r")).map(|it| it.id).chain([0]).collect()
}

fn generate(random: &mut Rng) -> Vec<Statement> {
    let mut program = Vec::new();
    for id in 1..=14 {
        let template = random.usize(..TEMPLATES.len());
        let values = [(); 2].map(|()| random.choice(values_before(&program, program.len())).unwrap());
        let word = random.usize(..TEMPLATES[template].words.len());
        program.push(Statement { id, template, values, buffer: random.usize(..BUFFERS), word });
    }
    program
}

/// Every value is returned in its own place, so no edit can give the same program under other names.
fn print(program: &[Statement], random: &mut Rng) -> String {
    let mut numbers: Vec<usize> = (0..=program.len()).collect();
    random.shuffle(&mut numbers);
    let name = |id: usize| format!("%v{}", numbers[id]);
    let [one, two] = if random.bool() { ["#map", "#map1"] } else { ["#map1", "#map"] };
    let mut text = format!("{one} = affine_map<() -> (1)>\n{two} = affine_map<() -> (2)>\n");
    for buffer in 0..BUFFERS {
        text += &format!("func.func private @put{buffer}(%x: i32, %m: memref<i32>) -> i32 {{\n");
        text += "memref.store %x, %m[] : memref<i32>\nreturn %x : i32\n}\n";
    }
    let mut returned = values_before(program, program.len());
    returned.sort();
    let types = vec!["i32"; returned.len()].join(", ");
    text += &format!("func.func @main({}: i32, %m0: memref<i32>, %m1: memref<i32>) -> ({types}) {{\n", name(0));
    for statement in program {
        let template = &TEMPLATES[statement.template];
        let word = template.words[statement.word].replace("#one", one).replace("#two", two);
        let line = random.choice(template.forms).unwrap().replace("$k", &word).replace("$r", &name(statement.id));
        let line = line.replace("$0", &name(statement.values[0])).replace("$1", &name(statement.values[1]));
        let line = line.replace("@put$m", &format!("@put{}", statement.buffer));
        text += &format!("{} loc(\"{}\")\n", line.replace("$m", &format!("%m{}", statement.buffer)), random.u8(..));
    }
    text + &format!("return {} : {types}\n}}\n", returned.into_iter().map(name).collect::<Vec<_>>().join(", "))
}

fn reordered(mut program: Vec<Statement>, random: &mut Rng) -> Vec<Statement> {
    for _ in 0..60 {
        let index = random.usize(1..program.len());
        if !program[index].uses(program[index - 1].id) && !program[index].conflicts_with(&program[index - 1]) {
            program.swap(index - 1, index);
        }
    }
    program
}

/// `None` if the edit that was drawn does not apply to the op that was drawn.
fn edited(program: &[Statement], random: &mut Rng) -> Option<(usize, Vec<Statement>)> {
    let mut edited = program.to_vec();
    let index = random.usize(1..program.len());
    let [earlier, statement] = [&program[index - 1], &program[index]];
    let kind = random.usize(..5);
    match kind {
        0 => {
            let others = (0..TEMPLATES[statement.template].words.len()).filter(|&word| word != statement.word);
            edited[index].word = random.choice(others.collect::<Vec<_>>())?;
        }
        1 if statement.has("$0") => {
            edited[index].values[0] =
                random.choice(values_before(program, index)).filter(|&it| it != statement.values[0])?;
        }
        2 if statement.has("$1") && statement.values[0] != statement.values[1] => edited[index].values.reverse(),
        3 if statement.has("$m") => edited[index].buffer = (statement.buffer + 1) % BUFFERS,
        4 if statement.conflicts_with(earlier) && !statement.uses(earlier.id) => {
            let is_same_store = !statement.has("$r") && !earlier.has("$r") && statement.values[0] == earlier.values[0];
            (!is_same_store).then(|| edited.swap(index - 1, index))?;
        }
        _ => return None,
    }
    Some((kind, edited))
}

#[test]
fn names_order_and_form_are_no_difference_but_any_one_edit_is() {
    let mut edits_by_kind = [0; 5];
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let program = generate(random);
        let before = print(&program, random);
        let same = print(&reordered(program.clone(), random), random);
        assert_eq!(diff(&before, &same).counts().to_string(), "no change", "seed {seed}:\n{before}\n{same}");
        for _ in 0..20 {
            let Some((kind, program)) = edited(&program, random) else { continue };
            let after = print(&reordered(program, random), random);
            assert!(diff(&before, &after).counts().total() > 0, "seed {seed}:\n{before}\n{after}");
            edits_by_kind[kind] += 1;
        }
    }
    assert!(edits_by_kind.iter().all(|&count| count >= 20), "{edits_by_kind:?}");
}
