//! Starting the native window.

use std::path::PathBuf;
use std::sync::mpsc;

use eframe::egui;
use mlirscope_assets::{EXAMPLES, ICON_PNG};
use mlirscope_core::tool::Tool;

use super::app::{App, Surroundings};
use super::settings;
use crate::window::context::origin::DocumentOrigin;
use crate::window::widgets::fonts::FallbackFonts;

/// The name that the desktop matches with `mlirscope.desktop`.
const APP_ID: &str = "mlirscope";
const SMALLEST: egui::Vec2 = egui::vec2(720.0, 440.0);
const LARGEST: egui::Vec2 = egui::vec2(7680.0, 4320.0);
const WITHOUT_WINDOW: &str = "`mlirscope export FILE -o OUT.png` draws without one";

/// Opens the window on these files or folders, and returns when it closes. The error is a message for the user.
pub(crate) fn open(paths: Vec<PathBuf>, example: Option<String>, through: Option<Tool>) -> Result<(), String> {
    let mut origins: Vec<_> = paths.into_iter().map(DocumentOrigin::path).collect();
    if let Some(name) = example {
        let names = || EXAMPLES.iter().map(|example| example.name).collect::<Vec<_>>().join(", ");
        let example = mlirscope_assets::example(&name);
        origins.push(DocumentOrigin::example(
            example.ok_or_else(|| format!("no example is named {name}; there are {}", names()))?,
        ));
    }
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_icon(icon())
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size(SMALLEST)
        .with_drag_and_drop(true);
    let options =
        eframe::NativeOptions { viewport, event_loop_builder: display()?, dithering: false, ..Default::default() };
    let create = move |creation: &eframe::CreationContext| {
        let surroundings =
            Surroundings { settings: settings::usual_path(), system_dialogs: true, fonts: FallbackFonts::System };
        let mut app = App::new(&creation.egui_ctx, surroundings);
        if let Some(size) = app.settings.size.map(egui::Vec2::from) {
            creation.egui_ctx.send_viewport_cmd(egui::ViewportCommand::InnerSize(
                size.clamp(SMALLEST, LARGEST) / app.settings.scale,
            ));
        }
        origins.into_iter().for_each(|origin| app.open(origin));
        through.into_iter().for_each(|tool| app.run_through(tool));
        Ok(Box::new(NativeWindow { app, drops: drops_passed_over(creation) }) as Box<dyn eframe::App>)
    };
    eframe::run_native(APP_ID, options, Box::new(create)).map_err(|cause| {
        // winit starts its messages with the place in its own source.
        let cause = cause.to_string();
        let cause =
            cause.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&cause[..], |(_, rest)| rest);
        format!("cannot open a window on this display ({cause}); {WITHOUT_WINDOW}")
    })
}

struct NativeWindow {
    app: App,
    drops: mpsc::Receiver<Vec<PathBuf>>,
}

impl eframe::App for NativeWindow {
    fn ui(&mut self, ui: &mut egui::Ui, _frame: &mut eframe::Frame) {
        self.drops.try_iter().for_each(|paths| self.app.open_dropped(paths));
        self.app.show(ui);
    }
}

fn icon() -> egui::IconData {
    let image = image::load_from_memory(ICON_PNG).expect("the bundled icon is a PNG").into_rgba8();
    egui::IconData { width: image.width(), height: image.height(), rgba: image.into_raw() }
}

/// Prefers X11, and so XWayland, because winit delivers no dropped files on Wayland.
#[cfg(all(unix, not(target_vendor = "apple")))]
fn display() -> Result<Option<eframe::EventLoopBuilderHook>, String> {
    use winit::platform::x11::EventLoopBuilderExtX11;

    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if is_set("DISPLAY") {
        Ok(Some(Box::new(|builder| _ = builder.with_x11())))
    } else if is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET") {
        Ok(None)
    } else {
        Err(format!("there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set); {WITHOUT_WINDOW}"))
    }
}

#[cfg(not(all(unix, not(target_vendor = "apple"))))]
fn display() -> Result<Option<eframe::EventLoopBuilderHook>, String> {
    Ok(None)
}

#[cfg(all(unix, not(target_vendor = "apple")))]
fn drops_passed_over(creation: &eframe::CreationContext) -> mpsc::Receiver<Vec<PathBuf>> {
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};

    let (sender, drops) = mpsc::channel();
    if let Ok(RawWindowHandle::Xlib(handle)) = creation.window_handle().map(|handle| handle.as_raw()) {
        let ctx = creation.egui_ctx.clone();
        let dropped = move |paths| {
            _ = sender.send(paths);
            ctx.request_repaint();
        };
        std::thread::spawn(move || _ = super::x11_drops::listen(handle.window as u32, dropped));
    }
    drops
}

#[cfg(not(all(unix, not(target_vendor = "apple"))))]
fn drops_passed_over(_: &eframe::CreationContext) -> mpsc::Receiver<Vec<PathBuf>> {
    mpsc::channel().1
}
