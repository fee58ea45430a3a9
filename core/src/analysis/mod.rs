//! What can be found out about a module, a pair of them, or a pipeline. Knows no picture, window or command line.

pub mod accuracy;
pub mod bisect;
pub mod contrast;
pub mod diff;
pub mod dump;
pub mod headroom;
pub mod history;
pub mod reduce;
pub mod review;
pub mod slice;
pub mod through;
pub mod verify;
pub mod weights;
