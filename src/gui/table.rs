//! A [`Table`] on screen.

use std::{ops::Range, sync::Arc};

use eframe::egui::{self, Button, Label, RichText, Sense, Ui};
use egui_extras::{Column, TableBuilder};

use super::{
    style::{color, font},
    widgets::aligned,
};
use crate::{
    chart::Theme,
    market::format,
    report::{Cell, Table},
};

pub const ROW_HEIGHT: f32 = 22.0;

/// A column, and whether its largest come first.
type Sorting = Option<(usize, bool)>;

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

/// A scrolling table whose rows are made only while they are in view; `rows` makes some of them. Returns the row clicked.
pub fn show_long(
    ui: &mut Ui,
    theme: &Theme,
    count: usize,
    selected: Option<usize>,
    rows: impl Fn(Range<usize>) -> Table,
) -> Option<usize> {
    lay_out(ui, theme, count, selected, None, rows)
}

/// With `sorting`, the headers are buttons that change it.
fn lay_out(
    ui: &mut Ui,
    theme: &Theme,
    count: usize,
    selected: Option<usize>,
    mut sorting: Option<&mut Sorting>,
    rows: impl Fn(Range<usize>) -> Table,
) -> Option<usize> {
    let (head, tail) = (rows(0..count.min(40)), rows(count.saturating_sub(10)..count));
    // Text that follows a right-aligned figure would touch it.
    let inset =
        |column: usize| if column > 0 && head.is_figure(column - 1) && !head.is_figure(column) { 12.0 } else { 0.0 };
    let width = |column: usize| {
        let texts = head
            .rows
            .iter()
            .chain(&tail.rows)
            .map(|row| row[column].text.as_str())
            .chain([head.headers[column].as_str()]);
        texts.map(|text| text_width(ui, text)).fold(0.0, f32::max) + 14.0 + inset(column)
    };
    let widths: Vec<f32> = (0..head.headers.len()).map(width).collect();
    let mut clicked = None;
    egui::ScrollArea::horizontal().id_salt(&head.title).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let builder = TableBuilder::new(ui)
            .id_salt((&head.title, widths.len()))
            .sense(Sense::CLICK)
            .striped(true)
            .auto_shrink([true, false])
            .min_scrolled_height(0.0);
        let headers = |mut row: egui_extras::TableRow| {
            for (column, title) in head.headers.iter().enumerate() {
                row.col(|ui| {
                    let add = |ui: &mut Ui| header(ui, title, column, sorting.as_deref_mut());
                    inset_by(ui, inset(column), |ui| aligned(ui, head.is_figure(column), add));
                });
            }
        };
        widths
            .iter()
            .fold(builder, |builder, width| builder.column(Column::exact(*width)))
            .header(ROW_HEIGHT, headers)
            .body(|body| {
                body.rows(ROW_HEIGHT, count, |mut row| {
                    let index = row.index();
                    row.set_selected(selected == Some(index));
                    for (column, own) in rows(index..index + 1).rows.iter().flatten().enumerate() {
                        row.col(|ui| inset_by(ui, inset(column), |ui| cell(ui, theme, own)));
                    }
                    clicked = row.response().clicked().then_some(index).or(clicked);
                });
            });
    });
    clicked
}

fn inset_by(ui: &mut Ui, inset: f32, add: impl FnOnce(&mut Ui)) {
    ui.scope_builder(egui::UiBuilder::new().max_rect(ui.max_rect().with_min_x(ui.max_rect().left() + inset)), add);
}

/// A click sorts by its column, a second one the other way, and a third restores the table's own order.
fn header(ui: &mut Ui, title: &str, column: usize, sorting: Option<&mut Sorting>) {
    let text = |arrow: &str| RichText::new(format!("{title}{arrow}")).size(12.5).weak();
    let Some(sorting) = sorting.filter(|_| !title.is_empty()) else { return drop(ui.label(text(""))) };
    let (arrow, next) = match sorting.filter(|(sorted, _)| *sorted == column) {
        None => ("", Some((column, false))),
        Some((_, false)) => (" ↑", Some((column, true))),
        Some((_, true)) => (" ↓", None),
    };
    let button = Button::new(text(arrow)).frame(false).wrap_mode(egui::TextWrapMode::Extend);
    if ui.add(button).accessible_name(format!("Sort by {title}")).clicked() {
        *sorting = next;
    }
}

/// The selected row, and the clicked one that it returns, count in the table's own order.
pub fn show(ui: &mut Ui, theme: &Theme, table: &Table, selected: Option<usize>) -> Option<usize> {
    let rows = |rows: Range<usize>| Table::new(&table.title, &table.headers, table.rows[rows].to_vec());
    let edition = egui::Id::unique(ui.ctx().cumulative_pass_nr());
    show_sorted(ui, theme, table.rows.len(), selected, edition, rows)
}

/// A table that its headers sort. It is sorted again only when its `edition` changes.
pub fn show_sorted(
    ui: &mut Ui,
    theme: &Theme,
    count: usize,
    selected: Option<usize>,
    edition: egui::Id,
    rows: impl Fn(Range<usize>) -> Table,
) -> Option<usize> {
    let head = rows(0..0);
    let id = egui::Id::unique(("sorting", &head.title, &head.headers));
    let mut sorting: Sorting = ui.data(|data| data.get_temp(id)).flatten();
    let sort = |(column, is_descending): (usize, bool)| {
        let parts = (0..count).step_by(1024).flat_map(|start| rows(start..count.min(start + 1024)).rows);
        let cells: Vec<Cell> = parts.map(|mut row| row.swap_remove(column)).collect();
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|a, b| cells[*a].compare(&cells[*b], is_descending));
        Arc::new(order)
    };
    let key = edition.with((sorting, count));
    let kept = ui.data(|data| data.get_temp::<(egui::Id, Option<Arc<Vec<usize>>>)>(id)).filter(|(own, _)| *own == key);
    let order = kept.map_or_else(|| sorting.map(sort), |(_, order)| order);
    let row_at = |place: usize| order.as_ref().map_or(place, |order| order[place]);
    let selected = selected.and_then(|selected| (0..count).position(|place| row_at(place) == selected));
    let clicked = lay_out(ui, theme, count, selected, (count > 2).then_some(&mut sorting), |places| {
        Table::new(&head.title, &head.headers, places.map(row_at).flat_map(|row| rows(row..row + 1).rows))
    });
    let clicked = clicked.map(row_at);
    ui.data_mut(|data| (data.insert_temp(id, sorting), data.insert_temp(id, (key, order))));
    clicked
}
