//! Figures of positions, of round trips and of entries.

mod breakdown;
mod curve;
mod entry_statistics;
mod equity;
mod metric;
mod overlap;
mod performance;
mod skill;
mod spread;
mod trip_outcome;

pub use breakdown::{Group, GroupKey, Grouping, breakdown};
pub use curve::Curve;
pub use entry_statistics::{EntryStatistics, Histogram, ScoreHistograms};
pub use metric::{Figure, Metric, Metrics, Undefined};
pub use performance::{Performance, RelativeProfit, Year, round_trips};
pub use skill::Skill;
pub use trip_outcome::{Breach, TripOutcome};
