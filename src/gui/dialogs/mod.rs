//! Dialogs. Each holds what is being typed into it, and emits actions.

pub mod export;
mod fields;
pub mod fill;
pub mod get_prices;
mod go_to;
mod help;
pub mod import;
mod instrument;
mod journal;
mod modal;
mod not_saved;
pub mod path;
mod settings;
mod unpriced;

use self::{export::ExportDialog, modal::modal, path::PathDialog};
use crate::{
    engine::journal::NewFile,
    gui::{action::Action, state::State},
};

pub enum Dialog {
    Path(Box<PathDialog>),
    Export(ExportDialog),
    GetPrices(Box<get_prices::GetPricesDialog>),
    /// With the split that is being typed.
    Settings(String),
    /// Its symbol, and the split that is being typed.
    Instrument(String, String),
    /// With the date that is being typed.
    GoTo(String),
    /// Sentences on what went into the journal.
    Added(Vec<crate::market::Notice>),
    /// A file for the journal that names no symbol, and the one that is being typed.
    Symbol(Box<NewFile>, String),
    /// An export that is about to replace the journal.
    Restore(std::path::PathBuf),
    /// A symbol whose prices do not reach a trade, and the sentence that says so.
    Unpriced(String, String),
    DayNote(chrono::NaiveDate, String),
    Fill(Box<fill::FillDialog>),
    /// What could not be saved on quitting.
    NotSaved(Vec<String>),
    Keys,
    About,
}

impl Dialog {
    /// Returns whether the dialog is done.
    pub fn show(&mut self, state: &State, actions: &mut Vec<Action>) -> bool {
        let context = &state.context;
        match self {
            Self::Path(dialog) => path::show(context, dialog, actions),
            Self::Export(dialog) => dialog.show(state, actions),
            Self::GetPrices(dialog) => dialog.show(state, actions),
            Self::Settings(split) => {
                modal(context, "Data and settings", 620.0, |ui| settings::show(state, ui, split, actions))
            }
            Self::Instrument(symbol, split) => {
                modal(context, "Instrument", 520.0, |ui| instrument::show(state, ui, symbol, split, actions))
            }
            Self::Added(sentences) => {
                modal(context, "Added to the journal", 640.0, |ui| journal::added(ui, sentences, actions))
            }
            Self::Symbol(file, text) => {
                modal(context, "Which symbol is it?", 440.0, |ui| journal::symbol(ui, file, text, actions))
            }
            Self::Restore(export) => {
                modal(context, "Restore the journal", 480.0, |ui| journal::restore(ui, export, actions))
            }
            Self::Unpriced(symbol, text) => {
                modal(context, "No prices for this trade", 460.0, |ui| unpriced::show(state, ui, symbol, text, actions))
            }
            Self::DayNote(day, text) => {
                modal(context, &format!("Note on {day}"), 480.0, |ui| journal::day_note(ui, *day, text, actions))
            }
            Self::Fill(dialog) => modal(context, dialog.title(), 400.0, |ui| dialog.show(state, ui, actions)),
            Self::GoTo(text) => modal(context, "Go to date", 300.0, |ui| go_to::show(ui, text, actions)),
            Self::NotSaved(failures) => {
                modal(context, "Not everything was saved", 480.0, |ui| not_saved::show(ui, failures, actions))
            }
            Self::Keys => modal(context, "Keys and gestures", 1120.0, help::keys),
            Self::About => modal(context, "About Hindsight", 440.0, |ui| help::about(ui, &state.home)),
        }
    }
}
