//! The metrics of a list of positions: per trade (Baía 2015, chapter 4) and per bar.

use std::sync::OnceLock;

use super::{
    Curve, Figure, Metric, Metrics, Undefined,
    equity::{Equity, curve_of},
    spread::{Spread, sum_of},
};
use crate::{
    market::{TOLERANCE, total},
    review::Position,
};

/// The trading days of one year, from the first to the last, fall a few days short of it.
const NEARLY_A_YEAR: f64 = 0.98;

/// What turns figures for one bar into figures for a year.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Year {
    /// The bars that a year usually has, which scale a ratio of return to risk.
    pub bars: f64,
    /// The bars that these prices have in a year of the calendar, which turn a number of bars into years.
    pub pace: f64,
    /// The annual risk-free rate.
    pub risk_free: f64,
}

/// Positions, with their equity curve and metrics.
#[derive(Debug)]
pub struct Performance {
    pub positions: Vec<Position>,
    /// Few charts show it, and it is as long as the prices.
    curve: OnceLock<Curve>,
    /// The logarithm of the last equity.
    pub log_growth: f64,
    pub metrics: Metrics,
    pub relative_profit: RelativeProfit,
    /// Money, over closed positions.
    pub gross_profit: f64,
    pub net_profit: f64,
    /// The sum of returns with open positions at the last close, and the part of those, if there are any.
    pub marked_return: f64,
    pub open_return: Option<f64>,
}

impl Performance {
    pub fn new(close: &[f64], positions: Vec<Position>, year: Year) -> Self {
        Self::without_positions(close, &positions, year).holding(positions)
    }

    /// Gives [`Self::without_positions`] those that it was of.
    pub(in crate::review) fn holding(self, positions: Vec<Position>) -> Self {
        Self { positions, ..self }
    }

    /// For positions that other threads are still reading.
    pub(in crate::review) fn without_positions(close: &[f64], positions: &[Position], year: Year) -> Self {
        let equity = Equity::of(close, positions);
        let Equity { log_growth, max_drawdown, steps_held, .. } = equity;
        let returns = equity.returns();
        let trades = Trades::of(positions);
        let steps = if returns.is_empty() { Err(Undefined::TooFewBars) } else { Ok(returns.len() as f64) };
        let hurdle = year.risk_free / year.bars;
        let spread = steps.map(|_| Spread::of(returns, hurdle));
        let mean = spread.map(|spread| spread.mean);
        let annualised = |risk: f64| -> Figure {
            // Equal returns differ by rounding, which is no risk to divide by.
            let is_real = risk > TOLERANCE * mean?.abs();
            if is_real { Ok((mean? - hurdle) / risk * year.bars.sqrt()) } else { Err(Undefined::NoVariation) }
        };
        let sharpe = spread.and_then(|spread| annualised(spread.deviation.ok_or(Undefined::TooFewBars)?));
        let sortino = spread.and_then(|spread| annualised(spread.downside).map_err(|_| Undefined::NoLosses));
        let years = steps.map(|steps| steps / year.pace);
        let is_under_a_year = years.is_ok_and(|years| years < NEARLY_A_YEAR);
        let per_year = years.map(|years| (log_growth / if is_under_a_year { 1.0 } else { years }).exp_m1());
        let relative_profit = RelativeProfit::of(&profits_per_unit(positions));
        let metrics = Metrics::from_fn(|metric| match metric {
            Metric::TotalReturn => Ok(trades.sum),
            Metric::AverageTrade => trades.average(),
            Metric::WinRate => trades.average().map(|_| trades.wins.weight / trades.weight),
            Metric::ProfitFactor => trades.average_loss().map(|_| trades.wins.sum / trades.losses.sum),
            Metric::PayoffRatio => trades.average_loss().and_then(|loss| Ok(trades.average_win()? / loss)),
            Metric::Expectancy => trades.average_loss().and_then(|loss| Ok(trades.average()? / loss)),
            Metric::RelativeProfit => relative_profit.figure,
            Metric::CompoundReturn => Ok(log_growth.exp_m1()),
            Metric::AnnualReturn if is_under_a_year => Err(Undefined::UnderAYear),
            Metric::AnnualReturn => per_year,
            Metric::Sharpe => sharpe,
            Metric::Sortino => sortino,
            Metric::MaxDrawdown => Ok(max_drawdown),
            Metric::ReturnOverDrawdown if max_drawdown <= TOLERANCE => Err(Undefined::NoDrawdown),
            Metric::ReturnOverDrawdown => per_year.map(|gain| gain / max_drawdown),
            Metric::AverageVariation => mean,
            Metric::ValueAtRisk => spread.map(|spread| spread.percentile),
            Metric::TailValueAtRisk => spread.map(|spread| spread.tail_mean),
            Metric::TimeInMarket => steps.map(|steps| steps_held as f64 / steps),
        });
        let metrics = metrics.spanning(years.unwrap_or(0.0));
        Self {
            positions: Vec::new(),
            curve: OnceLock::new(),
            log_growth,
            metrics,
            relative_profit,
            gross_profit: trades.gross_profit,
            net_profit: trades.net_profit,
            marked_return: trades.marked_return,
            open_return: trades.open_return,
        }
    }

    /// `close` are the closes that it was made on.
    pub fn curve(&self, close: &[f64]) -> &Curve {
        self.curve.get_or_init(|| curve_of(close, &self.positions))
    }

    /// Counts closed positions that have no bars, in money alone.
    pub(crate) fn add_money_of(&mut self, positions: &[Position]) {
        self.gross_profit += total(positions.iter().map(Position::gross_profit));
        self.net_profit += total(positions.iter().map(Position::net_profit));
    }
}

#[derive(Default)]
struct Tally {
    sum: f64,
    weight: f64,
}

/// Sums over closed positions, but for the last two.
#[derive(Default)]
struct Trades {
    sum: f64,
    weight: f64,
    wins: Tally,
    /// As positive amounts.
    losses: Tally,
    gross_profit: f64,
    net_profit: f64,
    marked_return: f64,
    open_return: Option<f64>,
}

impl Trades {
    fn of(positions: &[Position]) -> Self {
        let mut trades = Self::default();
        for position in positions {
            let net = position.net_return();
            trades.marked_return += position.weight * net;
            if position.is_open {
                *trades.open_return.get_or_insert(0.0) += position.weight * net;
                continue;
            }
            trades.gross_profit += position.gross_profit();
            trades.net_profit += position.net_profit();
            trades.sum += position.weight * net;
            trades.weight += position.weight;
            if net.abs() > TOLERANCE {
                let tally = if net > 0.0 { &mut trades.wins } else { &mut trades.losses };
                tally.sum += position.weight * net.abs();
                tally.weight += position.weight;
            }
        }
        trades
    }

    fn average(&self) -> Figure {
        if self.weight > 0.0 { Ok(self.sum / self.weight) } else { Err(Undefined::NoTrades) }
    }

    fn average_win(&self) -> Figure {
        if self.wins.weight > 0.0 { Ok(self.wins.sum / self.wins.weight) } else { Err(Undefined::NoWins) }
    }

    fn average_loss(&self) -> Figure {
        self.average()?;
        if self.losses.weight > 0.0 { Ok(self.losses.sum / self.losses.weight) } else { Err(Undefined::NoLosses) }
    }
}

/// How many round trips the positions make up.
pub fn round_trips(positions: &[Position]) -> usize {
    positions.iter().map(|position| position.trip as usize + 1).max().unwrap_or(0)
}

/// The net profit per unit of each closed round trip, in the order they opened.
fn profits_per_unit(positions: &[Position]) -> Vec<f64> {
    let mut profits = vec![0.0; round_trips(positions)];
    for position in positions {
        let profit = if position.is_open { f64::NAN } else { position.weight * (position.gain() - position.cost) };
        profits[position.trip as usize] += profit;
    }
    profits.retain(|profit| !profit.is_nan());
    profits
}

/// For consecutive profits `m`: `ρ = (m[k] + m[k+1]) / (|m[k]| + |m[k+1]|)`, and the figure is its mean over its variance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RelativeProfit {
    pub mean: Option<f64>,
    pub variance: Option<f64>,
    pub figure: Figure,
}

impl RelativeProfit {
    pub fn of(profits: &[f64]) -> Self {
        let ratio = |pair: &[f64]| (pair[0] + pair[1]) / (pair[0].abs() + pair[1].abs());
        let ratios: Vec<f64> = profits.windows(2).map(ratio).filter(|ratio| !ratio.is_nan()).collect();
        let count = ratios.len() as f64;
        let mean = (!ratios.is_empty()).then(|| sum_of(&ratios, |ratio| ratio) / count);
        let spread = |mean: f64| sum_of(&ratios, |ratio| (ratio - mean).powi(2)) / (count - 1.0);
        let variance = mean.filter(|_| ratios.len() > 1).map(spread);
        let figure = match mean.zip(variance) {
            None => Err(Undefined::TooFewTrades),
            Some((_, variance)) if variance <= TOLERANCE.powi(2) => Err(Undefined::NoVariation),
            Some((mean, variance)) => Ok(mean / variance),
        };
        Self { mean, variance, figure }
    }
}
