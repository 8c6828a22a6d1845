//! Replay: the bar that counts as now, the controls that move it, and the position as it then stood.

use eframe::egui::{Button, Panel, RichText, Ui};

use crate::{
    chart::{Subject, Viewport},
    gui::{
        action::Action,
        command::Command,
        jobs::job::ByPointer,
        state::State,
        style::color,
        widgets::{
            controls::{aligned, bold, choices, command_button, heading, paragraph},
            panels::panel_frame,
        },
    },
    market::{Series, SeriesBar, format},
    report::{Standing, account::exact_result},
};

/// In bars a second.
const SPEEDS: [(f32, &str); 4] = [(1.0, "1×"), (3.0, "3×"), (10.0, "10×"), (30.0, "30×")];
/// The replay of a trade starts this many bars before its entry.
const RUN_UP: usize = 10;
/// The bars in view then, where the view was so wide that a candle would hold several steps.
const CLOSE_VIEW: f64 = 100.0;

pub struct Replay {
    series: ByPointer<Series>,
    /// The last bar that has happened.
    pub now: usize,
    /// Where it began, which its result counts from.
    start: usize,
    pub is_playing: bool,
    speed: f32,
    /// The part of a bar that is owed to the time played.
    owed: f32,
}

impl Replay {
    pub fn from_bar(state: &State, bar: usize, actions: &mut Vec<Action>) -> Option<Self> {
        let series = ByPointer(state.review()?.study.series.clone());
        let now = bar.min(series.count() - 1);
        let replay = Self { series, now, start: now, is_playing: false, speed: SPEEDS[1].0, owed: 0.0 };
        replay.keep_in_view(state.viewport()?, actions);
        Some(replay)
    }

    pub fn from_day(state: &State, day: usize, actions: &mut Vec<Action>) -> Option<Self> {
        let days = &state.reviewed()?.subject.days;
        let replay = Self::from_bar(state, days.bars(day).start, &mut Vec::new())?;
        // The end of the day before gives the first bars something to be seen against.
        let own = days.viewport(day);
        let viewport = Viewport { left: own.left - 0.2 * own.span(), ..own };
        actions.push(Action::look(move |view| view.viewport = Some(viewport)));
        Some(replay)
    }

    /// From just before the selected trade, else from the start of the day in view, else from a third into the view.
    pub fn from_view(state: &State, actions: &mut Vec<Action>) -> Option<Self> {
        let subject = &state.reviewed()?.subject;
        let study = &subject.review.study;
        let viewport = state.viewport()?;
        if let Some((record, trip)) = study.record.as_ref().zip(state.selected_trip()) {
            let start = study.in_series(record.trips[trip].open_bar).0.saturating_sub(RUN_UP);
            let replay = Self::from_bar(state, start, actions);
            if viewport.span() > 2.0 * CLOSE_VIEW {
                let close = Viewport {
                    left: start as f64 - CLOSE_VIEW / 2.0,
                    right: start as f64 + CLOSE_VIEW / 2.0,
                    prices: None,
                };
                actions.push(Action::look(move |view| view.viewport = Some(close)));
            }
            return replay;
        }
        if let Some(day) = subject.days.in_view(viewport) {
            return Self::from_day(state, day, actions);
        }
        let bars = viewport.bars(study.series.count());
        Self::from_bar(state, bars.start + bars.len() / 3, actions)
    }

    pub fn is_of_prices_on_screen(&self, state: &State) -> bool {
        state.review().is_some_and(|review| ByPointer(review.study.series.clone()) == self.series)
    }

    pub fn step(&mut self, state: &State, bars: isize, actions: &mut Vec<Action>) {
        let last = self.series.count() - 1;
        self.now = self.now.saturating_add_signed(bars).min(last);
        self.start = self.start.min(self.now);
        self.is_playing &= self.now < last;
        if let Some(viewport) = state.viewport() {
            self.keep_in_view(viewport, actions);
        }
    }

    fn keep_in_view(&self, viewport: Viewport, actions: &mut Vec<Action>) {
        let now = self.now as f64;
        let limit = viewport.right - 0.02 * viewport.span();
        let shift = if now < viewport.left || now > viewport.right + 0.5 * viewport.span() {
            now - viewport.left.midpoint(viewport.right)
        } else {
            (now - limit).max(0.0)
        };
        if shift != 0.0 {
            actions.push(Action::look(move |view| view.viewport = Some(viewport.panned(shift))));
        }
    }

    /// Also lets the time pass.
    pub fn show_controls(&mut self, state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
        if self.is_playing {
            self.owed += self.speed * ui.input(|input| input.stable_dt).min(0.1);
            if self.owed >= 1.0 {
                self.step(state, self.owed as isize, actions);
                self.owed = self.owed.fract();
            }
            ui.ctx().request_repaint();
        }
        Panel::bottom("replay").resizable(false).frame(panel_frame(&state.theme(), 8, 5)).show(ui, |ui| {
            ui.horizontal(|ui| {
                let play = Button::new(if self.is_playing { "Pause" } else { "▶ Play" }).selected(true);
                command_button(state, ui, play.min_size([66.0, 0.0].into()), Command::PlayOrPause, actions);
                command_button(state, ui, Button::new("‹ Back"), Command::StepBack, actions);
                command_button(state, ui, Button::new("Step ›"), Command::StepForward, actions);
                ui.add_space(8.0);
                self.speed = choices(ui, self.speed, SPEEDS).unwrap_or(self.speed);
                aligned(ui, true, |ui| {
                    command_button(state, ui, Button::new("Reveal"), Command::Replay, actions);
                    if ui.available_width() > 130.0 {
                        ui.weak(self.series.label(SeriesBar(self.now)));
                    }
                });
            });
        });
    }

    /// In place of the verdict, which knows the future.
    pub fn show_standing(&self, state: &State, subject: &Subject, ui: &mut Ui) {
        let theme = state.theme();
        heading(ui, "Replay");
        let close = self.series.close()[self.now];
        let decimals = format::price_decimals(&self.series.close()[self.now.saturating_sub(199)..=self.now]);
        paragraph(ui, format!("{}, at {}", self.series.label(SeriesBar(self.now)), format::grouped(close, decimals)));
        if let Some(verdict) = subject.review.verdict() {
            let Standing { closed, open, held, .. } = subject.standing(self.start, self.now);
            let money = |amount: f64| {
                let text = if state.hides_money() {
                    format::signed(format::percent(amount / verdict.stake))
                } else {
                    exact_result(amount, subject.currency())
                };
                bold(text, 24.0).color(color(theme.result(amount)))
            };
            ui.add_space(8.0);
            heading(ui, "Open position");
            if held == 0.0 {
                ui.label(bold("Flat", 24.0));
            } else {
                let side = if held > 0.0 { "Long" } else { "Short" };
                ui.label(money(open));
                let size =
                    if state.hides_money() { String::new() } else { format!(" {}", format::quantity(held.abs())) };
                ui.weak(format!("{side}{size}, before fees"));
            }
            ui.add_space(8.0);
            heading(ui, "Closed since the replay began");
            ui.label(money(closed));
        }
        ui.add_space(8.0);
        ui.label(
            RichText::new("Later bars, and whatever knows of them, are hidden until you press Reveal.")
                .size(12.0)
                .weak(),
        );
    }
}
