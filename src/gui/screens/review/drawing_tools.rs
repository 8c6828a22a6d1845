//! Making and changing drawings, and dragging a planned stop: the tools beside the chart, and their gestures on it.

use eframe::egui::{
    self, Align2, Button, Frame, Panel, Pos2, Sense, Stroke, StrokeKind, TextEdit, Ui, WidgetInfo, vec2,
};

use super::markup::Markup;
use crate::{
    chart::{
        Candle, Candles, Geometry, Marker, Point, Subject,
        drawings::{Ink, Placed, Tool},
    },
    gui::{
        action::Action,
        command::Command,
        state::State,
        style::{color, font},
        widgets::{controls::command_button, panels::panel_frame},
    },
    journal::Plan,
    report::plan_of,
};

/// How near a candle's open, high, low or close draws a point to it, in points.
const SNAP_REACH: f32 = 7.0;

/// Where the pointer is on the chart.
pub struct Place<'a> {
    pub state: &'a State,
    pub subject: &'a Subject,
    pub geometry: &'a Geometry,
    pub pointer: Point,
}

impl Place<'_> {
    fn price_on_tick(&self) -> f64 {
        let area = self.geometry.price_area();
        let price = self.geometry.price_at(self.pointer[1].clamp(area.top, area.bottom));
        self.subject.on_tick(price)
    }

    /// The bar and the price, drawn to the candle there.
    pub fn snapped(&self) -> [f64; 2] {
        let geometry = self.geometry;
        let area = geometry.price_area();
        let position = geometry.position_at(self.pointer[0].clamp(area.left, area.right)).round();
        let mut price = self.price_on_tick();
        if position >= 0.0 && geometry.bars.contains(&(position as usize)) {
            let bar = position as usize;
            let series = &self.subject.review.study.series;
            let candles =
                Candles::fitting(series, &self.subject.days, self.state.document.look.interval, geometry.bar_width());
            let bars = candles.map_or(bar..bar + 1, |candles| candles.around(bar));
            let Candle { open, high, low, close } = Candle::of(series, bars.start..bars.end.min(geometry.bars.end));
            let distance = |price: &f64| (geometry.y_of(*price) - self.pointer[1]).abs();
            let near = [high, low, open, close].into_iter().filter(|price| distance(price) < SNAP_REACH);
            price = near.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(price);
        }
        [position, price]
    }
}

enum Gesture {
    /// A new drawing, from this point.
    Draw([f64; 2]),
    MovePoint {
        index: usize,
        handle: usize,
    },
    MoveWhole {
        index: usize,
        from: Point,
    },
    MoveStop(usize),
    MoveTarget(usize),
}

#[derive(Default)]
pub struct DrawingTools {
    /// What the next click or drag draws.
    pub tool: Option<Tool>,
    pub selected: Option<usize>,
    gesture: Option<Gesture>,
    /// The drawing under the gesture, and the place that it will take.
    pub draft: Option<(usize, Placed)>,
    pub dragged_plan: Option<Plan>,
    /// That of the next drawing.
    ink: Ink,
    wants_words: bool,
}

impl DrawingTools {
    pub fn take_up(&mut self, tool: Option<Tool>) {
        *self = Self { tool, ink: self.ink, ..Self::default() };
    }

    pub fn is_under_way(&self) -> bool {
        self.gesture.is_some()
    }

    /// At a click with a tool in hand, or at the start of a drag. Returns whether the gesture is one of these.
    pub fn begin(&mut self, place: &Place, marker: Option<Marker>) -> bool {
        if self.gesture.is_some() || !place.geometry.price_area().contains(place.pointer) {
            return self.gesture.is_some();
        }
        let trip = place.state.selected_trip();
        self.gesture = match marker {
            _ if self.tool.is_some() => Some(Gesture::Draw(place.snapped())),
            Some(Marker::Drawing { index, handle }) => {
                self.selected = Some(index);
                Some(match handle {
                    Some(handle) => Gesture::MovePoint { index, handle },
                    None => Gesture::MoveWhole { index, from: place.pointer },
                })
            }
            Some(Marker::Stop) => trip.map(Gesture::MoveStop),
            Some(Marker::Target) => trip.map(Gesture::MoveTarget),
            _ => None,
        };
        self.gesture.is_some()
    }

    pub fn follow(&mut self, place: &Place, markup: &Markup) {
        let drawing = |index: usize| markup.placed.get(index);
        match self.gesture {
            Some(Gesture::Draw(from)) => {
                let draft = self.tool.map(|tool| Placed::between(tool, self.ink, from, place.snapped()));
                self.draft = draft.map(|draft| (markup.placed.len(), draft));
            }
            Some(Gesture::MovePoint { index, handle }) => {
                self.draft = drawing(index).map(|drawing| (index, drawing.with_point_at(handle, place.snapped())));
            }
            Some(Gesture::MoveWhole { index, from }) => {
                let Place { geometry, pointer, subject, .. } = place;
                let bars = (geometry.position_at(pointer[0]) - geometry.position_at(from[0])).round();
                let shifted = |price| subject.on_tick(geometry.price_at(geometry.y_of(price) + pointer[1] - from[1]));
                self.draft =
                    drawing(index).map(|drawing| (index, drawing.moved(|[bar, price]| [bar + bars, shifted(price)])));
            }
            Some(Gesture::MoveStop(trip) | Gesture::MoveTarget(trip)) => {
                let Some(record) = &place.subject.review.study.record else { return };
                let Some(trip) = record.trips.get(trip) else { return };
                let plan = plan_of(record, trip, &markup.plans);
                let price = Some(place.price_on_tick());
                let is_stop = matches!(self.gesture, Some(Gesture::MoveStop(_)));
                self.dragged_plan =
                    Some(if is_stop { Plan { stop: price, ..plan } } else { Plan { target: price, ..plan } });
            }
            None => {}
        }
    }

    pub fn finish(&mut self, state: &State, markup: &mut Markup) {
        let gesture = self.gesture.take();
        if let Some((Gesture::MoveStop(trip) | Gesture::MoveTarget(trip), plan)) =
            gesture.as_ref().zip(self.dragged_plan.take())
        {
            markup.set_plan(state, *trip, plan);
        }
        let Some((index, drawing)) = self.draft.take() else { return };
        let has_no_size = drawing.points.len() > 1 && drawing.points[0] == drawing.points[1];
        if has_no_size {
            return;
        }
        markup.set_drawing(state, index, Some(&drawing));
        if matches!(gesture, Some(Gesture::Draw(_))) {
            self.tool = None;
            self.selected = markup.placed.len().checked_sub(1);
            self.wants_words = drawing.tool == Tool::Text;
        }
    }

    /// A drawing of one point takes one click, and any other two.
    pub fn click(&mut self, place: &Place, markup: &mut Markup) {
        let is_second = self.gesture.is_some();
        self.begin(place, None);
        self.follow(place, markup);
        if is_second || self.tool.is_some_and(|tool| tool.points() == 1) {
            self.finish(place.state, markup);
        }
    }

    pub fn delete_selected(&mut self, state: &State, markup: &mut Markup) {
        if let Some(index) = self.selected.take() {
            markup.set_drawing(state, index, None);
        }
    }

    pub fn show_rail(&mut self, state: &State, ui: &mut Ui) {
        let theme = state.theme();
        let frame = panel_frame(&theme, 3, 6);
        Panel::left("drawing tools").exact_size(32.0).resizable(false).frame(frame).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            for tool in [None].into_iter().chain(Tool::all().map(Some)) {
                let title = tool.map_or("Pointer", Tool::title);
                let (area, response) = ui.allocate_exact_size(vec2(26.0, 26.0), Sense::click());
                let is_chosen = self.tool == tool;
                if is_chosen || response.hovered() || response.has_focus() {
                    let fill = if is_chosen && tool.is_some() { theme.selected } else { theme.raised };
                    ui.painter().rect_filled(area, 4.0, color(fill));
                }
                let ink = if is_chosen { theme.text } else { theme.muted.mixed(theme.text, 0.3) };
                paint_icon(ui.painter(), area.center(), tool, Stroke::new(1.3, color(ink)));
                response.widget_info(|| WidgetInfo::selected(egui::Role::Button, true, is_chosen, title));
                let key = tool.and_then(|tool| Command::Draw(tool).entry()).map(|entry| entry.key_text(ui.ctx()));
                if response.on_hover_text(format!("{title}   {}", key.unwrap_or("Esc".into()))).clicked() {
                    self.take_up(tool.filter(|_| !is_chosen));
                }
            }
        });
    }

    /// The selected drawing's colour and words, floating at the top of the chart.
    pub fn show_bar(&mut self, state: &State, chart: egui::Rect, markup: &mut Markup, actions: &mut Vec<Action>) {
        let Some((index, before)) = self.selected.and_then(|index| Some((index, markup.placed.get(index)?.clone())))
        else {
            return;
        };
        let mut drawing = before.clone();
        let area = egui::Area::new(egui::Id::unique("drawing bar")).pivot(Align2::CENTER_BOTTOM);
        // Just over the time axis, where it hides neither the read-out nor the prices.
        area.fixed_pos(chart.center_bottom() - vec2(0.0, 25.0)).show(&state.context, |ui| {
            Frame::popup(ui.style()).inner_margin(3).show(ui, |ui| {
                ui.horizontal(|ui| {
                    for ink in Ink::all() {
                        if swatch(state, ui, ink, drawing.ink == ink) {
                            drawing.ink = ink;
                            self.ink = ink;
                        }
                    }
                    let edit = TextEdit::singleline(&mut drawing.text).id(egui::Id::unique(("drawing words", index)));
                    let field = ui.add(edit.hint_text("Add words").char_limit(200).desired_width(140.0));
                    // A new area is first laid out unseen, when nothing in it can take the keyboard.
                    if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_words) {
                        field.request_focus();
                    }
                    field.accessible_name("The drawing's words");
                    command_button(state, ui, Button::new("Delete"), Command::DeleteDrawing, actions);
                });
            });
        });
        if drawing != before {
            markup.set_drawing(state, index, Some(&drawing));
        }
    }
}

/// Returns whether it was clicked.
fn swatch(state: &State, ui: &mut Ui, ink: Ink, is_chosen: bool) -> bool {
    let (area, response) = ui.allocate_exact_size(vec2(17.0, 20.0), Sense::click());
    let fill = color(ink.color(&state.theme()));
    ui.painter().circle_filled(area.center(), 5.5, fill);
    if is_chosen || response.hovered() || response.has_focus() {
        ui.painter().circle_stroke(area.center(), 8.0, (1.2, fill));
    }
    response.widget_info(|| WidgetInfo::selected(egui::Role::Button, true, is_chosen, ink.title()));
    response.on_hover_text(ink.title()).clicked()
}

fn paint_icon(painter: &egui::Painter, centre: Pos2, tool: Option<Tool>, stroke: Stroke) {
    let at = |[x, y]: Point| centre + vec2(x, y);
    let line = |points: &[Point]| {
        painter.line(points.iter().copied().map(at).collect(), stroke);
    };
    let frame = |from, to| {
        painter.rect_stroke(egui::Rect::from_two_pos(at(from), at(to)), 1.0, stroke, StrokeKind::Middle);
    };
    match tool {
        None => {
            line(&[[-6.0, 0.0], [6.0, 0.0]]);
            line(&[[0.0, -6.0], [0.0, 6.0]]);
        }
        Some(Tool::Trend) => {
            painter.circle_filled(at([-6.0, 6.0]), 2.0, stroke.color);
            painter.circle_filled(at([6.0, -6.0]), 2.0, stroke.color);
            line(&[[-6.0, 6.0], [6.0, -6.0]]);
        }
        Some(Tool::Level) => {
            painter.circle_filled(centre, 2.0, stroke.color);
            line(&[[-8.0, 0.0], [8.0, 0.0]]);
        }
        Some(Tool::Box) => frame([-7.0, -5.0], [7.0, 5.0]),
        Some(Tool::Arrow) => {
            line(&[[-6.0, 6.0], [5.0, -5.0]]);
            line(&[[-1.0, -5.0], [5.0, -5.0], [5.0, 1.0]]);
        }
        Some(Tool::Text) => {
            painter.text(centre, Align2::CENTER_CENTER, "T", font(15.0, false), stroke.color);
        }
        Some(Tool::StopAndTarget) => {
            line(&[[-8.5, 2.0], [8.5, 2.0]]);
            frame([-6.0, -7.0], [6.0, 7.0]);
        }
    }
}
