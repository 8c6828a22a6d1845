//! The forecast lab: is it better to predict the number or the decision (Baía 2015)?

mod experiment;
mod lesson;
mod scores;
mod setup;
mod significance;
mod smote;
mod table_task;
mod task;
mod trading_task;

pub use experiment::{Contrast, Experiment, Outcome};
pub use lesson::Benefits;
pub use scores::{Confusion, Score, Scores};
pub use setup::{Approach, Goal, LearnerKind, Setup, Variant};
pub use significance::{Ranking, wilcoxon};
pub use task::Task;

/// Tests count as significant below this.
pub const LEVEL: f64 = 0.05;
