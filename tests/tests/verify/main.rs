//! `verify`, on devices that are our own evaluator with an altered model.

mod faults;
mod forms;
mod gaps;

use mlirscope_core::tensor::{DType, Tensor, read_arrays, write_npz};
use mlirscope_tests::{Reply, Scratch, mlirscope};
use serde_json::Value;

/// A model, and every value of a device's run of it by SSA name.
struct Rig {
    scratch: Scratch,
    model: String,
    tensors: Vec<(String, Tensor)>,
}

fn example(name: &str) -> &'static str {
    mlirscope_assets::example(name).unwrap().text()
}

/// With one text replaced in the line that defines a value.
fn altered(model: &str, value: &str, from: &str, to: &str) -> String {
    let line = model.lines().find(|line| line.trim_start().starts_with(&format!("%{value} ="))).unwrap();
    assert!(line.contains(from), "{line}");
    model.replace(line, &line.replace(from, to))
}

fn npy(descr: &str, shape: &[usize], bytes: &[u8]) -> Vec<u8> {
    let sizes: String = shape.iter().map(|size| format!("{size},")).collect();
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({sizes}), }}\n");
    [&b"\x93NUMPY\x01\x00"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes(), bytes].concat()
}

fn f32_bytes(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as f32).to_le_bytes()).collect()
}

fn raw(tensor: &Tensor) -> Vec<u8> {
    if tensor.dtype() == DType::I8 {
        tensor.ints().iter().map(|&it| it as u8).collect()
    } else {
        f32_bytes(&tensor.floats())
    }
}

impl Rig {
    /// `flags` are for the device's run.
    fn with_flags(model: &str, device: &str, flags: &[&str]) -> Self {
        let scratch = Scratch::default();
        let trace = scratch.path("trace.npz");
        let reply = mlirscope(&[&["run", &scratch.file("device.mlir", device), "--trace", &trace], flags].concat());
        let mut tensors = read_arrays(trace.as_ref()).unwrap_or_else(|_| panic!("{reply:?}"));
        tensors.retain(|(name, _)| !name.ends_with("weights") && !name.ends_with("bias") && name != "axes");
        Self { model: scratch.file("model.mlir", model), scratch, tensors }
    }

    fn new(model: &str, device: &str) -> Self {
        Self::with_flags(model, device, &[])
    }

    fn sound(model: &str) -> Self {
        Self::new(model, model)
    }

    fn only(mut self, names: &[&str]) -> Self {
        self.tensors.retain(|(name, _)| names.contains(&&**name));
        self
    }

    fn tensor(&self, name: &str) -> &Tensor {
        &self.tensors.iter().find(|it| it.0 == name).unwrap().1
    }

    /// Edits the stored values of one captured tensor, and of none after it.
    fn edit(&mut self, name: &str, edit: impl Fn(usize, f64) -> f64) {
        let old = self.tensor(name);
        let values: Vec<f64> = old.floats().iter().enumerate().map(|(index, &value)| edit(index, value)).collect();
        let bytes = match old.dtype() {
            DType::I8 => npy("|i1", old.shape(), &values.iter().map(|&it| it as i8 as u8).collect::<Vec<_>>()),
            _ => npy("<f4", old.shape(), &f32_bytes(&values)),
        };
        let new = read_arrays(self.scratch.file("edited.npy", bytes).as_ref()).unwrap().remove(0).1;
        self.tensors.iter_mut().find(|it| it.0 == name).unwrap().1 = new;
    }

    fn against(&self, capture: &str, flags: &[&str]) -> Reply {
        mlirscope(&[&["verify", &self.model, "--against", capture], flags].concat())
    }

    fn verify(&self, flags: &[&str]) -> Reply {
        let mut bytes = Vec::new();
        write_npz(&self.tensors, &mut bytes).unwrap();
        self.against(&self.scratch.file("capture.npz", bytes), flags)
    }

    /// A folder with the file that `write` names and fills for each tensor.
    fn folder(&self, name: &str, write: impl Fn(&str, &Tensor) -> (String, Vec<u8>)) -> String {
        for (file, bytes) in self.tensors.iter().map(|(value, tensor)| write(value, tensor)) {
            let path = std::path::Path::new(&self.scratch.path(name)).join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        self.scratch.path(name)
    }

    #[track_caller]
    fn culprit(&self) -> Value {
        let reply = self.verify(&["--json"]);
        assert_eq!(reply.status, 1, "{reply:?}");
        reply.json()["culprit"].take()
    }
}

#[track_caller]
fn assert_says(reply: &Reply, status: u8, text: &str) {
    assert!(reply.status == status && (reply.out.contains(text) || reply.err.contains(text)), "{text:?}: {reply:#?}");
}

const AGREES: &str = "The device agrees with the model";
