//! What every screen and dialog may read.

use std::sync::Arc;

use eframe::{egui, egui::Context};

use crate::{
    account::Filter,
    chart::{Theme, Viewport},
    engine::{Inputs, Loaded, Overview, Problem},
    gui::{
        command::Command,
        jobs::{
            job::ByPointer,
            journal_link::Kept,
            pipeline::{Pipeline, Reviewed},
        },
    },
    import::{Origin, Source},
    journal::{Journal, Plans},
    market::{Fix, Notebook},
    review::{Cause, Review},
    workspace::{Document, Home, Preferences, Screen, View},
};

pub struct State {
    pub context: Context,
    pub home: Home,
    // What is saved.
    pub document: Document,
    pub view: View,
    pub notebook: ByPointer<Notebook>,
    pub preferences: Preferences,
    /// To read from. It is written through `Action::Journal`.
    pub journal: Arc<Journal>,
    /// It is another after each change to the journal, by anyone, so it can key a job that reads the journal.
    pub kept: ByPointer<Kept>,
    pub plans: ByPointer<Plans>,
    // What lasts only while the window is open.
    pub pipeline: Pipeline,
    /// The cause of the gap that is highlighted.
    pub cause: Option<Cause>,
    pub is_chart_only: bool,
    /// Other files are about to take the place of those on screen.
    pub is_opening: bool,
    /// The commands that can run in this frame.
    pub enabled_commands: Vec<Command>,
}

impl State {
    /// The review on screen.
    pub fn review(&self) -> Option<&Review> {
        self.reviewed().map(|reviewed| reviewed.review())
    }

    pub fn reviewed(&self) -> Option<&ByPointer<Reviewed>> {
        self.pipeline.reviewed.last()
    }

    /// The account under the window's filter.
    pub fn overview(&self) -> Option<&ByPointer<Overview>> {
        self.pipeline.overview.last()
    }

    /// For the habits beside a day, the menu of symbols, or the filter. The review itself never waits for it.
    pub fn review_needs_account(&self) -> bool {
        let Some((reviewed, viewport)) = self.reviewed().zip(self.viewport()) else { return false };
        let shows_day = reviewed.subject.days.in_view(viewport).is_some();
        let has_other_symbols = reviewed.loaded.trades.symbols().nth(1).is_some();
        self.view.screen == Screen::Review
            && (shows_day || has_other_symbols || self.view.account.filter != Filter::default())
    }

    /// Whether amounts, sizes and the names of files are kept off the Review screen.
    pub fn hides_money(&self) -> bool {
        self.document.look.hides_money && self.view.screen == Screen::Review
    }

    pub fn noted_days(&self) -> Vec<chrono::NaiveDate> {
        self.kept.day_notes.keys().copied().collect()
    }

    /// Whether the trades on screen are the journal's, and no others.
    pub fn is_showing_journal(&self) -> bool {
        let trades = &self.document.inputs.trades;
        !trades.is_empty() && trades.iter().all(|source| matches!(source.origin, Origin::Journal { .. }))
    }

    /// Of reading the exports, and of the account's symbols. Warnings about the prices on the chart are the review's.
    pub fn account_problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        if let Some(loaded) = self.loaded() {
            let is_of_trades = |problem: &Problem| problem.source.is_none() || problem.source != loaded.inputs.prices;
            problems.extend(
                loaded.file_problems.iter().filter(|problem| problem.is_blocking || is_of_trades(problem)).cloned(),
            );
        }
        for notice in self.pipeline.account_notices() {
            // A doubt starts with the name of its file, whose settings can answer it.
            let is_its_file = |source: &&Source| notice.text.starts_with(&format!("{}:", source.origin.name()));
            let source = self.document.inputs.trades.iter().find(is_its_file).cloned();
            let mut notice = notice.clone();
            // A clock is set for the files on the chart, which may be of another symbol.
            if notice.proposes_zones() {
                notice.fixes.clear();
                notice.text += " Double-click the symbol to set them.";
            }
            problems.push(Problem { source, ..Problem::of(notice) });
        }
        problems
    }

    pub fn theme(&self) -> Theme {
        Theme::of(self.context.theme() == egui::Theme::Dark)
    }

    pub fn can_run(&self, command: Command) -> bool {
        self.enabled_commands.contains(&command)
    }

    /// Whether the results on screen are about to be replaced.
    pub fn is_stale(&self) -> bool {
        self.pipeline.is_behind() || self.is_opening
    }

    /// What the price chart shows.
    pub fn viewport(&self) -> Option<Viewport> {
        Some(self.reviewed()?.subject.viewport(self.view.viewport))
    }

    /// The selected round trip, as an index into the record on screen.
    pub fn selected_trip(&self) -> Option<usize> {
        let selected = self.view.selected?;
        let trips = &self.review()?.study.record.as_ref()?.trips;
        // They are in the order of their entries, and only one that was carried into the range has an earlier first fill.
        let by_entry = trips.binary_search_by_key(&selected, |trip| trip.entry_fill).ok();
        let is_selected = |trip: &usize| trips[*trip].first_fill == selected;
        by_entry.filter(is_selected).or_else(|| (0..trips.len()).find(is_selected))
    }

    /// The document's inputs, with each instrument's settings under its symbol where the files have been read.
    pub fn settled_inputs(&self) -> Inputs {
        let loaded = self.pipeline.loaded.last().filter(|loaded| loaded.inputs == self.document.inputs);
        loaded.map_or_else(|| self.document.inputs.clone(), |loaded| loaded.settled_inputs())
    }

    /// The files as they were read, unless the document has moved on to others.
    pub fn loaded(&self) -> Option<&ByPointer<Loaded>> {
        let inputs = &self.document.inputs;
        self.pipeline.loaded.last().filter(|loaded| loaded.inputs == *inputs || *inputs == Inputs::default())
    }

    /// Of reading the files, bringing them together, and the reviewed dates.
    pub fn input_problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        if let Some(loaded) = self.loaded() {
            problems.extend(loaded.file_problems.iter().cloned());
            for mut problem in loaded.review_problems.iter().cloned() {
                if problem.is_blocking && loaded.series.is_some() {
                    problem.notice.text.insert_str(0, "Your trades are not shown. ");
                }
                problems.push(problem);
            }
        }
        if let Some(Err(notice)) = self.pipeline.studied.last().map(|studied| &studied.study) {
            problems.push(Problem::blocking(notice.clone()));
        }
        problems
    }

    /// Those of the inputs, and of the review itself.
    pub fn review_problems(&self) -> Vec<Problem> {
        let mut problems = self.input_problems();
        if let Some(reviewed) = self.reviewed() {
            // An empty optimum comes and goes with a drag, so the verdict says so, where it moves nothing.
            let notices = reviewed.notices.iter().filter(|notice| !notice.fixes.contains(&Fix::Fit));
            problems.extend(notices.cloned().map(Problem::of));
        }
        problems.extend(self.pipeline.studied.last().and_then(|studied| studied.refusal.clone()).map(Problem::of));
        problems
    }
}
