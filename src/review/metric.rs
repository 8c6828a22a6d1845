//! The figures of a review: their names, their meanings, and how they are written.

use crate::market::{described, format};

/// A figure, or the reason that it has none.
pub type Figure = Result<f64, Undefined>;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Undefined {
    #[error("no position has closed")]
    NoTrades,
    #[error("there are no losses")]
    NoLosses,
    #[error("there are no wins")]
    NoWins,
    #[error("there are too few bars")]
    TooFewBars,
    #[error("there are too few round trips")]
    TooFewTrades,
    #[error("nothing varies")]
    NoVariation,
    #[error("there is no drawdown")]
    NoDrawdown,
    #[error("it is too large for a number")]
    TooLarge,
    #[error("the optimum's figure is not above zero")]
    OptimumNotPositive,
}

described! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Metric(key: &'static str, title: &'static str, is_rate: bool, meaning: &'static str) {
        #[default]
        TotalReturn("total_return", "Sum of trade returns", true, "The net returns of closed positions, added up by weight."),
        AverageTrade("average_trade", "Average trade", true, "The weighted mean net return of a closed position."),
        WinRate("win_rate", "Win rate", true, "The share of closed positions, by weight, that made money after costs."),
        ProfitFactor("profit_factor", "Profit factor", false, "All gains over all losses. Above 1, the gains are larger."),
        PayoffRatio("payoff_ratio", "Payoff ratio", false, "The average win over the average loss."),
        Expectancy("expectancy", "Expectancy", false, "The average trade over the average loss."),
        RelativeProfit("relative_profit", "Relative profit", false, "How steadily each round trip and the next gain together. It can be positive while money is lost."),
        CompoundReturn("compound_return", "Compound return", true, "The growth of an account that stakes all of its equity on each round trip."),
        AnnualReturn("annual_return", "Annual return", true, "The compound return, as a rate for one year."),
        Sharpe("sharpe", "Sharpe", false, "The mean return of a bar over its standard deviation, scaled to a year."),
        Sortino("sortino", "Sortino", false, "Like Sharpe, but only falls count as risk."),
        MaxDrawdown("max_drawdown", "Drawdown", true, "The account's largest fall from a peak. Less is better."),
        ReturnOverDrawdown("return_over_drawdown", "Return / drawdown", false, "The annual return over the largest drawdown."),
        AverageVariation("average_variation", "Average bar", true, "The account's mean return for one bar, flat bars included."),
        ValueAtRisk("value_at_risk", "Value at risk", true, "One bar in twenty had this return or a worse one."),
        TailValueAtRisk("tail_value_at_risk", "Tail value at risk", true, "The mean return of the bars at or below the value at risk."),
        TimeInMarket("time_in_market", "Time in market", true, "The share of bars over which something was held."),
    }
}

impl Metric {
    pub fn written(self, figure: Figure) -> String {
        match figure {
            Ok(share) if matches!(self, Self::WinRate | Self::TimeInMarket) => format::share(share),
            Ok(rate) if self.is_rate() => format::percent(rate),
            _ => written_ratio(figure),
        }
    }

    /// Whether a ratio to the optimum is good or bad news; `None` where it is neither.
    pub fn is_good_ratio(self, ratio: f64) -> Option<bool> {
        match self {
            Self::TimeInMarket => None,
            // No drawdown at all comes of not trading.
            Self::MaxDrawdown => (ratio > 0.0).then_some(ratio <= 1.0),
            _ if ratio < 0.0 => Some(false),
            _ => (ratio >= 0.8).then_some(true),
        }
    }
}

pub fn written_ratio(figure: Figure) -> String {
    match figure {
        Err(_) => format::DASH.into(),
        Ok(value) if value.abs() >= 1e5 => format!("{value:.1e}").replace('-', "−"),
        Ok(value) => format::grouped(value, if value.abs() >= 100.0 { 0 } else { 2 }),
    }
}

/// Every metric of one list of positions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metrics([Figure; Metric::ALL.len()]);

impl Metrics {
    pub fn from_fn(figure: impl Fn(Metric) -> Figure) -> Self {
        let finite = |value: f64| if value.is_finite() { Ok(value + 0.0) } else { Err(Undefined::TooLarge) };
        Self(Metric::ALL.map(|metric| figure(metric).and_then(finite)))
    }

    pub fn get(&self, metric: Metric) -> Figure {
        self.0[metric as usize]
    }

    pub fn over(&self, optimum: &Self) -> Self {
        Self::from_fn(|metric| match (self.get(metric)?, optimum.get(metric)) {
            (own, Ok(best)) if best > 0.0 => Ok(own / best),
            (_, Err(Undefined::TooLarge)) => Err(Undefined::TooLarge),
            _ => Err(Undefined::OptimumNotPositive),
        })
    }
}

impl serde::Serialize for Metrics {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(Metric::all().map(|metric| (metric.key(), self.get(metric).ok())))
    }
}
