//! The work of the Review screen: the order of its trades, and what a cause of the gap highlights.

use std::{collections::HashSet, ops::Range, sync::Arc};

use super::navigation::day_in_view;
use crate::{
    account::{Filter, Selection, Trade},
    engine::Overview,
    gui::{
        jobs::{
            job::{ByPointer, Job, JobList},
            pipeline::Reviewed,
        },
        state::State,
    },
    journal::Plans,
    market::{FillKey, Notebook},
    progress::Timings,
    report::{Trips, account::filter_text},
    review::{Cause, GapHighlight, Review},
    workspace::{Screen, Sorting},
};

#[derive(Clone, PartialEq)]
struct RowsRequest {
    reviewed: ByPointer<Reviewed>,
    notebook: ByPointer<Notebook>,
    filter: String,
    /// The account, while its filter is set.
    filtered: Option<ByPointer<Overview>>,
    sorting: Sorting,
    plans: ByPointer<Plans>,
    scope: Scope,
}

/// Which round trips the table lists. Bars are those of the series.
#[derive(Clone, PartialEq)]
pub enum Scope {
    All,
    /// Those held during a day's bars.
    Day(Range<usize>),
    /// In a replay, those that have closed on these bars.
    ClosedOn(Range<usize>),
}

/// The round trips that pass the filter, in the table's order.
#[derive(Default)]
pub struct Rows {
    pub all: Vec<usize>,
    /// Those within the scope, with how many of them won and what they made.
    pub listed: Vec<usize>,
    pub wins: usize,
    pub profit: f64,
    /// Those among them that are still open, and count at the last close.
    pub open: usize,
    /// They were listed for a replay, and so hold no later trade.
    pub is_of_replay: bool,
    pub is_of_all_days: bool,
    /// The account's filter in words, where it was applied.
    pub account_filter: Option<String>,
}

impl Rows {
    fn new(request: &RowsRequest) -> Option<Self> {
        let review = request.reviewed.review();
        let record = review.study.record.as_ref()?;
        let trips = Trips::of(review, &request.notebook)?.planned(&request.plans);
        let mut all = trips.arranged(&request.filter, request.sorting.column, request.sorting.is_descending);
        let selection = request.filtered.as_ref().map(|overview| &overview.selection);
        if let Some(selection) = selection {
            let passing = first_fills(selection);
            all.retain(|trip| passing.contains(&record.fill(record.trips[*trip].first_fill).key()));
        }
        let is_listed = |trip: &usize| {
            let trip = &record.trips[*trip];
            let [opened, closed] = [trip.open_bar, trip.close_bar].map(|bar| review.study.in_series(bar).0);
            match &request.scope {
                Scope::All => true,
                Scope::Day(bars) => opened < bars.end && closed >= bars.start,
                Scope::ClosedOn(bars) => bars.contains(&closed),
            }
        };
        let listed: Vec<usize> = all.iter().copied().filter(is_listed).collect();
        let profits = listed.iter().map(|trip| review.outcome(*trip).net_profit);
        Some(Self {
            wins: profits.clone().filter(|profit| *profit > 0.0).count(),
            profit: profits.sum(),
            open: listed.iter().filter(|trip| record.trips[**trip].is_open()).count(),
            is_of_replay: matches!(request.scope, Scope::ClosedOn(_)),
            is_of_all_days: request.scope == Scope::All,
            account_filter: selection.map(|selection| filter_text(&selection.filter)),
            all,
            listed,
        })
    }
}

/// A review and the account number their round trips differently, so they are told by their first fills.
fn first_fills(selection: &Selection) -> HashSet<FillKey> {
    let first_fill = |trade: &Trade| {
        let ledger = &selection.pool.book_of(trade).ledger;
        ledger.fills[ledger.trips[trade.id.trip].first_fill].fill.key()
    };
    selection.trades.iter().chain(&selection.uncounted).map(first_fill).collect()
}

#[derive(Default)]
pub struct ReviewJobs {
    highlight: Job<(ByPointer<Reviewed>, Cause), Option<GapHighlight>>,
    rows: Job<RowsRequest, Rows>,
    /// The review of the day on the chart alone.
    day: Job<(ByPointer<Reviewed>, usize), Review>,
}

fn is_of_study_on_screen(reviewed: &Reviewed, state: &State) -> bool {
    state.review().is_some_and(|shown| Arc::ptr_eq(&reviewed.review().study, &shown.study))
}

impl ReviewJobs {
    pub fn list(&mut self) -> JobList<'_> {
        JobList { long: Vec::new(), quick: vec![&mut self.highlight, &mut self.rows, &mut self.day] }
    }

    pub fn rows(&self, state: &State) -> Option<&ByPointer<Rows>> {
        let (request, rows) = self.rows.last_with_input()?;
        is_of_study_on_screen(&request.reviewed, state).then_some(rows)
    }

    pub fn day_review(&self, state: &State, day: usize) -> Option<&Review> {
        let ((reviewed, own), review) = self.day.last_with_input()?;
        (*own == day && is_of_study_on_screen(reviewed, state)).then_some(&**review)
    }

    fn update_day(&mut self, state: &State, reviewed: &ByPointer<Reviewed>) {
        let days = &reviewed.subject.days;
        let Some(day) = day_in_view(state).filter(|day| days.reviewed.contains(day) && days.bars(*day).len() > 1)
        else {
            return self.day.clear();
        };
        self.day.want(&state.context, (reviewed.clone(), day), |(reviewed, day), _| {
            let whole = reviewed.review();
            let mut study = whole.study.on(reviewed.subject.days.bars(*day));
            // At the day's own fees, its optimum would not be the one on the chart.
            if let Some((own, all)) = study.record.as_mut().zip(whole.study.record.as_ref()) {
                own.own_cost = all.own_cost;
            }
            Some(Review::new(Arc::new(study), whole.rules, whole.assumptions, &Timings::default()))
        });
    }

    pub fn highlight(&self, state: &State) -> Option<&ByPointer<Option<GapHighlight>>> {
        let ((reviewed, cause), highlight) = self.highlight.last_with_input()?;
        (Some(*cause) == state.cause && is_of_study_on_screen(reviewed, state)).then_some(highlight)
    }

    pub fn update(&mut self, state: &State, plans: &Arc<Plans>, scope: Scope) {
        let Some(reviewed) = state.reviewed() else {
            self.highlight.clear();
            self.day.clear();
            return self.rows.clear();
        };
        self.update_day(state, reviewed);
        match state.cause {
            Some(cause) => self.highlight.want(&state.context, (reviewed.clone(), cause), |(reviewed, cause), _| {
                Some(GapHighlight::of(reviewed.review(), *cause))
            }),
            None => self.highlight.clear(),
        }
        let is_filtered = state.document.reviewed.is_none() && state.view.account.filter != Filter::default();
        let request = RowsRequest {
            filtered: state.overview().filter(|_| is_filtered && state.view.screen == Screen::Review).cloned(),
            reviewed: reviewed.clone(),
            notebook: state.notebook.clone(),
            filter: state.view.filter.clone(),
            sorting: state.view.sorting,
            plans: ByPointer(plans.clone()),
            scope,
        };
        self.rows.want(&state.context, request, |request, _| Some(Rows::new(request).unwrap_or_default()));
    }
}
