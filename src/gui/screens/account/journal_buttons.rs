//! The buttons that lead to the journal, and change what it keeps.

use eframe::egui::{Button, Ui};

use crate::{
    gui::{
        action::Action,
        command::Command,
        jobs::journal_link::Outcome,
        state::State,
        widgets::{controls::command_button, filter_bar::menu},
    },
    import::Origin,
};

/// From right to left.
pub fn beside_the_filter(state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
    let has_own_files = state.document.inputs.sources().any(|source| source.origin.path().is_some());
    if has_own_files && !state.document.is_sample() {
        let hint = "These files are only being looked at. In the journal they join those of other weeks.";
        if ui.add(Button::new("Keep in the journal").selected(true)).on_hover_text(hint).clicked() {
            actions.push(Action::KeepOpenFiles);
        }
    }
    if !state.is_showing_journal() && state.can_run(Command::OpenJournal) {
        command_button(state, ui, Button::new("My journal"), Command::OpenJournal, actions);
    }
}

/// From right to left. `chosen` is a place among the exports.
pub fn under_the_imports(state: &State, ui: &mut Ui, chosen: Option<usize>, actions: &mut Vec<Action>) {
    let source = chosen.and_then(|place| state.document.inputs.trades.get(place));
    if state.is_showing_journal() {
        menu(ui, "Journal", false, |ui| {
            let before = actions.len();
            command_button(state, ui, Button::new("Add files…"), Command::AddToJournal, actions);
            if ui.button("Enter a fill by hand…").clicked() {
                actions.push(Action::EditFills(Vec::new()));
            }
            if ui.button("Undo the last addition or removal").clicked() {
                actions.push(Action::undo_in_journal());
            }
            command_button(state, ui, Button::new("Export…"), Command::ExportJournal, actions);
            command_button(state, ui, Button::new("Restore…"), Command::RestoreJournal, actions);
            if actions.len() > before {
                ui.close();
            }
        });
    }
    let Some(source) = source else { return };
    if let Origin::Journal { id, .. } = source.origin
        && ui.button("Remove").on_hover_text("Its notes stay, and it can be undone").clicked()
    {
        actions.push(Action::Journal(Box::new(move |journal, _| {
            Ok(Outcome::Toast(format!("Removed {}", journal.remove(&[id])?.join(", "))))
        })));
    }
    if ui.button("Import settings…").clicked() {
        actions.push(Action::Reimport(source.clone()));
    }
}
