//! The price chart, and the gestures that move it.

use std::ops::Range;

use eframe::{
    egui,
    egui::{CursorIcon, Pos2, Response, Sense, Ui, WidgetInfo, emath::GuiRounding},
};

use super::{
    context_menu::{self, Choice, Clicked},
    day_strip,
    drawing_tools::{DrawingTools, Place},
    markup::Markup,
    replay::Replay,
};
use crate::{
    chart::{
        Focus, Geometry, Look, Marker, Page, Point, PriceChart, Viewport,
        drawings::{Ink, Placed, Tool},
    },
    gui::{
        action::Action,
        state::State,
        widgets::{picture::note_chart_size, scene::paint_scene},
    },
    journal::Plan,
    market::{SeriesBar, format::counted},
    report::plan_of,
    review::{GapHighlight, Review},
};

/// What a drag does is decided by where it starts.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Drag {
    Pan,
    ScaleTime,
    ScalePrice,
    /// The edge above this pane.
    Resize(usize),
    Measure,
    /// Of a drawing or a planned stop.
    Markup,
}

#[derive(Default)]
pub struct PriceChartView {
    /// Of the last frame, with the chart's top left corner.
    pub geometry: Option<(Geometry, Pos2)>,
    /// The bar and the price at each end of a measured move.
    pub measure: Option<[[f64; 2]; 2]>,
    drag: Option<Drag>,
    pub tools: DrawingTools,
    pub markup: Markup,
    pub replay: Option<Replay>,
    /// What was under the pointer when its button was last up.
    hovered: Option<Marker>,
    right_clicked: Option<Clicked>,
}

impl PriceChartView {
    /// The document's, with the instrument's drawings.
    pub fn look(&self, state: &State) -> Look {
        Look { drawings: self.markup.placed.clone(), ..state.document.look.clone() }
    }

    /// In a replay, the last bar that has happened.
    pub fn now(&self) -> Option<usize> {
        self.replay.as_ref().map(|replay| replay.now)
    }

    pub fn show(&mut self, state: &State, cause: Option<&GapHighlight>, ui: &mut Ui, actions: &mut Vec<Action>) {
        let Some((reviewed, before)) = state.reviewed().zip(state.viewport()) else { return };
        self.tools.show_rail(state, ui);
        if let Some(replay) = &mut self.replay {
            replay.show_controls(state, ui, actions);
        }
        let whole = ui.available_rect_before_wrap().round_to_pixels(1.0);
        let has_strip = reviewed.subject.days.reviewed.len() > 1 && whole.height() > 240.0;
        let (area, strip) =
            whole.split_top_bottom_at_y(whole.bottom() - if has_strip { day_strip::HEIGHT } else { 0.0 });
        let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
        let local = |at: Pos2| -> Point { (at - area.min).into() };
        let pointer = response.hover_pos().or(response.interact_pointer_pos()).map(local);

        // Gestures are read against the last frame's geometry, so that this frame already shows them.
        let mut viewport = before;
        if let Some(((geometry, _), pointer)) = self.geometry.take().zip(pointer) {
            let place = Place { state, subject: &reviewed.subject, geometry: &geometry, pointer };
            let count = reviewed.review().study.series.count();
            viewport = self.follow_drag(&place, &response, viewport, actions);
            viewport = scrolled(ui, &response, &geometry, viewport, pointer, count).kept_on(count);
            if viewport != before {
                actions.push(Action::look(move |view| view.viewport = Some(viewport)));
            }
            self.follow_clicks(&place, &response, viewport, actions);
        }
        if response.drag_stopped() && self.drag.take() == Some(Drag::Markup) {
            self.tools.finish(state, &mut self.markup);
        }

        let is_moving = response.dragged() && !matches!(self.drag, Some(Drag::Measure | Drag::Markup));
        let focus = Focus {
            pointer: pointer.filter(|_| !is_moving && !response.context_menu_opened()),
            trip: state.selected_trip(),
            cause,
            measure: self.measure,
            now: self.now(),
            drawing: self.tools.selected,
            draft: self.tools.draft.as_ref().map(|(index, draft)| (*index, draft)),
            plans: Some(&self.markup.plans),
            dragged_plan: self.tools.dragged_plan,
            card: None,
            preview: state.pipeline.preview(),
        };
        let indicators = state.pipeline.indicators.last().map(|indicators| &**indicators);
        let chart = PriceChart { subject: &reviewed.subject, indicators, look: &self.look(state), viewport, focus };
        let (scene, geometry, marker) =
            chart.lay_out(&Page { size: area.size().into(), theme: state.theme(), caption: None });
        paint_scene(ui, area.min, &scene);
        if !ui.input(|input| input.pointer.any_down()) {
            self.hovered = marker;
        }
        match marker.filter(|_| !response.dragged() && self.tools.tool.is_none()) {
            Some(Marker::Stop | Marker::Target) => ui.ctx().set_cursor_icon(CursorIcon::ResizeVertical),
            Some(_) => ui.ctx().set_cursor_icon(CursorIcon::PointingHand),
            None => {}
        }
        response.widget_info(|| {
            WidgetInfo::labeled(egui::Role::Image, true, description(reviewed.review(), &geometry.bars, self.now()))
        });
        self.show_context_menu(state, &response, actions);
        self.tools.show_bar(state, area, &mut self.markup, actions);
        if has_strip && let Some(day) = day_strip::show(state, ui, strip, geometry.plots().width(), self.now()) {
            match self.replay {
                Some(_) => self.replay = Replay::from_day(state, day, actions),
                None => day_strip::go_to(state, day, actions),
            }
        }
        note_chart_size(ui.ctx(), area.size());
        self.geometry = Some((geometry, area.min));
    }

    fn follow_clicks(&mut self, place: &Place, response: &Response, viewport: Viewport, actions: &mut Vec<Action>) {
        let Place { geometry, pointer, .. } = *place;
        if response.clicked() || response.drag_started() {
            // The arrow keys go to the chart once nothing else has them.
            if let Some(focused) = response.ctx.memory(|memory| memory.focused()) {
                response.ctx.memory_mut(|memory| memory.surrender_focus(focused));
            }
        }
        if response.clicked() && self.tools.tool.is_some() {
            self.tools.click(place, &mut self.markup);
        } else if response.double_clicked() && self.hovered.is_none() {
            let reset = geometry.price_axis().contains(pointer).then_some(Viewport { prices: None, ..viewport });
            // A replay stays where it is.
            let reset = reset.or(self.replay.as_ref().map(|_| Viewport { prices: None, ..viewport }));
            actions.push(Action::look(move |view| view.viewport = reset));
        } else if response.clicked() || response.secondary_clicked() {
            self.measure = None;
            self.tools.take_up(None);
            match self.hovered {
                Some(Marker::Trip(trip)) => actions.push(Action::Select { trip: Some(trip), is_framed: false }),
                Some(Marker::Drawing { index, .. }) => self.tools.selected = Some(index),
                _ => {}
            }
        }
        if response.secondary_clicked() {
            let pane = geometry.panes.iter().find(|pane| pane.area.contains(pointer)).map(|pane| pane.pane);
            self.right_clicked = Some(Clicked { marker: self.hovered, pane, point: place.snapped() });
        }
    }

    fn show_context_menu(&mut self, state: &State, response: &Response, actions: &mut Vec<Action>) {
        let Some(clicked) = self.right_clicked else { return };
        let mut choice = None;
        response.context_menu(|ui| choice = context_menu::show(state, ui, clicked, actions));
        match choice {
            Some(Choice::ReplayFrom(bar)) => self.replay = Replay::from_bar(state, bar, actions),
            Some(Choice::Level(point)) => {
                let level = Placed::between(Tool::Level, Ink::default(), point, point);
                self.markup.set_drawing(state, self.markup.placed.len(), Some(&level));
            }
            Some(Choice::Stop(stop)) => self.change_plan(state, |plan| Plan { stop, ..plan }),
            Some(Choice::Target(target)) => self.change_plan(state, |plan| Plan { target, ..plan }),
            None => {}
        }
    }

    fn change_plan(&mut self, state: &State, change: impl FnOnce(Plan) -> Plan) {
        let record = state.review().and_then(|review| review.study.record.as_ref());
        if let Some((record, trip)) = record.zip(state.selected_trip()) {
            let plan = change(plan_of(record, &record.trips[trip], &self.markup.plans));
            self.markup.set_plan(state, trip, plan);
        }
    }

    /// Starts or continues a drag, and returns the viewport that it leaves.
    fn follow_drag(
        &mut self,
        place: &Place,
        response: &Response,
        mut viewport: Viewport,
        actions: &mut Vec<Action>,
    ) -> Viewport {
        let Place { state, geometry, pointer, .. } = *place;
        let count = state.review().map_or(1, |review| review.study.series.count());
        let local = |at: Pos2| -> Point { (at - response.rect.min).into() };
        let (pressed_at, is_measuring) =
            response.ctx.input(|input| (input.pointer.press_origin().map(local), input.modifiers.shift));
        if response.drag_started() {
            let start = pressed_at.unwrap_or(pointer);
            let is_markup = !is_measuring && self.tools.begin(&Place { pointer: start, ..*place }, self.hovered);
            self.drag = Some(if is_markup { Drag::Markup } else { drag_at(geometry, start, is_measuring) });
            self.measure = (self.drag == Some(Drag::Measure)).then(|| [snapped(geometry, start); 2]);
        }
        let drag = self.drag.filter(|_| response.dragged());
        response.ctx.set_cursor_icon(match drag.unwrap_or(drag_at(geometry, pointer, true)) {
            Drag::Pan => CursorIcon::Grabbing,
            Drag::ScaleTime => CursorIcon::ResizeHorizontal,
            Drag::ScalePrice | Drag::Resize(_) => CursorIcon::ResizeVertical,
            Drag::Measure | Drag::Markup => CursorIcon::Crosshair,
        });
        // The first frame of a drag also owes the way from the press to where it was recognised.
        let moved = match pressed_at.filter(|_| response.drag_started()) {
            Some(start) => egui::Vec2::from(pointer) - egui::Vec2::from(start),
            None => response.drag_delta(),
        };
        match drag {
            Some(Drag::Measure) => self.measure = self.measure.map(|[start, _]| [start, snapped(geometry, pointer)]),
            Some(Drag::Resize(lower)) => resize_panes(state, geometry, lower, pointer, actions),
            Some(drag) => viewport = dragged(drag, geometry, viewport, moved, count),
            None => {}
        }
        if self.tools.is_under_way() {
            self.tools.follow(place, &self.markup);
        }
        viewport
    }
}

/// For a screen reader.
fn description(review: &Review, bars: &Range<usize>, now: Option<usize>) -> String {
    let [first, last] = [bars.start, bars.end - 1].map(|bar| review.study.series.label(SeriesBar(bar)));
    let rest = match now {
        Some(_) => "later bars are hidden".into(),
        None => format!("the review has {}", counted(review.optimal.positions.len(), "optimal position")),
    };
    format!("Price chart, {first} to {last}; {rest}")
}

fn drag_at(geometry: &Geometry, at: Point, is_measuring: bool) -> Drag {
    match (1..geometry.panes.len()).find(|pane| (geometry.panes[*pane].area.top - at[1]).abs() <= 3.5) {
        Some(pane) => Drag::Resize(pane),
        None if geometry.price_axis().contains(at) => Drag::ScalePrice,
        None if geometry.time_axis().contains(at) => Drag::ScaleTime,
        None if is_measuring => Drag::Measure,
        None => Drag::Pan,
    }
}

/// The bar and the price at a point, kept within the price pane.
fn snapped(geometry: &Geometry, [x, y]: Point) -> [f64; 2] {
    let area = geometry.price_area();
    [geometry.bar_at(x) as f64, geometry.price_at(y.clamp(area.top, area.bottom)).max(1e-12)]
}

fn dragged(drag: Drag, geometry: &Geometry, viewport: Viewport, moved: egui::Vec2, count: usize) -> Viewport {
    match drag {
        Drag::Pan => Viewport {
            prices: viewport.prices.map(|_| geometry.prices_moved(moved.y, 1.0)),
            ..viewport.panned(f64::from(-moved.x / geometry.bar_width()))
        },
        Drag::ScaleTime => viewport.zoomed(viewport.right.min(count as f64), f64::from(moved.x * 0.006).exp(), count),
        Drag::ScalePrice => stretched(geometry, viewport, moved.y * 0.006),
        Drag::Measure | Drag::Markup | Drag::Resize(_) => viewport,
    }
}

/// Moves the edge above the pane `lower` to the pointer.
fn resize_panes(state: &State, geometry: &Geometry, lower: usize, pointer: Point, actions: &mut Vec<Action>) {
    let Some([above, below]) = geometry.panes.get(lower - 1..=lower) else { return };
    let both = above.area.height() + below.area.height();
    let mut heights = state.document.look.heights;
    let share = (below.area.bottom - pointer[1]).min(both - 30.0).max(30.0) / both.max(60.0);
    let weight = heights[above.pane] + heights[below.pane];
    heights[above.pane] = weight * (1.0 - share);
    heights[below.pane] = weight * share;
    actions.push(Action::edit(move |document| document.look.heights = heights));
}

/// Stretches the price axis by `e^by`, unless that would leave nothing sensible in view.
fn stretched(geometry: &Geometry, viewport: Viewport, by: f32) -> Viewport {
    let [low, high] = geometry.prices_moved(0.0, by.exp());
    let is_sensible = high - low > 1e-7 * high.abs() && high < 1e15 && low > -1e15;
    if is_sensible { Viewport { prices: Some([low, high]), ..viewport } } else { viewport }
}

fn scrolled(
    ui: &Ui,
    response: &Response,
    geometry: &Geometry,
    viewport: Viewport,
    pointer: Point,
    count: usize,
) -> Viewport {
    let (wheel, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
    if !response.hovered() || (wheel == egui::Vec2::ZERO && pinch == 1.0) {
        return viewport;
    } else if geometry.price_axis().contains(pointer) {
        return stretched(geometry, viewport, -wheel.y * 0.003);
    }
    let anchor = geometry.position_at(pointer[0].min(geometry.plots().right));
    viewport
        .zoomed(anchor, f64::from((-wheel.y * 0.0026).exp() / pinch), count)
        .panned(f64::from(-wheel.x / geometry.bar_width()))
}
