//! Drops that winit passes over on X11: it takes `file:///path`, but not `file://localhost/path`.
//!
//! winit still has the list of URIs put in a property of the window, where a second connection can read it.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask, KeyButMask};

use crate::window::context::paths;

const POINTER_POLL: Duration = Duration::from_millis(20);

/// Calls `dropped` for each such drop, and returns only when the window or the display has gone.
pub(super) fn listen(window: u32, dropped: impl Fn(Vec<PathBuf>)) -> Result<(), Box<dyn Error>> {
    let (display, _) = x11rb::connect(None)?;
    let selection = display.intern_atom(false, b"XdndSelection")?.reply()?.atom;
    let wanted = ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE);
    display.change_window_attributes(window, &wanted)?.check()?;
    loop {
        if !matches!(display.wait_for_event()?, Event::PropertyNotify(change) if change.atom == selection) {
            continue;
        }
        let list = display.get_property(false, window, selection, AtomEnum::ANY, 0, u32::MAX / 4)?.reply()?.value;
        let list = String::from_utf8(list).unwrap_or_default();
        let is_passed_over = list.lines().any(|uri| !uri.starts_with("file:///"));
        let paths: Option<Vec<_>> = list.lines().map(paths::of_uri).collect();
        if let Some(paths) = paths.filter(|_| is_passed_over)
            && is_released_over(window, &display)?
        {
            dropped(paths);
        }
    }
}

/// Waits for the drag to end, of which only winit's connection is told.
fn is_released_over(window: u32, display: &impl Connection) -> Result<bool, Box<dyn Error>> {
    let mut pointer = display.query_pointer(window)?.reply()?;
    while pointer.mask.intersects(KeyButMask::BUTTON1 | KeyButMask::BUTTON2 | KeyButMask::BUTTON3) {
        std::thread::sleep(POINTER_POLL);
        pointer = display.query_pointer(window)?.reply()?;
    }
    let mut under = pointer.root;
    while under != window && under != x11rb::NONE {
        under = display.query_pointer(under)?.reply()?.child;
    }
    Ok(under == window)
}
