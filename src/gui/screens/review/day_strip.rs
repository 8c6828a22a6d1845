//! The strip of the whole record under the chart. A click opens a day, and a drag moves the view.

use eframe::egui::{self, CursorIcon, Sense, Ui, WidgetInfo};

use crate::{
    chart::{Page, Strip, Viewport},
    gui::{action::Action, state::State, widgets::scene::paint_scene},
};

pub const HEIGHT: f32 = 28.0;

/// `width` is that of the panes above it. Returns the day that was picked.
pub fn show(state: &State, ui: &mut Ui, area: egui::Rect, width: f32, now: Option<usize>) -> Option<usize> {
    let (reviewed, viewport) = state.reviewed().zip(state.viewport())?;
    let subject = &reviewed.subject;
    let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG).on_hover_cursor(CursorIcon::PointingHand);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Image, true, "Each day's result"));
    let pointer = response.hover_pos().or(response.interact_pointer_pos()).map(|at| at.x - area.left());
    let strip = Strip { subject, viewport, now, width, pointer };
    let scene = strip.lay_out(&Page { size: area.size().into(), theme: state.theme(), caption: None });
    ui.push_id("strip", |ui| paint_scene(ui, area.min, &scene));
    if let Some(hit) = scene.hits.first().filter(|_| !state.hides_money()) {
        egui::Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), response.id, egui::PopupAnchor::Pointer)
            .gap(14.0)
            .show(|ui| ui.label(&hit.hint));
    }
    pointer.map(|x| strip.day_at(x)).filter(|_| response.clicked() || response.dragged())
}

/// Intraday bars show that day. Longer ones keep their zoom, and move to it.
pub fn go_to(state: &State, day: usize, actions: &mut Vec<Action>) {
    let Some((reviewed, viewport)) = state.reviewed().zip(state.viewport()) else { return };
    let subject = &reviewed.subject;
    let is_intraday = subject.review.study.series.interval().is_intraday();
    let own = subject.days.viewport(day);
    let moved = if subject.days.in_view(viewport).is_some() || is_intraday {
        own
    } else {
        let shift = own.left.midpoint(own.right) - viewport.left.midpoint(viewport.right);
        Viewport { prices: None, ..viewport.panned(shift) }
    };
    actions.push(Action::look(move |view| view.viewport = Some(moved)));
}
