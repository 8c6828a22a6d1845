use std::path::PathBuf;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{
    chart::{Look, Viewport},
    import::{Inputs, Origin, Source},
    indicators::Periods,
    market::{DateRange, Rate, Rules},
    report::TripColumn,
    review::{Assumptions, Grouping, MapFigure, Metric},
    strategies::{Strategy, Trial},
};

/// What the user has set up. It is saved, and changes to it can be undone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Document {
    pub inputs: Inputs,
    pub dates: DateRange,
    pub rules: Rules,
    /// The rules that the program last proposed. As far as `rules` still equals them, they are not the user's own.
    pub proposed: Option<Rules>,
    pub assumptions: Assumptions,
    pub periods: Periods,
    pub look: Look,
    /// More policies and more records for the side-by-side table.
    pub pinned: Vec<Rules>,
    pub other_records: Vec<Source>,
    /// Where the account overview looks for prices.
    pub price_folder: Option<PathBuf>,
    /// What the Strategies screen runs.
    pub trial: Trial,
    /// A strategy that is reviewed in place of the user's own trades, and those in the side-by-side table.
    pub reviewed_trial: Option<Trial>,
    pub compared_trials: Vec<Trial>,
    /// A table of the user's forecasts, and the column that they predict.
    pub forecasts: Option<Source>,
    pub forecast_actual: Option<String>,
}

impl Document {
    pub fn sample() -> Self {
        let rules = Rules { min_return: 0.06, max_drawdown: 0.04, ..Rules::default() };
        Self {
            inputs: Inputs::sample(),
            dates: DateRange { from: NaiveDate::from_ymd_opt(2008, 1, 2), to: NaiveDate::from_ymd_opt(2008, 8, 29) },
            rules,
            proposed: Some(rules),
            ..Self::default()
        }
    }

    pub fn is_sample(&self) -> bool {
        self.inputs.sources().any(|source| source.origin.path().is_none())
    }

    /// The data files that it reads.
    pub fn files(&self) -> Vec<PathBuf> {
        self.inputs
            .sources()
            .chain(&self.other_records)
            .chain(&self.forecasts)
            .filter_map(|source| source.origin.path().cloned())
            .collect()
    }

    pub fn sources_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        let others = self.other_records.iter_mut().chain(&mut self.forecasts);
        self.inputs.prices.iter_mut().chain(&mut self.inputs.trades).chain(others)
    }

    pub(super) fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let others = self.other_records.iter_mut().chain(&mut self.forecasts);
        let sources = self.inputs.prices.iter_mut().chain(&mut self.inputs.trades).chain(others);
        let files =
            sources.filter_map(|source| if let Origin::File(path) = &mut source.origin { Some(path) } else { None });
        files.chain(&mut self.price_folder)
    }

    /// Refuses values that no control can set, which a damaged or edited file may hold.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let rates = self
            .pinned
            .iter()
            .chain([&self.rules])
            .flat_map(|rules| [rules.min_return, rules.max_drawdown, rules.cost.unwrap_or(0.0)]);
        let sizes = [self.assumptions.bars_per_year, self.inputs.adjustments.multiplier];
        if !rates.chain([self.assumptions.risk_free]).all(|rate| (0.0..=Rate::MOST).contains(&rate)) {
            Err("a rate is out of range")
        } else if !self.periods.are_allowed() {
            Err("an indicator's period is out of range")
        } else if sizes.into_iter().flatten().any(|size| size <= 0.0) {
            Err("a multiplier or a count of bars is not above zero")
        } else {
            Ok(())
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Screen {
    #[default]
    Review,
    Compare,
    Strategies,
    Account,
}

/// The pages of the Strategies screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sheet {
    #[default]
    Equity,
    Years,
    Accuracy,
    ByStart,
    Trees,
    Correlation,
    Sweep,
    Forecasts,
}

/// In the order of the enum: the title, and the one strategy that has the page.
const SHEETS: [(Sheet, &str, Option<Strategy>); 8] = [
    (Sheet::Equity, "Equity", None),
    (Sheet::Years, "By year", None),
    (Sheet::Accuracy, "Accuracy", Some(Strategy::PeakTrees)),
    (Sheet::ByStart, "By starting date", Some(Strategy::PeakTrees)),
    (Sheet::Trees, "Trees", Some(Strategy::PeakTrees)),
    (Sheet::Correlation, "PI and TI", Some(Strategy::PeakTrees)),
    (Sheet::Sweep, "Sweep", Some(Strategy::Hmm)),
    (Sheet::Forecasts, "My forecasts", None),
];

impl Sheet {
    pub fn all() -> impl Iterator<Item = Self> {
        SHEETS.iter().map(|sheet| sheet.0)
    }

    pub fn title(self) -> &'static str {
        SHEETS[self as usize].1
    }

    /// This page if the strategy has it, else the first.
    pub fn shown_for(self, strategy: Strategy) -> Self {
        if SHEETS[self as usize].2.is_none_or(|only| only == strategy) { self } else { Self::Equity }
    }
}

/// The pages of the Compare screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tab {
    #[default]
    SideBySide,
    PolicyMap,
    Gap,
    Skill,
    Entries,
    Excursions,
    WhatIf,
    Breakdown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sorting {
    pub column: TripColumn,
    pub is_descending: bool,
}

/// Where the user is looking. It is saved, but not undone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub screen: Screen,
    /// `None` shows the reviewed range.
    pub viewport: Option<Viewport>,
    /// The selected round trip, by the place of its first fill.
    pub selected: Option<usize>,
    pub sorting: Sorting,
    pub filter: String,
    pub tab: Tab,
    pub sheet: Sheet,
    pub compared: Metric,
    pub hides_optimum: bool,
    pub map_figure: MapFigure,
    pub grouping: Grouping,
}
