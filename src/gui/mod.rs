//! The window. Widgets read the [`App`]'s state and emit [`Action`]s, and one function applies them.

mod action;
mod app;
mod backtesting;
mod command;
mod dialogs;
mod exporting;
mod history;
mod job;
mod loading;
mod opening;
mod panels;
mod paths;
mod problems;
mod running;
mod runtime;
mod saving;
mod scene_view;
mod style;
mod training;
mod widgets;

use eframe::egui;

pub use action::Action;
pub use app::App;
pub use command::Command;

use crate::{import::Source, workspace::Home};

/// Opens the window on some files, or else as it was left, and returns when it is closed.
pub fn run(files: Vec<Source>) -> Result<(), String> {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("hindsight")
        .with_inner_size([1500.0, 900.0])
        .with_min_inner_size([800.0, 480.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create =
        |context: &eframe::CreationContext| Ok(Box::new(App::new(&context.egui_ctx, Home::of_user(), files)) as _);
    eframe::run_native("Hindsight", options, Box::new(create)).map_err(|error| match error {
        // Its own text names a source file of the windowing library.
        eframe::Error::WinitEventLoop(_) => "none was found".into(),
        error => error.to_string(),
    })
}
