use serde::{Deserialize, Serialize};

use crate::{
    chart::Viewport,
    lab::Score,
    report::TripColumn,
    review::{Grouping, MapFigure, Metric},
    strategies::Strategy,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Screen {
    #[default]
    Review,
    Compare,
    Account,
    Strategies,
    Lab,
    Signing,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LabPage {
    #[default]
    Results,
    Ranking,
    Tests,
    Tree,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SigningPage {
    #[default]
    Accuracy,
    Importance,
    Errors,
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
    pub lab_page: LabPage,
    pub score: Score,
    pub signing_page: SigningPage,
    pub compared: Metric,
    pub hides_optimum: bool,
    pub map_figure: MapFigure,
    pub grouping: Grouping,
}
