//! The round trips, or the optimal positions, linked both ways with the chart.

use std::{ops::Range, sync::Arc};

use eframe::{
    egui,
    egui::{Button, RichText, TextEdit, Ui},
};

use super::{
    jobs::{ReviewJobs, Rows, Scope},
    navigation,
};
use crate::{
    chart::{Theme, Viewport},
    gui::{
        action::Action,
        command::Command,
        files::export::Export,
        state::State,
        style::color,
        widgets::{
            controls::{aligned, command_button},
            table,
            table::{Sort, TableColumn, TableView},
        },
    },
    journal::Plans,
    market::{
        Currency,
        format::{excerpt, grouped},
    },
    report::{Cell, TripColumn, Trips, account::exact_result, positions_table},
    review::{Position, Record, Review},
    workspace::Sorting,
};

/// These fit a small window. With "All columns" the others follow, in their own order.
const FIRST_COLUMNS: [TripColumn; 11] = {
    use TripColumn::{Entry, Exit, Held, Note, Opened, Points, Profit, Quantity, R, Side, Tags};
    [Side, Opened, Held, Quantity, Entry, Exit, Points, R, Profit, Tags, Note]
};

/// What the list is made from.
#[derive(Clone, Copy)]
pub struct Listing<'a> {
    pub jobs: &'a ReviewJobs,
    pub plans: &'a Arc<Plans>,
    /// In a replay, the last bar that has happened.
    pub now: Option<usize>,
}

#[derive(Default)]
pub struct TradeList {
    focuses_filter: bool,
    /// Even while the chart shows one day.
    lists_all_days: bool,
    shows_all_columns: bool,
    is_optimum_chosen: bool,
    /// In the last frame.
    listed_one_day: bool,
    /// The round trip whose positions are listed, by its first fill.
    unfolded: Option<usize>,
    /// The selection that the table last scrolled to.
    revealed: Option<usize>,
    /// The first view that the table was last scrolled to match.
    matched_view: Option<Viewport>,
}

/// A line of the table.
enum Line {
    Trip(usize),
    /// One position of the unfolded round trip.
    Position(usize),
}

impl TradeList {
    pub fn focus_filter(&mut self) {
        self.focuses_filter = true;
        self.is_optimum_chosen = false;
    }

    /// A filter searches all days.
    pub fn scope(&self, state: &State, now: Option<usize>) -> Scope {
        let day = navigation::day_in_view(state).filter(|_| !self.lists_all_days && state.view.filter.is_empty());
        let bars = state.reviewed().zip(day).map(|(reviewed, day)| reviewed.subject.days.bars(day));
        match (now, bars) {
            (Some(now), bars) => Scope::ClosedOn(bars.map_or(0, |bars| bars.start)..now + 1),
            (None, Some(bars)) => Scope::Day(bars),
            (None, None) => Scope::All,
        }
    }

    fn lists_optimum(&self, state: &State) -> bool {
        self.is_optimum_chosen || state.review().is_some_and(|review| review.real.is_none())
    }

    pub fn export(&self, state: &State, listing: Listing) -> Option<Export> {
        let reviewed = state.reviewed()?.clone();
        let notebook = state.notebook.clone();
        if self.lists_optimum(state) {
            let make = Arc::new(move || positions_table(reviewed.review(), &reviewed.review().optimal.positions));
            return Some(Export::Table { name: "optimal positions".into(), make });
        }
        let rows = listing.jobs.rows(state)?.clone();
        let plans = listing.plans.clone();
        let columns: Vec<TripColumn> =
            TripColumn::all().filter(|key| !(key.is_private() && state.hides_money())).collect();
        let make = Arc::new(move || {
            Trips::of(reviewed.review(), &notebook)
                .map(|trips| trips.planned(&plans).table(rows.listed.iter().copied(), &columns))
                .unwrap_or_default()
        });
        Some(Export::Table { name: "round trips".into(), make })
    }

    pub fn show(&mut self, state: &State, listing: Listing, ui: &mut Ui, actions: &mut Vec<Action>) {
        let Some(reviewed) = state.reviewed() else { return };
        let review = reviewed.review();
        ui.set_min_height(ui.available_height());
        ui.visuals_mut().table.cell_margin = egui::Margin::symmetric(4, 0);
        let is_replay = listing.now.is_some();
        self.is_optimum_chosen &= !is_replay;
        let trips = Trips::of(review, &state.notebook).map(|trips| trips.planned(listing.plans));
        let rows = listing.jobs.rows(state).map(|rows| &**rows).filter(|rows| rows.is_of_replay || !is_replay);
        let scope = self.scope(state, listing.now);
        let optimum = optimum_within(review, &scope);
        ui.horizontal(|ui| {
            if let Some(trips) = trips {
                let all = (scope == Scope::All).then_some(trips.record.trips.len());
                self.tab(state, ui, trades_title(trips, rows.map(|rows| rows.listed.len()), all), false);
            }
            if !is_replay {
                self.tab(state, ui, format!("Optimum {}", grouped(optimum.len() as f64, 0)), true);
            }
            let lists_trips = !self.lists_optimum(state);
            if lists_trips {
                filter_field(state, ui, std::mem::take(&mut self.focuses_filter), actions);
            }
            if navigation::day_in_view(state).is_some() {
                ui.checkbox(&mut self.lists_all_days, RichText::new("All days").size(12.5));
            }
            if lists_trips && ui.available_width() > 190.0 {
                ui.checkbox(&mut self.shows_all_columns, RichText::new("All columns").size(12.5));
            }
            aligned(ui, true, |ui| {
                let small = |title: &str| Button::new(RichText::new(title).size(12.5));
                command_button(state, ui, small("CSV"), Command::ExportTable, actions);
                if let Some(rows) = rows.filter(|rows| lists_trips && !rows.listed.is_empty()) {
                    command_button(state, ui, small("PDF"), Command::ExportTrades, actions);
                    subtotal(state, ui, rows, reviewed.subject.currency());
                }
            });
        });
        if let Some(filter) = rows.and_then(|rows| rows.account_filter.as_ref()).filter(|_| !self.lists_optimum(state))
        {
            account_filter(ui, filter, actions);
        }
        if self.lists_optimum(state) {
            let positions = |rows: Range<usize>| positions_table(review, &optimum[rows]);
            let edition = egui::Id::unique((optimum.as_ptr() as usize, format!("{:?}", review.rules)));
            if let Some(row) = table::show_long(ui, &state.theme(), optimum.len(), None, Some(edition), positions) {
                actions.push(Action::Frame(optimum[row].open_bar..optimum[row].close_bar));
            }
        } else if let Some((trips, rows)) = trips.zip(rows) {
            if trips.record.trips.is_empty() {
                ui.weak("No trade opens in the reviewed range.");
            } else if rows.all.is_empty() {
                ui.weak("No trade matches the filter.");
            } else if rows.listed.is_empty() {
                ui.weak(if is_replay { "No trade has closed yet." } else { "No trade on this day." });
            } else {
                self.show_trips(state, ui, trips, rows, listing, actions);
            }
        }
    }

    fn tab(&mut self, state: &State, ui: &mut Ui, title: String, is_optimum: bool) {
        let is_chosen = self.lists_optimum(state) == is_optimum;
        if ui
            .add(Button::new(RichText::new(title).size(12.5)).selected(is_chosen).frame_when_inactive(is_chosen))
            .clicked()
        {
            self.is_optimum_chosen = is_optimum;
        }
    }

    fn show_trips(
        &mut self,
        state: &State,
        ui: &mut Ui,
        trips: Trips,
        rows: &Rows,
        listing: Listing,
        actions: &mut Vec<Action>,
    ) {
        let has_left_a_day = std::mem::replace(&mut self.listed_one_day, !rows.is_of_all_days) && rows.is_of_all_days;
        let rows = rows.listed.as_slice();
        let theme = state.theme();
        let record = trips.record;
        let selected = state.selected_trip();
        let sorting = state.view.sorting;
        let highlight = listing.jobs.highlight(state).and_then(|highlight| highlight.as_ref());
        let is_one_day = self.scope(state, None) != Scope::All;
        let cell = |trip: usize, key: TripColumn| {
            let mut cell = trips.cell(trip, key);
            let own = &record.trips[trip];
            let is_within_a_date =
                own.exit_fill.is_some_and(|exit| record.time(exit).day() == record.time(own.entry_fill).day());
            // The top bar has the date.
            if is_one_day
                && is_within_a_date
                && key == TripColumn::Opened
                && let Some((_, clock)) = cell.text.split_once(' ')
            {
                cell.text = clock.into();
            }
            cell
        };
        let (keys, mut columns): (Vec<TripColumn>, Vec<TableColumn>) =
            trip_columns(ui, self.keys(state, record, listing.now.is_some()), cell, rows, sorting).into_iter().unzip();
        // The first column holds the buttons that unfold.
        columns.insert(0, TableColumn { width: 12.0, ..TableColumn::default() });

        // The lines of the unfolded round trip's positions follow its own.
        let unfolded =
            self.unfolded.and_then(|fill| rows.iter().position(|trip| record.trips[*trip].first_fill == fill));
        let after = unfolded.unwrap_or(rows.len());
        let positions = unfolded.map_or(&[][..], |place| &record.trips[rows[place]].positions);
        let line_at = |line: usize| match line.checked_sub(after + 1) {
            None => Line::Trip(rows[line]),
            Some(past) if past < positions.len() => Line::Position(positions[past]),
            Some(_) => Line::Trip(rows[line - positions.len()]),
        };
        let is_newly_selected = std::mem::replace(&mut self.revealed, selected) != selected;
        let to_reveal =
            selected.filter(|_| is_newly_selected).and_then(|trip| rows.iter().position(|row| *row == trip));
        let to_reveal = to_reveal.or_else(|| self.latest_row(state, rows));
        let to_reveal =
            if has_left_a_day { to_reveal.or_else(|| last_row_in_view(state, record, rows)) } else { to_reveal };
        let sorted = keys.iter().position(|key| *key == sorting.column);
        let view = TableView {
            name: "trips",
            columns: &columns,
            row_count: rows.len() + positions.len(),
            is_striped: false,
            is_sortable: true,
            sort: sorted.map(|place| Sort { column: place + 1, is_descending: sorting.is_descending }),
            scroll_to: to_reveal.map(|place| if place > after { place + positions.len() } else { place }),
        };
        let clicked = view.show(ui, |row| match line_at(row.index()) {
            Line::Position(position) => {
                row.col(|_| {});
                for key in &keys {
                    row.col(|ui| {
                        ui.multiply_opacity(0.7);
                        table::cell(ui, &theme, &trips.position_cell(position, *key));
                    });
                }
            }
            Line::Trip(trip) => {
                row.set_selected(selected == Some(trip));
                row.col(|ui| self.fold_button(ui, &theme, trips, trip));
                for key in &keys {
                    row.col(|ui| {
                        if highlight.is_some_and(|highlight| highlight.trips.get(trip) == Some(&true)) {
                            let area = ui.max_rect().expand2([3.0, 0.0].into());
                            ui.painter().rect_filled(area, 0.0, color(theme.gold.faded(0.14)));
                        }
                        table::cell(ui, &theme, &cell(trip, *key));
                    });
                }
            }
        });
        if let Some(column) = clicked.header.map(|place| keys[place - 1]) {
            let is_descending = sorting.column == column && !sorting.is_descending;
            actions.push(Action::look(move |view| view.sorting = Sorting { column, is_descending }));
        }
        if let Some(Line::Trip(trip)) = clicked.row.map(line_at) {
            navigation::open_trip(state, trip, actions);
        }
    }

    /// A chart that opens on the latest trades has them beside it in the table, once.
    fn latest_row(&mut self, state: &State, rows: &[usize]) -> Option<usize> {
        let subject = &state.reviewed()?.subject;
        let is_new = self.matched_view.replace(subject.first_view) != Some(subject.first_view);
        let shows_latest = state.view.viewport.is_none()
            && subject.first_view != Viewport::of(subject.review.study.range.clone())
            && subject.days.in_view(subject.first_view).is_none();
        (is_new && shows_latest && state.view.sorting == Sorting::default()).then(|| rows.len() - 1)
    }

    /// In the order on screen.
    fn keys(&self, state: &State, record: &Record, is_replay: bool) -> Vec<TripColumn> {
        let has_accounts =
            record.trips.iter().take(2000).any(|trip| record.fill(trip.first_fill).account != record.fill(0).account);
        let is_wanted = |key: &TripColumn| match key {
            _ if FIRST_COLUMNS.contains(key) || key.is_hindsight() && is_replay => false,
            TripColumn::Account => has_accounts,
            _ => self.shows_all_columns || *key == state.view.sorting.column,
        };
        let mut keys: Vec<TripColumn> = FIRST_COLUMNS.into_iter().chain(TripColumn::all().filter(is_wanted)).collect();
        if state.hides_money() {
            // The return takes the place of the profit.
            keys.retain(|key| *key == TripColumn::Profit || !key.is_private() && *key != TripColumn::Net);
            for key in keys.iter_mut().filter(|key| **key == TripColumn::Profit) {
                *key = TripColumn::Net;
            }
        }
        keys
    }

    /// Also marks a round trip that has a note.
    fn fold_button(&mut self, ui: &mut Ui, theme: &Theme, trips: Trips, trip: usize) {
        if trips.note(trip).is_some_and(|note| !note.text.is_empty() || !note.tags.is_empty()) {
            let edge = ui.max_rect().shrink2([0.0, 3.0].into());
            ui.painter().rect_filled(edge.with_max_x(edge.left() + 2.0), 0.0, color(theme.gold));
        }
        let trip = &trips.record.trips[trip];
        let is_unfolded = self.unfolded == Some(trip.first_fill);
        let button = Button::new(RichText::new(if is_unfolded { "▼" } else { "▶" }).size(9.0).weak())
            .frame(false)
            .min_size([12.0, table::ROW_HEIGHT].into());
        if trip.positions.len() > 1
            && ui.add(button).accessible_name("Positions").on_hover_text("Its positions, first in, first out").clicked()
        {
            self.unfolded = (!is_unfolded).then_some(trip.first_fill);
        }
    }
}

/// `all` is given where a filter alone decides what is listed.
fn trades_title(trips: Trips, listed: Option<usize>, all: Option<usize>) -> String {
    let count = |count: usize| grouped(count as f64, 0);
    let whose = if trips.record.is_simulated() { "Its" } else { "My" };
    match (listed, all) {
        (Some(listed), Some(all)) if listed < all => format!("{whose} trades {} of {}", count(listed), count(all)),
        _ => format!("{whose} trades {}", count(listed.or(all).unwrap_or(0))),
    }
}

/// Optimal positions follow one another, so those of some bars lie together.
fn optimum_within<'a>(review: &'a Review, scope: &Scope) -> &'a [Position] {
    let positions = &review.optimal.positions;
    let offset = review.study.range.start;
    match scope {
        Scope::All => positions,
        Scope::Day(bars) => {
            let begun = &positions[..positions.partition_point(|position| offset + position.open_bar < bars.end)];
            &begun[begun.partition_point(|position| offset + position.close_bar < bars.start)..]
        }
        Scope::ClosedOn(_) => &[],
    }
}

/// From right to left.
fn subtotal(state: &State, ui: &mut Ui, rows: &Rows, currency: Option<Currency>) {
    let mut wins = format!("{} won", grouped(rows.wins as f64, 0));
    if rows.open > 0 {
        wins += &format!(", with {} still open", grouped(rows.open as f64, 0));
    }
    ui.add_space(4.0);
    if state.hides_money() {
        ui.label(RichText::new(wins).size(12.5).weak());
        return;
    }
    let profit = exact_result(rows.profit, currency);
    if ui.available_width() > table::text_width(ui, &profit) {
        ui.label(RichText::new(profit).size(12.5).color(color(state.theme().result(rows.profit))));
        if ui.available_width() > table::text_width(ui, &wins) + 8.0 {
            ui.label(RichText::new(format!("{wins} ·")).size(12.5).weak());
        }
    }
}

fn account_filter(ui: &mut Ui, filter: &str, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(format!("Under the account's filter: {}", excerpt(filter, 70))).size(12.5));
        if ui.link(RichText::new("Clear").size(12.5)).clicked() {
            actions.push(Action::look(|view| view.account.filter = Default::default()));
        }
    });
}

/// So that the list of all days opens where the chart is, while it is in order of time.
fn last_row_in_view(state: &State, record: &Record, rows: &[usize]) -> Option<usize> {
    let (review, viewport) =
        state.review().zip(state.viewport()).filter(|_| state.view.sorting == Sorting::default())?;
    rows.iter().rposition(|trip| review.study.in_series(record.trips[*trip].open_bar).0 as f64 <= viewport.right)
}

/// Each column with its key, in the order on screen.
fn trip_columns(
    ui: &Ui,
    keys: Vec<TripColumn>,
    cell: impl Fn(usize, TripColumn) -> Cell,
    rows: &[usize],
    sorting: Sorting,
) -> Vec<(TripColumn, TableColumn)> {
    let mut columns = Vec::new();
    for key in keys {
        let measured = rows.iter().take(24).chain(rows.iter().rev().take(8));
        let cells = table::column_width(ui, measured.map(|trip| cell(*trip, key).text));
        let padding = if key.is_figure() { 6.0 } else { 3.0 };
        let arrow = if sorting.column == key { 14.0 } else { 0.0 };
        let width = (cells + padding).max(table::text_width(ui, key.title()) + arrow + 4.0).min(260.0);
        let title = key.title().into();
        columns.push((
            key,
            TableColumn { title, hint: Some(key.meaning()), is_figure: key.is_figure(), width, inset: 0.0 },
        ));
    }
    // The note takes the room that is left.
    let others = columns.iter().filter(|(key, _)| *key != TripColumn::Note);
    let spare = ui.available_width() - 42.0 - others.map(|(_, column)| column.width + 8.0).sum::<f32>();
    if let Some((_, note)) = columns.iter_mut().find(|(key, _)| *key == TripColumn::Note).filter(|_| spare > 30.0) {
        note.width = spare;
    }
    // The result must be seen whole without scrolling, so in a narrow table it comes right after the opening time.
    if let Some(profit) = columns.iter().position(|(key, _)| *key == TripColumn::Profit) {
        let needed: f32 = columns[..=profit].iter().map(|(_, column)| column.width + ui.spacing().item_spacing.x).sum();
        if needed + 30.0 > ui.available_width() {
            columns[2..=profit].rotate_right(1);
        }
    }
    columns
}

fn filter_field(state: &State, ui: &mut Ui, takes_focus: bool, actions: &mut Vec<Action>) {
    let mut filter = state.view.filter.clone();
    let edit = TextEdit::singleline(&mut filter).id(egui::Id::unique("Filter")).hint_text("Filter");
    let field = ui.add(edit.desired_width((ui.available_width() * 0.17).clamp(40.0, 150.0))).accessible_name("Filter");
    if takes_focus {
        field.request_focus();
    }
    if field.on_hover_text("Words of a date, side, tag, note or account, or win or loss").changed() {
        actions.push(Action::look(move |view| view.filter = filter));
    }
}
