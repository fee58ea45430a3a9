//! Writing what is on screen: as a picture, or as MLIR text.

pub(crate) mod mlir;
pub(crate) mod picture;
