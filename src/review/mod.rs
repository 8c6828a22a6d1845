//! The review: given a policy, what was there to be had, and how much of it did the trader get?
//!
//! It makes figures and keys. Their words are in `report`.

mod assumptions;
mod compare;
mod gap;
mod metrics;
mod optimum;
mod policy_review;
mod position;
mod read_ahead;
mod record;
mod study;
mod units;

pub use assumptions::Assumptions;
pub use compare::{
    Column, Contender, ExitRule, Holder, MapCell, MapFigure, MapRequest, NamedRules, PolicyMap, PolicyName, SideBySide,
};
pub use gap::{Cause, Gap, GapHighlight, GapInMoney, Ladder, Rung, Verdict};
pub use metrics::{
    Breach, Curve, EntryStatistics, Figure, Group, GroupKey, Grouping, Histogram, Metric, Metrics, Performance,
    RelativeProfit, ScoreHistograms, Skill, TripOutcome, Undefined, Year, breakdown,
};
pub use optimum::{Activity, Deadlines, Opportunity, Outlook, Score, Scores, runs_within, swings};
pub use policy_review::{Real, Review};
pub use position::Position;
pub use record::{Record, RoundTrip};
pub use study::Study;
pub use units::Units;
