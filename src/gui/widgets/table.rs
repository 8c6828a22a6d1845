//! Tables on screen: their columns' widths, their cells and their sorting.

use std::{ops::Range, sync::Arc};

use eframe::{
    egui,
    egui::{Button, Label, RichText, ScrollArea, Sense, Ui},
};
use egui_extras::{TableBuilder, TableRow};

use super::controls::aligned;
use crate::{
    chart::Theme,
    gui::style::{color, font},
    market::format,
    report::{Cell, Table},
};

pub const ROW_HEIGHT: f32 = 22.0;

/// Text that follows a right-aligned figure would touch it.
const TEXT_INSET: f32 = 12.0;

/// A table is measured by this many of its first rows.
const MEASURED_ROWS: usize = 40;

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub struct Sort {
    pub column: usize,
    pub is_descending: bool,
}

#[derive(Default)]
pub struct TableColumn {
    pub title: String,
    pub hint: Option<&'static str>,
    pub is_figure: bool,
    pub width: f32,
    /// The part of the width that is left empty before the text.
    pub inset: f32,
}

/// The one table widget. It draws only the rows in view, and leaves their order to its caller.
pub struct TableView<'a> {
    pub name: &'a str,
    pub columns: &'a [TableColumn],
    pub row_count: usize,
    pub is_striped: bool,
    /// Its headers are buttons.
    pub is_sortable: bool,
    pub sort: Option<Sort>,
    pub scroll_to: Option<usize>,
}

/// The header and the row that were clicked, by their places on screen.
#[derive(Default)]
pub struct Clicked {
    pub header: Option<usize>,
    pub row: Option<usize>,
}

impl TableView<'_> {
    pub fn show(&self, ui: &mut Ui, mut add_cells: impl FnMut(&mut TableRow)) -> Clicked {
        let mut clicked = Clicked::default();
        ScrollArea::horizontal().id_salt(self.name).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut builder = TableBuilder::new(ui)
                .id_salt((self.name, self.columns.len()))
                .sense(Sense::CLICK)
                .striped(self.is_striped)
                .auto_shrink([true, false])
                .min_scrolled_height(0.0)
                .animate_scrolling(false);
            for column in self.columns {
                builder = builder.column(egui_extras::Column::exact(column.width));
            }
            if let Some(row) = self.scroll_to {
                builder = builder.scroll_to_row(row, None);
            }
            let table = builder.header(ROW_HEIGHT, |mut row| {
                for (place, column) in self.columns.iter().enumerate() {
                    row.col(|ui| {
                        if inset_by(ui, column.inset, |ui| aligned(ui, column.is_figure, |ui| self.header(ui, place))) {
                            clicked.header = Some(place);
                        }
                    });
                }
            });
            table.body(|body| {
                body.rows(ROW_HEIGHT, self.row_count, |mut row| {
                    add_cells(&mut row);
                    if row.response().clicked() {
                        clicked.row = Some(row.index());
                    }
                });
            });
        });
        clicked
    }

    /// Returns whether it was clicked.
    fn header(&self, ui: &mut Ui, place: usize) -> bool {
        let TableColumn { title, hint, .. } = &self.columns[place];
        let text = match self.sort.filter(|sort| sort.column == place) {
            Some(sort) => RichText::new(format!("{title} {}", if sort.is_descending { "↓" } else { "↑" })),
            None => RichText::new(title).weak(),
        };
        if title.is_empty() {
            return false;
        } else if !self.is_sortable {
            ui.label(text.size(12.5));
            return false;
        }
        ui.spacing_mut().button_padding.x = 0.0;
        let button = Button::new(text.size(12.5)).frame_when_inactive(false).wrap_mode(egui::TextWrapMode::Extend);
        let response = ui.add(button).accessible_name(format!("Sort by {title}"));
        match hint {
            Some(hint) => response.on_hover_text(*hint).clicked(),
            None => response.clicked(),
        }
    }
}

pub fn cell(ui: &mut Ui, theme: &Theme, cell: &Cell) {
    if cell.text.is_empty() {
        return;
    }
    let label =
        Label::new(RichText::new(format::excerpt(&cell.text, 200)).size(12.5).color(color(theme.tone(cell.tone))))
            .truncate();
    let response = aligned(ui, cell.is_figure, |ui| ui.add(label));
    if let Some(hint) = &cell.hint {
        response.on_hover_text(hint);
    }
}

pub fn text_width(ui: &Ui, text: &str) -> f32 {
    ui.painter().layout_no_wrap(format::excerpt(text, 48), font(12.5, false), egui::Color32::PLACEHOLDER).size().x
}

/// The width of the widest of a column's texts.
pub fn column_width(ui: &Ui, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f32 {
    texts.into_iter().map(|text| text_width(ui, text.as_ref())).fold(0.0, f32::max)
}

/// Columns that fit a table's headers and first rows, and any `last_rows`.
pub fn columns_of(ui: &Ui, table: &Table, last_rows: &[Vec<Cell>]) -> Vec<TableColumn> {
    let column = |(place, title): (usize, &String)| {
        let is_figure = table.is_figure(place);
        let inset = if place > 0 && table.is_figure(place - 1) && !is_figure { TEXT_INSET } else { 0.0 };
        let texts = table.rows.iter().take(MEASURED_ROWS).chain(last_rows).map(|row| &row[place].text);
        let width = column_width(ui, texts.chain([title])) + 14.0 + inset;
        TableColumn { title: title.clone(), hint: None, is_figure, width, inset }
    };
    table.headers.iter().enumerate().map(column).collect()
}

/// Each column with its place in the table. A result that would need scrolling to comes second instead.
fn with_result_in_sight(ui: &Ui, columns: Vec<TableColumn>) -> Vec<(usize, TableColumn)> {
    let mut columns: Vec<(usize, TableColumn)> = columns.into_iter().enumerate().collect();
    let Some(result) = columns.iter().position(|(_, column)| column.title == "Result") else { return columns };
    let needed: f32 = columns[..=result].iter().map(|(_, column)| column.width + ui.spacing().item_spacing.x).sum();
    if result > 1 && needed > ui.available_width() {
        columns[1..=result].rotate_right(1);
        let (_, next) = &mut columns[2];
        if !next.is_figure {
            next.width += TEXT_INSET - next.inset;
            next.inset = TEXT_INSET;
        }
    }
    columns
}

fn inset_by<T>(ui: &mut Ui, inset: f32, add: impl FnOnce(&mut Ui) -> T) -> T {
    let rest = ui.max_rect().with_min_x(ui.max_rect().left() + inset);
    ui.scope_builder(egui::UiBuilder::new().max_rect(rest), add).inner
}

/// The order that a table's headers have put it in, kept from frame to frame.
#[derive(Clone, Default)]
struct RowOrder {
    sort: Option<Sort>,
    /// The edition and the sort that `rows` is for.
    made_for: Option<egui::Id>,
    rows: Option<Arc<Vec<usize>>>,
}

impl RowOrder {
    fn row_at(&self, place: usize) -> usize {
        self.rows.as_ref().map_or(place, |rows| rows[place])
    }

    /// A click sorts by its column, a second one the other way, and a third restores the table's own order.
    fn click(&mut self, column: usize) {
        self.sort = match self.sort.filter(|sort| sort.column == column) {
            None => Some(Sort { column, is_descending: false }),
            Some(sort) if sort.is_descending => None,
            Some(_) => Some(Sort { column, is_descending: true }),
        };
    }
}

fn sorted_rows(count: usize, sort: Sort, rows: impl Fn(Range<usize>) -> Table) -> Vec<usize> {
    let parts = (0..count).step_by(1024).flat_map(|start| rows(start..count.min(start + 1024)).rows);
    let cells: Vec<Cell> = parts.map(|mut row| row.swap_remove(sort.column)).collect();
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|a, b| cells[*a].compare(&cells[*b], sort.is_descending));
    order
}

fn order_id(table: &Table) -> egui::Id {
    egui::Id::unique(("row order", &table.title, &table.headers))
}

/// A table in the order that its headers on screen have put it in.
pub fn as_sorted(context: &egui::Context, mut table: Table) -> Table {
    let order: Option<RowOrder> = context.data(|data| data.get_temp(order_id(&table)));
    if let Some(Sort { column, is_descending }) = order.and_then(|order| order.sort) {
        table.rows.sort_by(|a, b| a[column].compare(&b[column], is_descending));
    }
    table
}

/// A table that its headers sort. The selected row, and the clicked one that it returns, count in the table's own order.
pub fn show(ui: &mut Ui, theme: &Theme, table: &Table, selected: Option<usize>) -> Option<usize> {
    let rows = |rows: Range<usize>| Table::new(&table.title, &table.headers, table.rows[rows].to_vec());
    let edition = egui::Id::unique(ui.ctx().cumulative_pass_nr());
    show_long(ui, theme, table.rows.len(), selected, Some(edition), rows)
}

/// The same for a table whose rows are made only when needed; `rows` makes some of them.
/// It is sorted again only when its `edition` changes, and without one it does not sort.
pub fn show_long(
    ui: &mut Ui,
    theme: &Theme,
    count: usize,
    selected: Option<usize>,
    edition: Option<egui::Id>,
    rows: impl Fn(Range<usize>) -> Table,
) -> Option<usize> {
    let head = rows(0..count.min(MEASURED_ROWS));
    let id = order_id(&head);
    let mut order: RowOrder = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let wanted = edition.map(|edition| edition.with((order.sort, count)));
    if order.made_for != wanted {
        order.made_for = wanted;
        order.rows = order.sort.map(|sort| Arc::new(sorted_rows(count, sort, &rows)));
    }
    let columns = columns_of(ui, &head, &rows(count.saturating_sub(10)..count).rows);
    let (places, columns): (Vec<usize>, Vec<TableColumn>) = with_result_in_sight(ui, columns).into_iter().unzip();
    let on_screen = |sort: Sort| Some(Sort { column: places.iter().position(|place| *place == sort.column)?, ..sort });
    let view = TableView {
        name: &head.title,
        columns: &columns,
        row_count: count,
        is_striped: true,
        is_sortable: edition.is_some() && count > 2,
        sort: order.sort.and_then(on_screen),
        scroll_to: None,
    };
    let clicked = view.show(ui, |row| {
        let index = order.row_at(row.index());
        row.set_selected(selected == Some(index));
        let cells = rows(index..index + 1).rows.concat();
        for (place, column) in places.iter().zip(&columns) {
            row.col(|ui| inset_by(ui, column.inset, |ui| cell(ui, theme, &cells[*place])));
        }
    });
    let clicked_row = clicked.row.map(|place| order.row_at(place));
    if let Some(column) = clicked.header {
        order.click(places[column]);
    }
    ui.data_mut(|data| data.insert_temp(id, order));
    clicked_row
}
