//! Extracting, reducing, and the folders that they write.

mod buffers;
mod extracting;
#[cfg(unix)]
mod failures;
mod findings;
mod folders;
mod reducing;

use mlirscope_core::tensor::read_npz;
use mlirscope_tests::{Reply, Scratch, mlirscope};

const T: &str = "tensor<3xf32>";

/// A function of `%x`. `T` in its body stands for its type.
fn function(body: &str) -> String {
    format!("func.func @main(%x: T) -> T {{\n{body}\n}}\n")
        .replace(" T", &format!(" {T}"))
        .replace("(T", &format!("({T}"))
}

/// The folder that a command wrote.
struct Folder {
    scratch: Scratch,
    reply: Reply,
}

impl Folder {
    /// `FILE` among the words is a file with these contents, and `OUT` the folder.
    fn of(contents: impl AsRef<[u8]>, words: &[&str]) -> Self {
        let scratch = Scratch::default();
        let file = scratch.file("given", contents);
        let out = scratch.path("out");
        let words: Vec<&str> = words
            .iter()
            .map(|&word| {
                if word == "FILE" {
                    &file
                } else if word == "OUT" {
                    &out
                } else {
                    word
                }
            })
            .collect();
        Self { reply: mlirscope(&words), scratch }
    }

    fn path(&self, name: &str) -> String {
        self.scratch.path(&format!("out/{name}"))
    }

    #[track_caller]
    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}, {:?}", self.reply))
    }

    #[track_caller]
    fn arrays(&self, name: &str) -> Vec<Vec<f64>> {
        let file =
            std::fs::File::open(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}, {:?}", self.reply));
        read_npz(file).unwrap().iter().map(|(_, tensor)| tensor.floats().into_owned()).collect()
    }

    /// The short names of the ops in a module, but for its functions, constants and terminators.
    fn ops(&self, name: &str) -> Vec<String> {
        let module = mlirscope_core::syntax::parse_text(&self.text(name)).unwrap();
        assert_eq!(module.diagnostics(), [], "{}", self.text(name));
        let is_end = |name: &str| ["return", "yield", "fetch"].contains(&name);
        let working = module.ops().filter(|op| !op.is_module() && !op.is_function() && !op.is_constant());
        working.map(|op| op.short_name().to_owned()).filter(|name| !is_end(name)).collect()
    }

    /// Runs the report's last command on the folder's files.
    fn again(&self) -> Reply {
        let report = self.text("report.md");
        let command = report.lines().rfind(|line| line.starts_with("mlirscope ")).unwrap();
        let in_folder =
            |word: &str| if word.ends_with(".npz") || word.ends_with(".mlir") { self.path(word) } else { word.into() };
        let words: Vec<String> = command.split(' ').skip(1).map(in_folder).collect();
        mlirscope(&Vec::from_iter(words.iter().map(String::as_str)))
    }
}
