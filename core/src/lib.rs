//! Reads, draws, evaluates and compares MLIR, without LLVM and without a window.
//!
//! This crate is internal to mlirscope. What is public is so for the app and the tests, and changes with any release.
//!
//! ```
//! let module = mlirscope_core::syntax::parse_text(r#"%0 = "tf.Const"() : () -> tensor<2xf32>"#)?;
//! let constant = module.root().children().next().unwrap();
//! assert_eq!(constant.result(0).unwrap().ty().shape(), Some(&[2][..]));
//! # Ok::<(), mlirscope_core::source::OpenError>(())
//! ```

pub mod analysis;
mod dialects;
pub mod editor;
pub mod escaping;
pub mod eval;
pub mod files;
pub mod import;
pub mod ir;
mod kernels;
pub mod ops;
mod progress;
pub mod report;
pub mod source;
pub mod syntax;
pub mod tensor;
pub mod tool;
pub mod view;
pub mod wording;

pub use progress::{Cancelled, Progress};
