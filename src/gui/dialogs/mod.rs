//! Dialogs. Each holds what is being typed into it until it is confirmed.

mod export;
mod help;
mod import;
mod path;
mod settings;

use eframe::egui::{self, Button, Context, Key, Modal, ScrollArea, TextEdit, Ui};

pub use path::{Asking, Need};

use super::{Action, App, exporting::Picture};
use crate::{
    export::{ImageFormat, ImageSize},
    import::typed_time,
};

pub enum Dialog {
    Path(Box<Asking>),
    Export {
        picture: Picture,
        format: ImageFormat,
        size: ImageSize,
    },
    /// The split that is being typed.
    Settings(String),
    GoTo(String),
    Keys,
    About,
}

impl Dialog {
    pub fn export(picture: Picture, app: &App) -> Self {
        Self::Export { picture, format: ImageFormat::Png, size: app.scratch.export_size.get() }
    }
}

/// A modal that fits the window. `contents` returns whether it is done; Escape also closes it.
fn modal(context: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui) -> bool) -> bool {
    let room = context.content_rect().size() - egui::vec2(60.0, 90.0);
    // A list or a field takes the first Escape for itself.
    let is_escapable = !context.any_popup_open();
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(16);
    let shown = Modal::new(egui::Id::unique(title)).frame(frame).show(context, |ui| {
        ui.set_width(width.min(room.x));
        ui.heading(title);
        ui.add_space(4.0);
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, contents).inner
    });
    shown.inner || is_escapable && context.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Escape))
}

/// The row of buttons that ends a dialog, from right to left.
fn buttons<T>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(8.0);
    ui.horizontal(|ui| super::widgets::aligned(ui, true, add)).inner
}

fn confirm(ui: &mut Ui, title: &str, is_possible: bool) -> bool {
    ui.add_enabled(is_possible, Button::new(title).selected(true)).clicked()
}

/// A field that has the keyboard unless another control does. Returns whether Enter was pressed in it.
fn main_field(ui: &mut Ui, text: &mut String, name: &str, hint: &str) -> (egui::Response, bool) {
    let field = ui
        .add(TextEdit::singleline(text).id(egui::Id::unique(name)).hint_text(hint).desired_width(f32::INFINITY))
        .accessible_name(name);
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    (field, is_entered)
}

pub fn show(app: &mut App, actions: &mut Vec<Action>) {
    import::show(app);
    let Some(mut dialog) = app.dialog.take() else { return };
    let context = app.context.clone();
    let is_done = match &mut dialog {
        Dialog::Path(asking) => path::show(app, asking),
        Dialog::Export { picture, format, size } => export::show(app, picture, format, size),
        Dialog::Settings(split) => {
            modal(&context, "Data and settings", 620.0, |ui| settings::show(app, ui, split, actions))
        }
        Dialog::GoTo(text) => modal(&context, "Go to date", 300.0, |ui| {
            let (_, is_entered) = main_field(ui, text, "Date", "2024-03-15 14:30, 2024-03 or 2024");
            let time = typed_time(text);
            buttons(ui, |ui| {
                let goes = confirm(ui, "Go", time.is_some()) || is_entered && time.is_some();
                actions.extend(time.filter(|_| goes).map(Action::GoTo));
                goes | ui.button("Cancel").clicked()
            })
        }),
        Dialog::Keys => modal(&context, "Keys and gestures", 900.0, help::keys),
        Dialog::About => modal(&context, "About Hindsight", 440.0, |ui| help::about(ui, &app.home)),
    };
    if is_done {
        context.request_repaint();
    } else if app.dialog.is_none() {
        app.dialog = Some(dialog);
    }
}
