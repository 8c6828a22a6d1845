//! The card of lists: symbols, round trips, open positions, income and exports.

use std::sync::Arc;

use eframe::egui::{self, Button, Frame, Panel, PointerButton, RichText, TextEdit, Ui};

use super::{
    jobs::{Jobs, Shown},
    journal_buttons,
    notes::Editor,
};
use crate::{
    account::{Filter, Trade, TradeId},
    engine::Overview,
    gui::{
        action::Action,
        command::Command,
        files::{export::Export, request::PathRequest},
        jobs::job::ByPointer,
        state::State,
        style::color,
        widgets::{
            controls::{aligned, choices, command_button},
            table,
        },
    },
    market::format::counted,
    report::{Cell, Table, account as words},
    workspace::AccountList,
};

/// The round trips that a search leaves, the latest first.
struct Found {
    overview: ByPointer<Overview>,
    search: String,
    trades: Arc<Vec<Trade>>,
    subtotal: Vec<Cell>,
}

#[derive(Default)]
pub struct Lists {
    search: String,
    found: Option<Found>,
    chosen_trade: Option<TradeId>,
    /// A row of any other list.
    chosen_row: Option<(AccountList, usize)>,
    editor: Editor,
    is_narrow: bool,
}

impl Lists {
    pub fn show(&mut self, state: &State, ui: &mut Ui, shown: &Shown, jobs: &Jobs, actions: &mut Vec<Action>) {
        let view = &state.view.account;
        ui.horizontal(|ui| {
            let lists = [
                (AccountList::Symbols, "Symbols"),
                (AccountList::Trades, "Round trips"),
                (AccountList::Open, "Open"),
                (AccountList::Cash, "Income"),
                (AccountList::Imports, "Imports"),
            ];
            if let Some(list) = choices(ui, view.list, lists) {
                actions.push(Action::look(move |view| view.account.list = list));
            }
            aligned(ui, true, |ui| {
                let is_wide = view.is_list_wide;
                if ui.add(Button::new(if is_wide { "Back" } else { "Widen" }).frame_when_inactive(is_wide)).clicked() {
                    actions.push(Action::look(move |view| view.account.is_list_wide = !is_wide));
                }
            });
        });
        if view.list == AccountList::Trades {
            return self.show_trades(state, ui, &shown.overview, actions);
        }
        let mut list = table_of(view.list, shown, jobs);
        self.is_narrow = ui.available_width() < 760.0;
        if view.list == AccountList::Symbols && self.is_narrow {
            list = words::narrow_symbols_table(list);
        }
        let chosen =
            self.chosen_row.filter(|(own, row)| *own == view.list && *row < list.rows.len()).map(|(_, row)| row);
        footer(ui, |ui| {
            show_subtotal(state, ui, &words::subtotal(&list));
            if words::has_transfers(&list) {
                ui.weak("without transfers");
            }
            aligned(ui, true, |ui| {
                command_button(state, ui, Button::new("CSV"), Command::ExportTable, actions);
                match (view.list, chosen) {
                    (AccountList::Symbols, Some(row)) => {
                        symbol_buttons(ui, &shown.overview, shown.roots[row].books[0], actions);
                    }
                    (AccountList::Symbols | AccountList::Open, _) => prices_buttons(ui, actions),
                    (AccountList::Imports, _) => journal_buttons::under_the_imports(state, ui, chosen, actions),
                    _ => {}
                }
            });
        });
        if list.rows.is_empty() {
            let is_filtered = state.view.account.filter != Filter::default();
            ui.weak(if is_filtered { "There are none under this filter." } else { "There are none." });
        } else if let Some(row) = table::show(ui, &state.theme(), &list, chosen) {
            let opens = is_double_click(ui) && view.list == AccountList::Symbols;
            self.chosen_row = (opens || chosen != Some(row)).then_some((view.list, row));
            if opens {
                actions.push(Action::OpenBook(shown.roots[row].books[0]));
            }
        }
    }

    /// A click chooses a round trip for its note, and a double click shows it on the chart.
    fn show_trades(&mut self, state: &State, ui: &mut Ui, overview: &ByPointer<Overview>, actions: &mut Vec<Action>) {
        if self.found.as_ref().is_none_or(|found| found.overview != *overview || found.search != self.search) {
            let is_same_pool = |found: &Found| Arc::ptr_eq(&found.overview.account, &overview.account);
            self.chosen_trade = self.chosen_trade.filter(|_| self.found.as_ref().is_some_and(is_same_pool));
            if self.found.as_ref().is_some_and(|found| !is_same_pool(found)) {
                self.search.clear();
            }
            self.found = Some(Found::new(overview, &self.search));
        }
        let Some(found) = &self.found else { return };
        let chosen = found.trades.iter().position(|trade| Some(trade.id) == self.chosen_trade);
        footer(ui, |ui| {
            ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(84.0))
                .accessible_name("Search");
            ui.weak(counted(found.trades.len(), "trade"));
            show_subtotal(state, ui, &found.subtotal);
            aligned(ui, true, |ui| {
                command_button(state, ui, Button::new("CSV"), Command::ExportTable, actions);
                self.editor.bulk_tags(ui, overview, &found.trades, actions);
            });
        });
        if let Some(row) = chosen {
            self.editor.show(state, ui, overview, &found.trades[row], actions);
        }
        let edition = egui::Id::unique(Arc::as_ptr(&found.trades));
        let rows = |rows: std::ops::Range<usize>| {
            words::trades_table(&overview.selection, &found.trades[rows], &overview.annotations)
        };
        if let Some(row) = table::show_long(ui, &state.theme(), found.trades.len(), chosen, Some(edition), rows) {
            let id = found.trades[row].id;
            self.chosen_trade = (is_double_click(ui) || chosen != Some(row)).then_some(id);
            if is_double_click(ui) {
                actions.push(Action::OpenTrade(id));
            }
        }
    }

    /// The list that is showing, in the order that it is showing in.
    pub fn export(&self, state: &State, shown: &ByPointer<Shown>, jobs: &Jobs) -> Option<Export> {
        let context = state.context.clone();
        let is_narrow = self.is_narrow && state.view.account.list == AccountList::Symbols;
        let finished = move |table: Table| {
            let table = if is_narrow { words::narrow_symbols_table(table) } else { table };
            words::with_total(table::as_sorted(&context, table))
        };
        if state.view.account.list != AccountList::Trades {
            let (list, shown, reviews) = (state.view.account.list, shown.clone(), jobs.reviews_of(shown).cloned());
            let make =
                move || finished(table_with(list, &shown, reviews.as_ref().map_or(&[], |reviews| reviews.as_slice())));
            return Some(Export::Table { name: format!("account {list:?}").to_lowercase(), make: Arc::new(make) });
        }
        let found = self.found.as_ref()?;
        let (overview, trades) = (found.overview.clone(), found.trades.clone());
        let make = move || finished(words::trades_table(&overview.selection, trades.iter(), &overview.annotations));
        Some(Export::Table { name: "round trips".into(), make: Arc::new(make) })
    }
}

impl Found {
    fn new(overview: &ByPointer<Overview>, search: &str) -> Self {
        let selection = &overview.selection;
        let wanted = search.trim().to_lowercase();
        let is_found = |trade: &&Trade| {
            let note = overview.annotations.get(&trade.id).map_or("", |annotation| &annotation.text);
            let texts = [selection.pool.book_of(trade).symbol.as_str(), note]
                .into_iter()
                .chain(trade.tags.iter().map(String::as_str));
            wanted.is_empty() || texts.into_iter().any(|text| text.to_lowercase().contains(&wanted))
        };
        let mut trades: Vec<Trade> =
            selection.trades.iter().chain(&selection.uncounted).filter(is_found).cloned().collect();
        trades.sort_by_key(|trade| trade.opened_at);
        trades.reverse();
        let subtotal = words::trades_subtotal(selection, &trades);
        Self { overview: overview.clone(), search: search.into(), trades: Arc::new(trades), subtotal }
    }
}

fn table_of(list: AccountList, shown: &Shown, jobs: &Jobs) -> Table {
    table_with(list, shown, jobs.reviews_of(shown).map_or(&[], |reviews| reviews.as_slice()))
}

fn table_with(list: AccountList, shown: &Shown, reviews: &[Option<crate::engine::ReviewSummary>]) -> Table {
    let Overview { account, selection, .. } = &*shown.overview;
    match list {
        AccountList::Symbols | AccountList::Trades => words::symbols_table(&shown.roots, account, reviews),
        AccountList::Open => words::open_table(selection),
        AccountList::Cash => words::cash_table(selection),
        AccountList::Imports => words::imports_table(&account.imports),
    }
}

fn is_double_click(ui: &Ui) -> bool {
    ui.input(|input| input.pointer.button_double_clicked(PointerButton::Primary))
}

fn footer(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().inner_margin(egui::Margin { top: 5, ..egui::Margin::ZERO });
    Panel::bottom("list footer").frame(frame).resizable(false).show(ui, |ui| ui.horizontal(contents));
}

fn show_subtotal(state: &State, ui: &mut Ui, sums: &[Cell]) {
    // The buttons leave room for few, so the largest comes first and the rest are in the hint.
    let mut sums: Vec<&Cell> = sums.iter().collect();
    sums.sort_by(|a, b| b.number.unwrap_or(0.0).abs().total_cmp(&a.number.unwrap_or(0.0).abs()));
    let Some((largest, others)) = sums.split_first() else { return };
    ui.label(RichText::new(&largest.text).color(color(state.theme().tone(largest.tone))))
        .on_hover_text("The sum of this list");
    let others: Vec<&str> = others.iter().filter(|sum| sum.number != Some(0.0)).map(|sum| sum.text.as_str()).collect();
    let text = match others.as_slice() {
        [] => return,
        [only] => format!("and {only}"),
        _ => format!("and {} currencies", others.len()),
    };
    ui.weak(text).on_hover_text(others.join("\n"));
}

/// From right to left.
fn symbol_buttons(ui: &mut Ui, overview: &Overview, book: usize, actions: &mut Vec<Action>) {
    let own = &overview.account.pool.books[book];
    let has_prices = overview.account.symbols.iter().any(|symbol| symbol.book == book && symbol.prices.is_some());
    let title = match own.bars {
        Some(_) => "Review on the chart",
        None if has_prices => "See why its prices do not match",
        None => "Open its prices…",
    };
    if ui.add(Button::new(title).selected(true)).clicked() {
        actions.push(Action::OpenBook(book));
    }
    if ui.button("Edit…").on_hover_text("Its multiplier, currency, splits and opening holding").clicked() {
        actions.push(Action::EditInstrument(own.symbol.clone()));
    }
}

fn prices_buttons(ui: &mut Ui, actions: &mut Vec<Action>) {
    if ui.button("Get prices…").clicked() {
        actions.push(Action::GetPrices);
    }
    let hint = "A folder with one file for each symbol, named after it, such as NVDA.csv";
    if ui.button("Folder of prices…").on_hover_text(hint).clicked() {
        actions.push(Action::AskForPath(PathRequest::Folder));
    }
}
