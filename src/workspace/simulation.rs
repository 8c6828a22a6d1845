use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    lab::{Experiment, Setup, Task, Variant},
    market::{Notice, Rules},
    progress::{Halt, Progress, Timings},
    review::{Assumptions, Study},
    strategies::{Backtest, Trial},
};

/// A recipe for simulated trades. It is what gets saved, since it gives the same fills again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Simulation {
    Strategy(Trial),
    /// A model of the lab keeps the rules that it learnt under.
    Model {
        setup: Setup,
        variant: Variant,
        rules: Rules,
    },
}

impl Simulation {
    pub fn name(&self) -> String {
        match self {
            Self::Strategy(trial) => trial.name(),
            Self::Model { variant, .. } => variant.name(),
        }
    }

    /// A strategy pays the rules' cost, where they state one.
    pub fn under(&self, rules: Rules) -> Self {
        match self {
            Self::Strategy(trial) => Self::Strategy(Trial { cost: rules.cost.unwrap_or(trial.cost), ..*trial }),
            model => model.clone(),
        }
    }

    /// Its trades, on those of the study's bars that it could trade: a model spends the first ones learning.
    pub fn run(&self, study: &Study, progress: &Progress) -> Result<Arc<Study>, Halt> {
        let (series, range, timings) = (&study.series, study.range.clone(), &Timings::default());
        // They change figures, but no fill.
        let assumptions = Assumptions::default();
        match self {
            Self::Model { setup, variant, .. } if !setup.variants().contains(variant) => {
                Err(Halt::Refused(Notice::warning(format!("The lab has no model \"{}\".", variant.name()))))
            }
            Self::Strategy(trial) => {
                Ok(Backtest::new(series, range, *trial, assumptions.year(study), progress, timings)?.study)
            }
            Self::Model { setup, variant, rules } => {
                let task = Task::of_trading(study, *rules, assumptions, setup).map_err(Halt::Refused)?;
                let range = task.tested().unwrap_or(range);
                let outcome = Experiment::new(task, vec![*variant], setup, progress, timings)?.outcomes.pop();
                Ok(Arc::new(Study::of_bars(series.clone(), range, outcome.and_then(|outcome| outcome.ledger))))
            }
        }
    }
}
