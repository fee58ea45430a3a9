//! The desktop window, in four layers. Each uses only those before it, and a test holds that.
//!
//! | Layer | Holds |
//! | --- | --- |
//! | `context` | what is open, and what features share. It draws nothing. |
//! | `widgets` | the look, and the controls that several features use |
//! | `features` | one pane or tool each. None knows another: they ask the shell, by message. |
//! | `shell` | tabs, bars, menus, the dock and the settings |

mod context;
mod features;
mod shell;
mod widgets;

pub use context::canvas::{Camera, GraphCanvas};
pub use context::document::Document;
pub use context::jobs::Job;
pub use context::origin::DocumentOrigin;
pub use shell::app::{App, Surroundings};
pub(crate) use shell::launch::open;
pub use shell::settings::Appearance;
pub use widgets::fonts::FallbackFonts;
