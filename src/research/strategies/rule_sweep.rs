//! Every setting of a rule's lists on the same bars, and whether choosing among them would have paid.

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;

use super::{Figures, Now, StrategyConfig, planner::rule_notices, simulated::Stretch, simulator::Simulator};
use crate::{
    exits::walk_forward::{Sample, WalkForward, best_of},
    market::{Notice, Series},
    progress::{Halt, Progress, Timings},
    research::rules::{Readings, Rule, RuleAxis, Signals},
    review::Year,
};

/// The range is cut into so many stretches, which are the walk forward's samples.
const STRETCHES: usize = 100;

#[derive(Clone, Debug)]
pub struct SweepCell {
    /// One on each axis.
    pub places: Vec<usize>,
    pub figures: Figures,
    pub now: Now,
}

/// The first list across and the second up, with any others held as in the best cell.
pub struct SweepMap<'a> {
    pub across: &'a RuleAxis,
    pub up: Option<&'a RuleAxis>,
    /// Places among the sweep's cells, row by row.
    pub cells: Vec<Vec<usize>>,
}

#[derive(Debug)]
pub struct RuleSweep {
    pub series: Arc<Series>,
    pub config: StrategyConfig,
    /// At least one.
    pub axes: Vec<RuleAxis>,
    /// With the last axis changing fastest.
    pub cells: Vec<SweepCell>,
    /// The cell that made most, in hindsight. It is also the walk forward's choice for the next bar.
    pub best: usize,
    /// Its candidates are the cells, and its gains are logarithms of the account's growth.
    pub walk_forward: WalkForward,
    /// The first bar of each stretch, and then the end of the range.
    edges: Vec<usize>,
    pub notices: Vec<Notice>,
}

fn all_places(axes: &[RuleAxis]) -> Vec<Vec<usize>> {
    let mut all = vec![Vec::new()];
    for axis in axes {
        let extended = |places: Vec<usize>| (0..axis.values.len()).map(move |place| [&places[..], &[place]].concat());
        all = all.into_iter().flat_map(extended).collect();
    }
    all
}

impl RuleSweep {
    pub fn new(
        series: &Arc<Series>,
        range: Range<usize>,
        config: &StrategyConfig,
        year: Year,
        progress: &Progress,
        timings: &Timings,
    ) -> Result<Self, Halt> {
        config.check()?;
        let axes = config.axes();
        if axes.is_empty() {
            return Err(Notice::warning("A sweep needs a list, as in {20,25,30}.").into());
        }
        let places = all_places(&axes);
        let settings: Vec<StrategyConfig> = places.iter().map(|places| config.at(places)).collect();
        let rules: Vec<Rule> = settings.iter().filter_map(StrategyConfig::conditions).collect();
        let readings = timings.time("simulate", || Readings::new(series, &rules, progress))?;
        let simulator = Simulator::new(series, range.clone(), config);
        let count = STRETCHES.min(range.len());
        let edges: Vec<usize> = (0..=count).map(|edge| range.start + range.len() * edge / count).collect();

        progress.expect(settings.len());
        let run = |((places, setting), rule): ((Vec<usize>, &StrategyConfig), &Rule)| {
            progress.step()?;
            let simulated = simulator.run(&Signals::of_rule(rule, &readings, config.sides), false, setting);
            let (figures, stretches) = simulated.measured(series, &edges, year);
            Some((SweepCell { places, figures, now: simulated.now }, stretches))
        };
        let runs: Option<(Vec<SweepCell>, Vec<Vec<Stretch>>)> =
            timings.time("simulate", || places.into_par_iter().zip(&settings).zip(&rules).map(run).collect());
        let (cells, stretches) = runs.ok_or(Halt::Cancelled)?;

        let times = &series.bars().times;
        let sample = |index: usize| Sample {
            opened: times[edges[index]],
            closed: times[edges[index + 1] - 1].plus(1),
            gains: stretches.iter().map(|of_cell| of_cell[index].growth).collect(),
        };
        let samples: Vec<Sample> = (0..count).map(sample).collect();
        let returns: Vec<f64> = cells.iter().map(|cell| cell.figures.account_return).collect();
        Ok(Self {
            series: series.clone(),
            config: config.clone(),
            axes,
            cells,
            best: best_of(&returns),
            walk_forward: WalkForward::new(&samples, |sample, cell| stretches[cell][sample].squares),
            edges,
            notices: rule_notices(&rules[0], &readings, config.sides, range),
        })
    }

    pub fn setting(&self, cell: usize) -> StrategyConfig {
        self.config.at(&self.cells[cell].places)
    }

    /// The cells, from the one that made most.
    pub fn ranked(&self) -> Vec<usize> {
        let account_return = |cell: &usize| self.cells[*cell].figures.account_return;
        let mut cells: Vec<usize> = (0..self.cells.len()).collect();
        cells.sort_by(|a, b| account_return(b).total_cmp(&account_return(a)));
        cells
    }

    /// A cell's value on each axis.
    pub fn values(&self, cell: usize) -> Vec<&str> {
        self.axes.iter().zip(&self.cells[cell].places).map(|(axis, place)| axis.values[*place].as_str()).collect()
    }

    /// The bars of some of the walk forward's samples.
    pub fn bars_of(&self, samples: &Range<usize>) -> Range<usize> {
        self.edges[samples.start]..self.edges[samples.end]
    }

    /// Those that the walk forward traded; `None` if the range was too short for any.
    pub fn tested_bars(&self) -> Option<Range<usize>> {
        let blocks = &self.walk_forward.blocks;
        Some(self.bars_of(&(blocks.first()?.samples.start..blocks.last()?.samples.end)))
    }

    pub fn walk_forward_return(&self) -> f64 {
        self.walk_forward.gain.exp_m1()
    }

    /// The price's return over some bars, from the close before them.
    pub fn price_return(&self, bars: &Range<usize>) -> f64 {
        self.series.close()[bars.end - 1] / self.series.close()[bars.start.saturating_sub(1)] - 1.0
    }

    pub fn map(&self) -> SweepMap<'_> {
        let up = self.axes.get(1);
        let best = &self.cells[self.best].places;
        let mut cells = vec![Vec::new(); up.map_or(1, |axis| axis.values.len())];
        for (index, cell) in self.cells.iter().enumerate().filter(|(_, cell)| cell.places.get(2..) == best.get(2..)) {
            cells[cell.places.get(1).copied().unwrap_or(0)].push(index);
        }
        SweepMap { across: &self.axes[0], up, cells }
    }
}
