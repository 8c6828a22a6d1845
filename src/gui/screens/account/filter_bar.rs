//! The row above the account: its filter, its currency, whether it agrees with the broker, and its report.

use std::collections::BTreeSet;

use eframe::egui::{Button, Label, RichText, Sense, Ui};

use crate::{
    engine::Overview,
    gui::{
        action::Action,
        command::Command,
        files::request::PathRequest,
        state::State,
        style::color,
        widgets::{
            controls::{aligned, command_button},
            filter_bar,
        },
    },
    market::Currency,
    report::account as words,
    workspace::AccountList,
};

pub fn show(state: &State, ui: &mut Ui, overview: &Overview, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        filter_bar::show(state, ui, overview, actions);
        currency_menu(state, ui, overview, actions);
        aligned(ui, true, |ui| {
            command_button(state, ui, Button::new("Report…"), Command::ExportReport, actions);
            super::journal_buttons::beside_the_filter(state, ui, actions);
            let (text, tone) = words::checks_summary(&overview.account.imports);
            let text = RichText::new(text).size(12.5).color(color(state.theme().tone(tone)));
            let explain = |ui: &mut Ui| {
                for file in overview.account.imports.iter().take(12) {
                    ui.label(words::check_sentence(file));
                }
            };
            if ui.add(Label::new(text).truncate().sense(Sense::CLICK)).on_hover_ui(explain).clicked() {
                actions.push(Action::look(|view| view.account.list = AccountList::Imports));
            }
        });
    });
    ui.add_space(2.0);
}

fn currency_menu(state: &State, ui: &mut Ui, overview: &Overview, actions: &mut Vec<Action>) {
    let pool = &overview.account.pool;
    let title = pool.currency.map_or("Currency".into(), |currency| currency.to_string());
    filter_bar::menu(ui, &title, false, |ui| {
        let traded = pool.books.iter().filter_map(|book| book.ledger.currency());
        let options: BTreeSet<Currency> =
            traded.chain([Currency::USD, Currency::EUR, Currency::GBP]).chain(pool.currency).collect();
        let asked = state.document.inputs.currency;
        for option in [None].into_iter().chain(options.into_iter().map(Some)) {
            let title = option.map_or("That of the exports".into(), |currency| currency.to_string());
            if ui.selectable_label(option == asked, title).clicked() {
                actions.push(Action::edit(move |document| document.inputs.currency = option));
                ui.close();
            }
        }
        ui.separator();
        if ui
            .button("Add exchange rates…")
            .on_hover_text("Prices named after a pair, like EURUSD.csv, or the ECB's table")
            .clicked()
        {
            actions.push(Action::AskForPath(PathRequest::Rates));
            ui.close();
        }
    });
}

pub fn benchmark_button(state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
    let button = |title| Button::new(RichText::new(title).small()).frame_when_inactive(false).small();
    if state.view.account.benchmark.is_some() {
        if ui.add(button("Remove the index")).clicked() {
            actions.push(Action::look(|view| view.account.benchmark = None));
        }
    } else if ui.add(button("Compare with an index…")).on_hover_text("Choose a file of its prices").clicked() {
        actions.push(Action::AskForPath(PathRequest::Benchmark));
    }
}
