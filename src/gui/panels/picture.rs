//! A chart that only answers hovers and clicks, and a table under it.

use eframe::egui::{self, Button, CursorIcon, Panel, Sense, Ui, WidgetInfo, emath::GuiRounding};

use crate::{
    chart::{Page, Target},
    gui::{
        Action, App, Command,
        exporting::Picture,
        scene_view,
        widgets::{self, command_button},
    },
    market::Rules,
    report::Table,
};

pub fn show(app: &App, ui: &mut Ui, picture: &Picture, actions: &mut Vec<Action>) {
    let area = ui.available_rect_before_wrap().round_to_pixels(1.0);
    let response = ui.allocate_rect(area, Sense::CLICK);
    let scene = (picture.lay_out)(&Page { size: area.size().into(), theme: app.theme(), caption: None });
    scene_view::paint(ui, area.min, &scene);
    app.scratch.chart_size.set(area.size());
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, &scene.title));
    let Some(hit) = response.hover_pos().and_then(|at| scene.hit((at - area.min).into())) else { return };
    egui::Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), response.id, egui::PopupAnchor::Pointer)
        .gap(14.0)
        .show(|ui| ui.label(&hit.hint));
    let Some(target) = hit.target else { return };
    if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
        actions.push(match target {
            Target::Trip(trip) => Action::Select { trip: Some(trip), is_framed: true },
            Target::Policy { min_return, max_drawdown } => {
                Action::rules(Rules { min_return, max_drawdown, ..app.document.rules })
            }
        });
    }
}

/// Comes before the chart, which takes the room that is left. Returns the row clicked.
pub fn table_under(app: &App, ui: &mut Ui, table: &Table, share: f32, selected: Option<usize>) -> Option<usize> {
    let most = ui.available_height();
    let panel = Panel::bottom(egui::Id::unique(("under a chart", &table.title)))
        .resizable(true)
        .default_size(most * share)
        .size_range(60.0..=(most * 0.8).max(60.0));
    panel.show(ui, |ui| widgets::table(ui, &app.theme(), table, selected)).inner
}

/// From right to left.
pub fn export_buttons(app: &App, ui: &mut Ui, actions: &mut Vec<Action>) {
    command_button(app, ui, Button::new("CSV"), Command::ExportTable, actions);
    command_button(app, ui, Button::new("Export chart…"), Command::ExportChart, actions);
}
