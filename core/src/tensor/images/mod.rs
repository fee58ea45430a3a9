//! Images as tensors, and tensors as pictures.

mod layout;
mod photo;
mod picture;
mod scaling;

pub(crate) use photo::Photo;
pub use picture::TensorPicture;
pub use scaling::PixelScaling;
