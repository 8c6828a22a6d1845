//! The framed boxes that the Account screen is made of.

use chrono::NaiveDate;
use eframe::egui::{
    self, Align, CursorIcon, Label, Layout, Rect, RichText, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo,
    emath::GuiRounding, vec2,
};

use crate::{
    chart::{Page, Scene, Target, Theme},
    gui::{
        state::State,
        style::{color, font},
        widgets::{controls::bold, scene::paint_scene},
    },
    report::account::Tile,
};

/// Between cards.
pub const GAP: f32 = 8.0;
/// Between a card's sides and what it holds.
const MARGIN: f32 = 11.0;
const FIGURE_SIZE: f32 = 19.0;

/// The theme of what is drawn on a card.
fn card_theme(state: &State) -> Theme {
    let theme = state.theme();
    Theme { background: if theme.is_dark { theme.panel } else { theme.background }, ..theme }
}

pub fn card(state: &State, ui: &mut Ui, area: Rect, name: &str, contents: impl FnOnce(&mut Ui)) {
    let theme = card_theme(state);
    ui.painter().rect(area, 6.0, color(theme.background), Stroke::new(1.0, color(theme.raised)), StrokeKind::Inside);
    let inner = area.shrink2(vec2(MARGIN, 8.0));
    let mut own = ui.new_child(UiBuilder::new().id_salt(name).max_rect(inner).layout(Layout::top_down(Align::Min)));
    own.shrink_clip_rect(area.shrink(2.0));
    if !theme.is_dark {
        // A white field would not show on a white card.
        own.visuals_mut().extreme_bg_color = color(theme.panel);
    }
    contents(&mut own);
}

pub fn show_tiles(state: &State, ui: &mut Ui, area: Rect, tiles: &[Tile]) {
    let theme = state.theme();
    let mut left = area.left();
    for (tile, width) in tiles.iter().zip(tile_widths(ui, tiles, area.width())) {
        let own = Rect::from_x_y_ranges(left.round()..=(left + width).round(), area.y_range());
        left += width + GAP;
        card(state, ui, own, tile.title, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.label(RichText::new(tile.title).size(12.0).weak()).on_hover_text(tile.hint);
            ui.add(Label::new(bold(&tile.figure, FIGURE_SIZE).color(color(theme.tone(tile.tone)))).truncate());
            ui.add(Label::new(RichText::new(&tile.detail).small().weak()).truncate());
        });
    }
}

/// All alike where that clips no text, and otherwise in proportion to their texts.
fn tile_widths(ui: &Ui, tiles: &[Tile], whole: f32) -> Vec<f32> {
    let width = |text: &str, font| ui.painter().layout_no_wrap(text.into(), font, egui::Color32::PLACEHOLDER).size().x;
    let needed = |tile: &Tile| {
        let title = width(tile.title, font(12.0, false));
        let figure = width(&tile.figure, font(FIGURE_SIZE, true));
        let detail = width(&tile.detail, egui::TextStyle::Small.resolve(ui.style()));
        title.max(figure).max(detail) + 2.0 * MARGIN + 2.0
    };
    let needed: Vec<f32> = tiles.iter().map(needed).collect();
    let room = whole - GAP * (tiles.len() - 1) as f32;
    let even = room / tiles.len() as f32;
    if needed.iter().all(|width| *width <= even) {
        return vec![even; tiles.len()];
    }
    let scale = room / needed.iter().sum::<f32>();
    needed.iter().map(|width| width * scale).collect()
}

/// Fills the rest of a card. Returns the day that was clicked.
pub fn chart(state: &State, ui: &mut Ui, name: &str, lay_out: impl FnOnce(&Page) -> Scene) -> Option<NaiveDate> {
    let (response, day) = chart_with_day(state, ui, name, lay_out);
    day.filter(|_| response.clicked())
}

/// Returns the day under the pointer.
pub fn chart_with_day(
    state: &State,
    ui: &mut Ui,
    name: &str,
    lay_out: impl FnOnce(&Page) -> Scene,
) -> (egui::Response, Option<NaiveDate>) {
    let area = ui.available_rect_before_wrap().round_to_pixels(1.0);
    let response = ui.allocate_rect(area, Sense::CLICK);
    let scene =
        lay_out(&Page { size: area.size().max(vec2(1.0, 1.0)).into(), theme: card_theme(state), caption: None });
    paint_scene(ui, area.min, &scene);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, name));
    let Some(hit) = response.hover_pos().and_then(|at| scene.hit((at - area.min).into())) else {
        return (response, None);
    };
    egui::Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), response.id, egui::PopupAnchor::Pointer)
        .gap(14.0)
        .show(|ui| ui.label(&hit.hint));
    match hit.target {
        Some(Target::Day(day)) => (response.on_hover_cursor(CursorIcon::PointingHand), Some(day)),
        _ => (response, None),
    }
}
