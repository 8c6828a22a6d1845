//! The ways to get the prices that a trade lacks.

use eframe::egui::Ui;

use super::modal::{buttons, confirm};
use crate::gui::{
    action::Action,
    files::request::{PathRequest, Purpose},
    state::State,
    widgets::controls::paragraph,
};

/// Returns whether the dialog is done.
pub fn show(state: &State, ui: &mut Ui, symbol: &str, text: &str, actions: &mut Vec<Action>) -> bool {
    paragraph(ui, text);
    buttons(ui, |ui| {
        let wants_download = confirm(ui, "Get prices…", true);
        if wants_download {
            actions.push(Action::GetPrices);
        }
        let wants_file = ui.button("Choose a file…").clicked();
        if wants_file {
            let purpose = if state.is_showing_journal() { Purpose::Keep } else { Purpose::PricesOf(symbol.into()) };
            actions.push(Action::AskForPath(PathRequest::Files(purpose)));
        }
        ui.button("Close").clicked() || wants_download || wants_file
    })
}
