//! The journal's small dialogs: what was added, the symbol of a file, a restore, and the note on a day.

use std::path::Path;

use chrono::NaiveDate;
use eframe::egui::{Key, Label, RichText, TextEdit, Ui};

use super::modal::{buttons, confirm, main_field};
use crate::{
    engine::journal::NewFile,
    gui::action::Action,
    market::{Notice, format::counted},
};

const MOST_SENTENCES: usize = 40;

/// All return whether the dialog is done.
pub fn added(ui: &mut Ui, sentences: &[Notice], actions: &mut Vec<Action>) -> bool {
    for sentence in sentences.iter().take(MOST_SENTENCES) {
        let color = if sentence.is_remark { ui.visuals().text_color() } else { ui.visuals().warn_fg_color };
        ui.add(Label::new(RichText::new(&sentence.text).color(color)).wrap());
    }
    if sentences.len() > MOST_SENTENCES {
        ui.weak(format!("and {}", counted(sentences.len() - MOST_SENTENCES, "other line")));
    }
    buttons(ui, |ui| {
        let is_done = confirm(ui, "Done", true) || ui.input(|input| input.key_pressed(Key::Enter));
        let is_undone = ui.button("Undo").clicked();
        if is_undone {
            actions.push(Action::undo_in_journal());
        }
        is_done || is_undone
    })
}

pub fn symbol(ui: &mut Ui, file: &NewFile, text: &mut String, actions: &mut Vec<Action>) -> bool {
    let name = file.path.file_name().unwrap_or_default().to_string_lossy();
    ui.label(format!("{name} does not say, and the journal keeps trades and prices by their symbol."));
    let (_, is_entered) = main_field(ui, text, "Symbol", "NVDA, EURUSD or MNQH25");
    let symbol = text.trim();
    buttons(ui, |ui| {
        let is_confirmed = (confirm(ui, "Add", !symbol.is_empty()) || is_entered) && !symbol.is_empty();
        if is_confirmed {
            let mut file = file.clone();
            file.as_trades.symbol = Some(symbol.into());
            file.as_prices.symbol = Some(symbol.into());
            actions.push(Action::Keep(Box::new(file)));
        }
        ui.button("Cancel").clicked() || is_confirmed
    })
}

pub fn restore(ui: &mut Ui, export: &Path, actions: &mut Vec<Action>) -> bool {
    let name = export.file_name().unwrap_or_default().to_string_lossy();
    ui.label(format!("The journal's trades, notes and drawings are replaced by those of {name}. Its prices stay."));
    ui.label("The present journal is kept beside the new one.");
    buttons(ui, |ui| {
        let is_confirmed = confirm(ui, "Restore", true);
        if is_confirmed {
            actions.push(Action::RestoreJournal(export.into()));
        }
        ui.button("Cancel").clicked() || is_confirmed
    })
}

pub fn day_note(ui: &mut Ui, day: NaiveDate, text: &mut String, actions: &mut Vec<Action>) -> bool {
    let field = TextEdit::multiline(text).desired_rows(6).desired_width(f32::INFINITY);
    let field = ui.add(field).accessible_name("Note on this day");
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    if field.changed() {
        let text = text.clone();
        actions.push(Action::journal(move |journal| journal.edit_day_note(day, |note| note.text = text).map(drop)));
    }
    buttons(ui, |ui| confirm(ui, "Done", true))
}
