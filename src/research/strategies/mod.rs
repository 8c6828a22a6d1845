//! Strategies: traders whose fills are simulated, and then reviewed like anyone's.

mod account;
mod backtest;
mod exit_lists;
mod forecasts;
mod hmm;
mod hmm_symbols;
mod peak_trees;
mod planner;
mod rule_sweep;
mod settings;
mod simple;
mod simulated;
mod simulator;
mod sweep;
mod too_short;
mod tree_rule;

pub use account::CAPITAL;
pub use backtest::{Backtest, Run, YearReturn};
pub use exit_lists::{ExitKind, ExitLists};
pub use forecasts::ForecastScore;
pub use hmm::Markovs;
pub use peak_trees::{Round, Walk};
pub use planner::Detail;
pub use rule_sweep::{RuleSweep, SweepCell, SweepMap};
pub use settings::{Costs, Models, SavedRule, Size, Strategy, StrategyConfig, Symbols, TreeInputs, unbound_terms};
pub use simulated::{Figures, Now, Simulated};
pub use simulator::{Plan, simulate};
pub use sweep::{Sweep, SweepRow};

pub use super::rules::Target;
