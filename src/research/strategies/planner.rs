//! One run of any strategy: its signals for a seed, simulated. A new strategy gets its arm in `Planner::signals`.

use std::{ops::Range, sync::Arc};

use super::{
    Markovs, Simulated, Strategy, StrategyConfig, Walk,
    hmm::{self, Schedule},
    peak_trees, simple,
    simulator::Simulator,
    too_short::too_short,
};
use crate::{
    indicators::Periods,
    market::{Notice, Series, Side, Sides},
    progress::{Halt, Progress, Timings},
    research::rules::{Indicator, Readings, Rule, Signals},
};

/// What a strategy has to show beyond its signals.
#[derive(Clone, Debug)]
pub enum Detail {
    None,
    Rule(Arc<Readings>),
    Trees(Arc<Walk>),
    Markovs(Markovs),
}

pub struct SeedRun {
    pub signals: Signals,
    pub detail: Detail,
    pub simulated: Simulated,
}

/// What the runs of all seeds share.
pub struct Planner<'a> {
    series: &'a Arc<Series>,
    range: Range<usize>,
    config: &'a StrategyConfig,
    pub simulator: Simulator<'a>,
    /// For the Markov models only.
    schedule: Option<Schedule>,
}

impl<'a> Planner<'a> {
    pub fn new(series: &'a Arc<Series>, range: Range<usize>, config: &'a StrategyConfig) -> Result<Self, Halt> {
        let periods = Periods::default();
        let (needed, has) = match config.strategy {
            Strategy::MovingAverage => (config.slow + 1, range.end),
            Strategy::Rsi => (periods.rsi + 2, range.end),
            Strategy::Regime => (periods.look_back + periods.confirmation + 2, series.count()),
            Strategy::Rule => (1, range.len()),
            _ => (2, range.len()),
        };
        if has < needed {
            return Err(too_short(config.strategy, needed, series, has));
        }
        let mut schedule = None;
        if config.strategy == Strategy::Hmm {
            hmm::check(series, range.end, config)?;
            schedule = Some(Schedule::new(series, range.clone(), config.models, config.symbols));
        }
        Ok(Self { series, simulator: Simulator::new(series, range.clone(), config), range, config, schedule })
    }

    pub fn run(&self, seed: u64, progress: &Progress, timings: &Timings) -> Result<SeedRun, Halt> {
        let (signals, detail) = self.signals(seed, progress, timings)?;
        let is_immediate = self.config.strategy == Strategy::Regime;
        let simulated = timings.time("simulate", || self.simulator.run(&signals, is_immediate, self.config));
        progress.step().ok_or(Halt::Cancelled)?;
        Ok(SeedRun { signals, detail, simulated })
    }

    fn signals(&self, seed: u64, progress: &Progress, timings: &Timings) -> Result<(Signals, Detail), Halt> {
        let Self { series, range, config, schedule, .. } = self;
        let when_not_long = config.goes_short.then_some(Side::Short);
        let (plan, detail) = match config.strategy {
            Strategy::Rule | Strategy::MovingAverage | Strategy::Rsi => {
                return timings.time("simulate", || {
                    let rule = config.conditions().unwrap_or_default();
                    let readings = Readings::new(series, [&rule], progress)?;
                    Ok((Signals::of_rule(&rule, &readings, config.sides), Detail::Rule(Arc::new(readings))))
                });
            }
            Strategy::BuyAndHold => (simple::buy_and_hold(range.len()), Detail::None),
            Strategy::Random => (simple::random(range.len(), seed), Detail::None),
            Strategy::Regime => (simple::regime(series.close(), range.clone(), when_not_long), Detail::None),
            Strategy::PeakTrees => {
                let (plan, walk) =
                    peak_trees::plan(series, range.clone(), config.inputs, when_not_long, progress, timings)?;
                (plan, Detail::Trees(Arc::new(walk)))
            }
            Strategy::Hmm => {
                let run = schedule.as_ref().and_then(|schedule| schedule.run(config, seed, progress, timings));
                let (plan, markovs) = run.ok_or(Halt::Cancelled)?;
                (plan, Detail::Markovs(markovs))
            }
        };
        Ok((timings.time("simulate", || Signals::of_targets(&plan.targets, range.start, config.sides)), detail))
    }
}

/// The parts of a rule that can do nothing on these bars.
pub fn rule_notices(rule: &Rule, readings: &Readings, sides: Sides, range: Range<usize>) -> Vec<Notice> {
    let mut notices = Vec::new();
    let has_no_value = |values: &[f64]| values[range.clone()].iter().all(|value| value.is_nan());
    for (reading, _) in readings.lines().filter(|(_, line)| has_no_value(&line.values)) {
        let reason = match reading.indicator {
            Indicator::Open => "the prices have no opens",
            Indicator::Volume | Indicator::Vwap => "the prices have no volume",
            Indicator::Time => "the bars are a day or longer",
            _ => "there are too few bars",
        };
        notices.push(Notice::warning(format!("{reading} has no value here and gives no signal: {reason}.")));
    }
    let is_long_barred = rule.enter_long.is_some() && rule.enter_short.is_none() && sides == Sides::Short;
    let is_short_barred = rule.enter_short.is_some() && rule.enter_long.is_none() && sides == Sides::Long;
    if is_long_barred || is_short_barred {
        notices.push(Notice::warning("The rule enters only on the side that the policy's sides leave out."));
    }
    notices
}
