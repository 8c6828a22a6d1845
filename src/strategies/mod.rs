//! Strategies: traders whose fills are simulated, and then reviewed like anyone's.

mod backtest;
mod forecasts;
mod hmm;
mod peak_trees;
mod settings;
mod simple;
mod simulator;
mod sweep;

pub use backtest::{Backtest, Detail, Run, YearReturn};
pub use forecasts::ForecastScore;
pub use hmm::Markovs;
pub use peak_trees::{Round, Walk};
pub use settings::{Costs, Inputs as TreeInputs, Models, Strategy, Symbols, Trial};
pub use simulator::{CAPITAL, Plan, Simulated, Target, simulate};
pub use sweep::{Sweep, SweepRow};

use crate::market::{Notice, Series, format::counted};

/// Why there is no result.
#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    Refused(Notice),
    Cancelled,
}

impl Halt {
    /// `needed` counts from the start of the file, since a strategy may learn from bars before the range.
    fn too_short(strategy: Strategy, needed: usize, series: &Series, has: usize) -> Self {
        let more = (has < series.count()).then_some(crate::market::Fix::AllDates);
        let text = format!(
            "{} needs at least {}, and there are {has} up to the end of the range.",
            strategy.title(),
            counted(needed, "bar")
        );
        Self::Refused(Notice::warning(text).with(more))
    }

    /// As the result of work that can be cancelled.
    pub fn settled<T>(result: Result<T, Self>) -> Option<Result<T, Notice>> {
        match result {
            Ok(value) => Some(Ok(value)),
            Err(Self::Refused(notice)) => Some(Err(notice)),
            Err(Self::Cancelled) => None,
        }
    }
}
