//! The drawings and the planned stops on the chart. They are kept in the journal, and undone in turn with the document.

use std::sync::Arc;

use crate::{
    chart::drawings::{Drawing, Placed},
    gui::{
        action::Action,
        jobs::{job::ByPointer, journal_link::Kept},
        state::State,
    },
    journal::{Journal, JournalError, Plan, Plans},
    market::{Fill, Notice, Series},
    report::{kept_plan, plan_of},
    workspace::Document,
};

const DRAWINGS: &str = "drawings";
const MOST_STEPS: usize = 200;

/// The name that the drawings of the instrument on the chart are kept under.
fn instrument(state: &State) -> Option<String> {
    let reviewed = state.reviewed()?;
    let symbol = reviewed.loaded.symbol.as_deref().filter(|symbol| !symbol.is_empty());
    let name = symbol.unwrap_or(reviewed.review().study.series.name()).to_uppercase();
    Some(if state.document.is_sample() { format!("{name} (sample)") } else { name })
}

/// Those of the instrument on the chart, for an export that the Review screen does not make.
pub fn kept_drawings(state: &State) -> Arc<Vec<Placed>> {
    let mut markup = Markup::default();
    markup.update(state);
    markup.placed
}

#[derive(Clone)]
enum Change {
    /// It is added where there was none before, and deleted where there is none after.
    Drawing {
        instrument: String,
        before: Option<Drawing>,
        after: Option<Drawing>,
    },
    Plan {
        fill: Fill,
        before: Plan,
        after: Plan,
    },
}

/// Only this drawing is touched, so that those of another window survive.
fn replace(all: &mut Vec<Drawing>, before: Option<&Drawing>, after: Option<Drawing>) {
    let place = all.iter().position(|drawing| Some(drawing) == before);
    all.splice(place.map_or(all.len()..all.len(), |place| place..place + 1), after);
}

impl Change {
    fn write(self, journal: &Journal) -> Result<(), JournalError> {
        match self {
            Self::Drawing { instrument, before, after } => {
                journal.update(DRAWINGS, &instrument, |all| replace(all, before.as_ref(), after)).map(drop)
            }
            Self::Plan { fill, after, .. } => journal.edit_plan(&fill, |plan| *plan = after).map(drop),
        }
    }

    fn reversed(self) -> Self {
        match self {
            Self::Drawing { instrument, before, after } => Self::Drawing { instrument, before: after, after: before },
            Self::Plan { fill, before, after } => Self::Plan { fill, before: after, after: before },
        }
    }
}

/// A change, and the document that it was made under. It is next to be undone only while that document stands.
struct Step {
    change: Change,
    document: Document,
}

#[derive(Default)]
pub struct Markup {
    /// The instrument and the bars that the drawings were read for.
    source: Option<(String, ByPointer<Series>)>,
    /// The state of the journal that they were read from.
    read_from: Option<ByPointer<Kept>>,
    kept: Vec<Drawing>,
    /// One for each of `kept`.
    pub placed: Arc<Vec<Placed>>,
    pub plans: Arc<Plans>,
    past: Vec<Step>,
    future: Vec<Step>,
    /// Changes that are shown, and have yet to be handed to the journal.
    unwritten: Vec<Change>,
    /// Why the drawings could not be read.
    pub failure: Option<Notice>,
}

impl Markup {
    pub fn update(&mut self, state: &State) {
        let series = state.review().map(|review| ByPointer(review.study.series.clone()));
        let source = instrument(state).zip(series);
        if source == self.source && self.read_from.as_ref() == Some(&state.kept) {
            return;
        }
        self.source = source;
        self.read_from = Some(state.kept.clone());
        self.plans = state.plans.0.clone();
        let read = self.source.as_ref().map_or(Ok(None), |(instrument, _)| state.journal.get(DRAWINGS, instrument));
        self.failure =
            read.as_ref().err().map(|error| Notice::warning(format!("Your drawings could not be read. {error}")));
        self.show(read.unwrap_or_default().unwrap_or_default());
    }

    pub fn hand_to_journal(&mut self, actions: &mut Vec<Action>) {
        actions.extend(self.unwritten.drain(..).map(|change| Action::journal(|journal| change.write(journal))));
    }

    fn show(&mut self, mut drawings: Vec<Drawing>) {
        drawings.retain(Drawing::is_whole);
        let placed = self.source.iter().flat_map(|(_, series)| drawings.iter().map(|drawing| drawing.placed(series)));
        self.placed = Arc::new(placed.collect());
        self.kept = drawings;
    }

    /// Adds a drawing where `index` is past the last, and deletes one where `drawing` is `None`.
    pub fn set_drawing(&mut self, state: &State, index: usize, drawing: Option<&Placed>) {
        let Some((instrument, series)) = &self.source else { return };
        let before = self.kept.get(index).cloned();
        let mut after = drawing.map(|drawing| drawing.anchored(series));
        if let Some((before, after)) = before.as_ref().zip(after.as_mut())
            && drawing.is_some_and(|drawing| drawing.points == self.placed[index].points)
        {
            // Points that were not moved keep their times, which may be finer than these bars'.
            after.points.clone_from(&before.points);
        }
        if before != after {
            self.make(state, Change::Drawing { instrument: instrument.clone(), before, after });
        }
    }

    /// `plan` is in the chart's prices.
    pub fn set_plan(&mut self, state: &State, trip: usize, plan: Plan) {
        let Some(record) = state.review().and_then(|review| review.study.record.as_ref()) else { return };
        let Some(trip) = record.trips.get(trip) else { return };
        let (fill, before) = kept_plan(record, trip, &self.plans);
        // What was not moved goes on following the file or the symbol's default.
        let shown = plan_of(record, trip, &self.plans);
        let placement = record.placed.placements[trip.first_fill];
        let split_ratio = record.ledger().fills[trip.first_fill].split_ratio();
        let as_traded = |price: Option<f64>| price.map(|price| placement.as_traded(price) * split_ratio);
        let after = Plan {
            stop: if plan.stop == shown.stop { before.stop } else { as_traded(plan.stop) },
            target: if plan.target == shown.target { before.target } else { as_traded(plan.target) },
        };
        if before != after {
            self.make(state, Change::Plan { fill: fill.clone(), before, after });
        }
    }

    fn make(&mut self, state: &State, change: Change) {
        self.apply(change.clone());
        self.future.clear();
        // Typing a drawing's words is one step with whatever was last done to that drawing.
        if state.context.text_edit_focused()
            && let Change::Drawing { before, after, .. } = &change
            && let Some(Step { change: Change::Drawing { after: last, .. }, .. }) = self.past.last_mut()
            && last == before
        {
            return last.clone_from(after);
        }
        self.past.push(Step { change, document: state.document.clone() });
        self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
    }

    fn apply(&mut self, change: Change) {
        match &change {
            Change::Drawing { instrument, before, after } => {
                if self.source.as_ref().is_some_and(|(shown, _)| shown == instrument) {
                    let mut drawings = std::mem::take(&mut self.kept);
                    replace(&mut drawings, before.as_ref(), after.clone());
                    self.show(drawings);
                }
            }
            Change::Plan { fill, after, .. } => {
                Arc::make_mut(&mut self.plans).by_fill.insert(fill.key(), *after);
            }
        }
        self.unwritten.push(change);
    }

    pub fn can_step(&self, state: &State, is_back: bool) -> bool {
        let steps = if is_back { &self.past } else { &self.future };
        steps.last().is_some_and(|step| step.document == state.document)
    }

    pub fn step(&mut self, is_back: bool) {
        let Some(step) = (if is_back { self.past.pop() } else { self.future.pop() }) else { return };
        let change = step.change.reversed();
        self.apply(change.clone());
        let steps = if is_back { &mut self.future } else { &mut self.past };
        steps.push(Step { change, document: step.document });
    }
}
