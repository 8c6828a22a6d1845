//! The Review screen: the price chart, with the policy, the verdict and the trades around it.

mod context_menu;
mod day_figures;
mod day_strip;
mod drawing_tools;
mod habits;
mod jobs;
mod layers;
mod markup;
mod navigation;
mod pictures;
mod price_chart;
mod replay;
mod trade_card;
mod trade_list;
mod verdict;

use eframe::egui::{Panel, Pos2, Ui};

pub use self::markup::kept_drawings;
use self::{
    habits::Habits,
    jobs::ReviewJobs,
    pictures::Sources,
    price_chart::PriceChartView,
    replay::Replay,
    trade_list::{Listing, TradeList},
};
use super::screen_view::ScreenView;
use crate::{
    chart::{Color, Geometry, Layer, Theme, Viewport},
    engine::Problem,
    gui::{
        action::Action,
        command::Command,
        files::{
            export::{Export, Picture},
            request::PathRequest,
        },
        jobs::job::JobList,
        state::State,
        widgets::{
            panels::{ask_for_prices, panel_frame, settings_panel, side_panel},
            policy::policy_controls,
        },
    },
    report,
    workspace::Screen,
};

/// Below this width, the trades run under the verdict too, so that their columns have room.
const NARROW: f32 = 1100.0;

#[derive(Default)]
pub struct ReviewScreen {
    jobs: ReviewJobs,
    chart: PriceChartView,
    trades: TradeList,
    habits: Habits,
    focuses_note: bool,
    shows_all_metrics: bool,
}

impl ScreenView for ReviewScreen {
    fn jobs(&mut self) -> JobList<'_> {
        let mut jobs = self.jobs.list();
        jobs.quick.push(&mut self.habits.job);
        jobs
    }

    fn update(&mut self, state: &State) {
        self.chart.markup.update(state);
        self.habits.update(state);
        self.chart
            .replay
            .take_if(|replay| state.view.screen != Screen::Review || !replay.is_of_prices_on_screen(state));
        self.jobs.update(state, &self.chart.markup.plans, self.trades.scope(state, self.chart.now()));
    }

    fn show_panels(&mut self, state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
        if state.review().is_none() {
            return;
        }
        let window = ui.max_rect().size();
        settings_panel(state, ui, |ui| {
            policy_controls(state, ui, actions);
            layers::show(state, ui, self.chart.replay.is_some(), actions);
        });
        if window.x < NARROW {
            self.show_trades(state, ui, window.y, actions);
            self.show_verdict(state, ui, 300.0, actions);
        } else {
            let what_if_column = if state.document.look.shows(Layer::WhatIf) { 50.0 } else { 0.0 };
            self.show_verdict(state, ui, (window.x * 0.235).clamp(304.0, 384.0) + what_if_column, actions);
            self.show_trades(state, ui, window.y, actions);
        }
    }

    fn show(&mut self, state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
        if state.review().is_none() {
            return ask_for_prices(state, ui, actions);
        }
        let cause = self.jobs.highlight(state).and_then(|highlight| highlight.as_ref());
        self.chart.show(state, cause, ui, actions);
        self.chart.markup.hand_to_journal(actions);
    }

    fn problems(&self, state: &State) -> Vec<Problem> {
        let mut problems = state.review_problems();
        problems.extend(state.review().and_then(report::clock_notice).map(Problem::of));
        problems.extend(self.chart.markup.failure.clone().map(Problem::of));
        problems
    }

    fn table_export(&self, state: &State) -> Option<Export> {
        self.trades.export(state, Listing { jobs: &self.jobs, plans: &self.chart.markup.plans, now: self.chart.now() })
    }

    fn picture(&self, state: &State) -> Option<Picture> {
        self.sources(state)?.picture(state)
    }

    fn background(&self, theme: &Theme) -> Color {
        theme.background
    }

    fn can_run(&self, state: &State, command: Command) -> bool {
        let Some(review) = state.review() else { return false };
        let is_replay = self.chart.replay.is_some();
        match command {
            Command::NextTrade | Command::PreviousTrade => review.verdict().is_some() && !is_replay,
            Command::Filter => review.verdict().is_some(),
            Command::EditNote => review.verdict().is_some() && state.view.selected.is_some() && !is_replay,
            Command::ExportTrades => !is_replay && self.jobs.rows(state).is_some_and(|rows| !rows.listed.is_empty()),
            Command::NextDay | Command::PreviousDay => {
                navigation::next_day(state, command == Command::NextDay).is_some()
            }
            Command::PlayOrPause | Command::StepForward | Command::StepBack => is_replay,
            Command::DeleteDrawing => self.chart.tools.selected.is_some(),
            Command::Undo | Command::Redo => self.chart.markup.can_step(state, command == Command::Undo),
            Command::RunLab => false,
            _ => true,
        }
    }

    fn run(&mut self, state: &State, command: Command, actions: &mut Vec<Action>) {
        let chart = &mut self.chart;
        match command {
            Command::EditNote => {
                self.focuses_note = true;
                actions.push(Action::ShowPanels);
            }
            Command::Filter => {
                self.trades.focus_filter();
                actions.push(Action::ShowPanels);
            }
            Command::NextTrade | Command::PreviousTrade => {
                self.step_trade(state, command == Command::NextTrade, actions);
            }
            Command::NextDay | Command::PreviousDay => match navigation::next_day(state, command == Command::NextDay) {
                Some(day) if chart.replay.is_some() => chart.replay = Replay::from_day(state, day, actions),
                Some(day) => {
                    actions.push(Action::Select { trip: None, is_framed: false });
                    navigation::open_day(state, day, actions);
                }
                None => {}
            },
            Command::ExportTrades => {
                if let Some((sources, rows)) = self.sources(state).zip(self.jobs.rows(state)) {
                    let pages = sources.trade_pages(state, rows.listed.clone());
                    actions.push(Action::AskForPath(PathRequest::Destination(pages)));
                }
            }
            Command::ResetView if chart.replay.is_some() => {
                let viewport = chart.now().map(|now| Viewport::around(now.saturating_sub(120)..now + 40, 0.0));
                actions.push(Action::look(move |view| view.viewport = viewport));
            }
            Command::Draw(tool) => chart.tools.take_up(Some(tool)),
            Command::DeleteDrawing => chart.tools.delete_selected(state, &mut chart.markup),
            Command::Undo | Command::Redo => {
                chart.tools.take_up(None);
                chart.markup.step(command == Command::Undo);
            }
            Command::Replay if chart.replay.is_some() => chart.replay = None,
            Command::Replay => chart.replay = Replay::from_view(state, actions),
            Command::PlayOrPause | Command::StepForward | Command::StepBack => {
                let Some(replay) = &mut chart.replay else { return };
                replay.is_playing = command == Command::PlayOrPause && !replay.is_playing;
                if command != Command::PlayOrPause {
                    replay.step(state, if command == Command::StepForward { 1 } else { -1 }, actions);
                }
            }
            _ => navigation::run(state, command, actions),
        }
        self.chart.markup.hand_to_journal(actions);
    }

    fn clear_marks(&mut self) {
        self.chart.measure = None;
        self.chart.tools.take_up(None);
    }

    fn chart_geometry(&self) -> Option<(Geometry, Pos2)> {
        self.chart.geometry.clone()
    }
}

impl ReviewScreen {
    fn sources(&self, state: &State) -> Option<Sources> {
        Some(Sources {
            reviewed: state.reviewed()?.clone(),
            indicators: state.pipeline.indicators.last().cloned(),
            notebook: state.notebook.clone(),
            plans: self.chart.markup.plans.clone(),
            look: self.chart.look(state),
            highlight: self.jobs.highlight(state).cloned(),
            measure: self.chart.measure,
            now: self.chart.now(),
        })
    }

    /// It starts among the listed trades, and goes on through those of other days.
    fn step_trade(&self, state: &State, is_forward: bool, actions: &mut Vec<Action>) {
        let Some(rows) = self.jobs.rows(state) else { return };
        let selected = state.selected_trip();
        let among = if selected.is_none() && !rows.listed.is_empty() { &rows.listed } else { &rows.all };
        if let Some(trip) = navigation::next_trip(among, selected, is_forward) {
            navigation::open_trip(state, trip, actions);
        }
    }

    fn show_verdict(&mut self, state: &State, ui: &mut Ui, width: f32, actions: &mut Vec<Action>) {
        let panel = Panel::right("verdict").exact_size(width);
        side_panel(state, ui, panel, |ui| {
            if let Some((replay, reviewed)) = self.chart.replay.as_ref().zip(state.reviewed()) {
                return replay.show_standing(state, &reviewed.subject, ui);
            }
            let day = navigation::day_in_view(state)
                .filter(|_| state.review().is_some_and(|review| review.verdict().is_some()));
            if let Some(day) = day {
                day_figures::show(state, ui, day, self.jobs.day_review(state, day));
            }
            let focuses_note = std::mem::take(&mut self.focuses_note);
            trade_card::show(state, ui, &mut self.chart.markup, self.chart.tools.dragged_plan, focuses_note, actions);
            let mut show_verdict = |ui: &mut Ui| verdict::show(state, ui, &mut self.shows_all_metrics, actions);
            if let Some(day) = day {
                self.habits.show(state, ui, day);
                // On daily bars a day has little to show.
                let is_daily = state.review().is_some_and(|review| !review.study.series.interval().is_intraday());
                verdict::fold("All days together")
                    .id_salt(("all days", is_daily))
                    .default_open(is_daily)
                    .show_unindented(ui, show_verdict);
            } else {
                show_verdict(ui);
            }
        });
    }

    fn show_trades(&mut self, state: &State, ui: &mut Ui, window_height: f32, actions: &mut Vec<Action>) {
        let listing = Listing { jobs: &self.jobs, plans: &self.chart.markup.plans, now: self.chart.now() };
        Panel::bottom("trades")
            .resizable(true)
            .default_size((window_height * 0.242).clamp(106.0, 220.0))
            .size_range(84.0..=(window_height * 0.7).max(84.0))
            .frame(panel_frame(&state.theme(), 8, 5))
            .show(ui, |ui| self.trades.show(state, listing, ui, actions));
    }
}
