//! The strategies, and their settings.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::ExitLists;
use crate::{
    exits::Unit,
    market::{Notice, Policy, Rules, Sides, described, format::excerpt},
    research::rules::{MOST_SETTINGS, MOST_VALUES, Rule, RuleAxis},
};

described! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
    #[serde(rename_all = "kebab-case")]
    pub enum Strategy(title: &'static str, rule: &'static str) {
        Rule("My rule", "A condition is read at each close, and its order fills at the next open."),
        BuyAndHold("Buy and hold", "Long from the first fill."),
        Random("Random", "Long or short by a coin at each bar."),
        #[default]
        MovingAverage("Moving averages", "Long while the fast average is above the slow one, and short while it is below."),
        Rsi("RSI", "Long from an RSI below 30, and short from one above 70."),
        Regime("Regime (hindsight)", "Long from each confirmed trough to the next peak. It knows the future, so it is a yardstick and no way to trade."),
        PeakTrees("Peak trees", "Boosted trees learn the regime from the peak indicator, afresh every 131 bars, and go long where they expect a rise."),
        Hmm("Markov models", "Hidden Markov models forecast the next move: a weekly one, or two daily ones once RSI has been above 70."),
    }
}

impl Strategy {
    pub fn is_random(self) -> bool {
        matches!(self, Self::Random | Self::Hmm)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Costs {
    /// The policy's cost, as in a review
    #[default]
    Policy,
    /// A commission, slippage, and a limit on the share of a bar's volume
    Broker,
}

/// How large each position is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Size {
    /// All of the account.
    #[default]
    Account,
    Sum(f64),
    /// In shares or contracts.
    Quantity(f64),
    /// The share of the account that is lost at the stop.
    Risk(f64),
}

impl Size {
    pub const MOST: f64 = 1e12;

    fn is_allowed(self) -> bool {
        match self {
            Self::Account => true,
            Self::Sum(size) | Self::Quantity(size) => size > 0.0 && size <= Self::MOST,
            Self::Risk(share) => share > 0.0 && share <= 1.0,
        }
    }
}

/// What is kept under a rule's name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedRule {
    pub rule: Rule,
    pub exits: ExitLists,
    pub size: Size,
}

impl SavedRule {
    /// Its kind among the journal's documents.
    pub const KIND: &str = "rule";

    /// A ready-made rule is saved as its conditions. `None` for a strategy that has none.
    pub fn of(config: &StrategyConfig) -> Option<Self> {
        Some(Self { rule: config.conditions()?, exits: config.exits.clone(), size: config.size })
    }

    pub fn applied_to(self, config: &StrategyConfig) -> StrategyConfig {
        let Self { rule, exits, size } = self;
        StrategyConfig { strategy: Strategy::Rule, rule, exits, size, ..config.clone() }
    }
}

/// What the trees learn from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum TreeInputs {
    #[default]
    Peak,
    Trough,
    Both,
}

impl TreeInputs {
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Self::Peak => &["PI"],
            Self::Trough => &["|TI|"],
            Self::Both => &["PI", "|TI|"],
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Models {
    Daily,
    Weekly,
    /// Switched by RSI
    #[default]
    Both,
}

/// What a Markov model observes of each move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Symbols {
    /// Fall or rise
    #[default]
    Two,
    /// Also unchanged: exactly 0
    ThreeStrict,
    /// Also unchanged: within 0.5%
    ThreeWeak,
    /// As three-strict, and moves beyond 2%
    FiveStrict,
    /// As three-weak, and moves beyond 2%
    FiveWeak,
}

impl Symbols {
    pub const ALL: [Self; 5] = [Self::Two, Self::ThreeStrict, Self::ThreeWeak, Self::FiveStrict, Self::FiveWeak];

    pub fn title(self) -> &'static str {
        match self {
            Self::Two => "Fall or rise",
            Self::ThreeStrict => "Three, strict",
            Self::ThreeWeak => "Three, weak",
            Self::FiveStrict => "Five, strict",
            Self::FiveWeak => "Five, weak",
        }
    }
}

/// A strategy with all of its settings. The same settings on the same bars always give the same fills.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StrategyConfig {
    pub strategy: Strategy,
    pub fast: usize,
    pub slow: usize,
    /// Whether the regime and the trees go short, not flat, when they are not long.
    pub goes_short: bool,
    pub inputs: TreeInputs,
    pub models: Models,
    pub symbols: Symbols,
    pub daily_windows: [usize; 2],
    pub weekly_window: usize,
    pub costs: Costs,
    /// The policy's.
    pub cost: f64,
    /// The policy's cost in the price's units, where it is stated for each unit. It takes the place of `cost`.
    pub cost_points: Option<f64>,
    /// For each share, and the least for an order.
    pub commission: f64,
    pub least_commission: f64,
    pub seed: u64,
    /// Seeds from `seed` on, for a strategy that uses random numbers.
    pub runs: usize,
    /// For [`Strategy::Rule`].
    pub rule: Rule,
    pub exits: ExitLists,
    pub size: Size,
    pub sides: Sides,
}

impl Default for StrategyConfig {
    fn default() -> Self {
        Self {
            strategy: Strategy::default(),
            fast: 10,
            slow: 20,
            goes_short: false,
            inputs: TreeInputs::default(),
            models: Models::default(),
            symbols: Symbols::default(),
            daily_windows: [30, 60],
            weekly_window: 30,
            costs: Costs::default(),
            cost: Rules::default().policy(None).cost,
            commission: 0.0075,
            least_commission: 1.0,
            seed: 1,
            runs: 20,
            rule: Rule::default(),
            exits: ExitLists::default(),
            size: Size::default(),
            sides: Sides::Both,
            cost_points: None,
        }
    }
}

impl StrategyConfig {
    pub const WINDOWS: RangeInclusive<usize> = 2..=1000;
    pub const RUNS: RangeInclusive<usize> = 1..=1000;

    /// What is wrong with the settings, if anything.
    pub fn fault(&self) -> Option<&'static str> {
        let windows = [self.slow, self.daily_windows[0], self.daily_windows[1], self.weekly_window];
        let is_charge = |charge: &f64| (0.0..1e9).contains(charge);
        if !windows.iter().all(|window| Self::WINDOWS.contains(window)) {
            Some("A window has from 2 to 1,000 bars.")
        } else if self.strategy == Strategy::MovingAverage && !(1..self.slow).contains(&self.fast) {
            Some("The fast average must be shorter than the slow one.")
        } else if !Self::RUNS.contains(&self.runs) {
            Some("There can be from 1 to 1,000 runs.")
        } else if ![self.commission, self.least_commission, self.cost_points.unwrap_or(0.0)].iter().all(is_charge)
            || !(0.0..=Rules::MOST_COST).contains(&self.cost)
        {
            Some("A cost or a commission is out of range.")
        } else if self.strategy == Strategy::Rule && self.rule.enter_long.is_none() && self.rule.enter_short.is_none() {
            Some("A rule needs a condition to enter, long or short.")
        } else if !self.size.is_allowed() {
            Some("A size is above zero, and a risk is at most 100% of the account.")
        } else {
            self.fault_of_exits().or_else(|| self.fault_of_sweep())
        }
    }

    /// Refuses settings that have a fault.
    pub fn check(&self) -> Result<(), Notice> {
        self.fault().map_or(Ok(()), |fault| Err(Notice::warning(fault)))
    }

    fn fault_of_exits(&self) -> Option<&'static str> {
        let risks = self.exits.risks();
        if risks.iter().any(|risk| risk.unit == Unit::Risk) {
            Some("1R is the distance to the stop, so the stop itself needs another unit.")
        } else if risks.is_empty() && self.exits.uses(Unit::Risk) {
            Some("A distance in R needs a stop to be measured by.")
        } else if risks.is_empty() && matches!(self.size, Size::Risk(_)) {
            Some("A size by risk needs a stop or a trailing stop.")
        } else {
            None
        }
    }

    fn fault_of_sweep(&self) -> Option<&'static str> {
        let axes = self.axes();
        if axes.iter().any(|axis| axis.values.len() > MOST_VALUES) {
            Some("A list has at most 100 values.")
        } else if axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.values.len())) > MOST_SETTINGS {
            Some("These lists make more than 2,500 settings, which is the most for a sweep.")
        } else if !axes.is_empty() && self.conditions().is_none() {
            Some("Lists make a sweep only of a rule, of moving averages or of RSI.")
        } else {
            None
        }
    }

    /// With the policy's cost.
    pub fn costed(&self, policy: &Policy) -> Self {
        Self { cost: policy.cost, cost_points: policy.cost_points, ..self.clone() }
    }

    /// The user's own rule, or a ready-made one. `None` for a strategy that is no rule.
    pub fn conditions(&self) -> Option<Rule> {
        match self.strategy {
            Strategy::Rule => Some(self.rule.clone()),
            Strategy::MovingAverage => Some(Rule::moving_averages(self.fast, self.slow)),
            Strategy::Rsi => Some(Rule::rsi()),
            _ => None,
        }
    }

    fn rule_axes(&self) -> Vec<RuleAxis> {
        if self.strategy == Strategy::Rule { self.rule.axes() } else { Vec::new() }
    }

    /// Its lists, which make it a sweep: those of the conditions, and then those of the exits.
    pub fn axes(&self) -> Vec<RuleAxis> {
        [self.rule_axes(), self.exits.axes()].concat()
    }

    /// One setting of a sweep. `places` has one for each of its [axes](Self::axes).
    pub fn at(&self, places: &[usize]) -> Self {
        let (of_rule, of_exits) = places.split_at(places.len() - self.exits.axes().len());
        let rule = if self.strategy == Strategy::Rule { self.rule.at(of_rule) } else { Rule::default() };
        Self { rule, exits: self.exits.at(of_exits), ..self.clone() }
    }

    pub fn seeds(&self) -> impl Iterator<Item = u64> + use<> {
        let first = self.seed;
        let runs = if self.strategy.is_random() { self.runs } else { 1 };
        (0..runs as u64).map(move |run| first.wrapping_add(run))
    }

    pub fn name(&self) -> String {
        let settings = match self.strategy {
            Strategy::MovingAverage => format!(" {}/{}", self.fast, self.slow),
            Strategy::PeakTrees => format!(" on {}", self.inputs.names().join(" and ")),
            Strategy::Hmm if self.models == Models::Daily => " (daily)".into(),
            Strategy::Hmm if self.models == Models::Weekly => " (weekly)".into(),
            Strategy::Rule => match self.rule.conditions().next() {
                Some((_, first)) => format!(" ({})", excerpt(&first.to_string(), 40)),
                None => String::new(),
            },
            _ => String::new(),
        };
        let sides = match self.sides {
            Sides::Long if self.strategy != Strategy::Rule => ", long only",
            Sides::Short if self.strategy != Strategy::Rule => ", short only",
            _ => "",
        };
        let exits = if self.exits.is_empty() { "" } else { " with exits" };
        let short = if self.goes_short
            && self.sides == Sides::Both
            && matches!(self.strategy, Strategy::Regime | Strategy::PeakTrees)
        {
            ", long and short"
        } else {
            ""
        };
        let seed =
            if self.strategy.is_random() && self.runs == 1 { format!(", seed {}", self.seed) } else { String::new() };
        format!("{}{settings}{exits}{short}{sides}{seed}", self.strategy.title())
    }
}

/// The terms of a policy that a user may take to bind a strategy, and that do not.
pub fn unbound_terms(policy: &Policy) -> Option<Notice> {
    let text = "The hours and the longest hold bind only the optimum. To bind the strategy, put `time` in its \
                conditions, or give it an exit after some bars.";
    (policy.hours.is_some() || policy.max_bars.is_some()).then(|| Notice::warning(text))
}
