//! A review's ladder, its metrics, its gap and its optimal positions.

use super::{
    Cell, Explained, Table, Titled, Tone, Voice,
    figures::{STILL_OPEN, STILL_OPEN_MEANING},
    usual_size,
};
use crate::{
    market::format::{self, counted},
    review::{Cause, EntryStatistics, GapInMoney, Metric, Position, Review, Rung, Verdict},
};

/// Whose figures a column of the metrics holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MetricColumn {
    Real,
    WhatIf,
    Optimum,
    Ratio,
    BuyAndHold,
}

impl MetricColumn {
    pub fn title(self, review: &Review) -> &'static str {
        match self {
            Self::Real => Voice::of(review).title,
            Self::WhatIf => "What if",
            Self::Optimum => "Best",
            Self::Ratio => "Ratio",
            Self::BuyAndHold => "Hold",
        }
    }

    pub fn meaning(self, review: &Review) -> &'static str {
        let is_simulated = review.study.record.as_ref().is_some_and(|record| record.is_simulated());
        match self {
            Self::Real if is_simulated => "The strategy's simulated trades.",
            Self::Real => "Your trades.",
            Self::WhatIf => "Your entries, with exits by the policy's rule.",
            Self::Optimum => "The optimal positions.",
            Self::Ratio => {
                "Yours over the optimum's. Green is near the optimum or better, and red is a loss or a deeper drawdown."
            }
            Self::BuyAndHold => "Buy and hold: one long position from the first close to the last.",
        }
    }

    fn cell(self, review: &Review, metric: Metric) -> Cell {
        match (self, &review.real) {
            (Self::Optimum, _) => Cell::metric(metric, review.optimal.metrics.shown(metric)),
            (Self::BuyAndHold, _) => {
                Cell { tone: Tone::Muted, ..Cell::metric(metric, review.buy_and_hold.metrics.shown(metric)) }
            }
            (Self::Real, Some(real)) => Cell::metric(metric, real.performance.metrics.shown(metric)),
            (Self::WhatIf, Some(real)) => Cell::metric(metric, real.what_if.metrics.shown(metric)),
            (Self::Ratio, Some(real)) => Cell::ratio(metric, real.ratio.shown(metric)),
            (_, None) => Cell::default(),
        }
    }

    fn open_return(self, review: &Review) -> Option<f64> {
        let real = review.real.as_ref()?;
        match self {
            Self::Real => real.performance.open_return,
            Self::WhatIf => real.what_if.open_return,
            Self::Optimum | Self::Ratio | Self::BuyAndHold => None,
        }
    }
}

pub struct MetricRow {
    /// `None` for the return of what is still open.
    pub metric: Option<Metric>,
    pub name: Cell,
    pub figures: Vec<Cell>,
}

/// Real beside optimum, their ratio, and buy-and-hold, with a key for each row and column.
pub struct MetricsGrid {
    pub columns: Vec<MetricColumn>,
    pub rows: Vec<MetricRow>,
}

impl MetricsGrid {
    pub fn new(review: &Review, with_what_if: bool) -> Self {
        use MetricColumn::{BuyAndHold, Optimum, Ratio, Real, WhatIf};
        let columns = match review.real {
            Some(_) if with_what_if => vec![Real, WhatIf, Optimum, Ratio, BuyAndHold],
            Some(_) => vec![Real, Optimum, Ratio, BuyAndHold],
            None => vec![Optimum, BuyAndHold],
        };
        let row = |metric: Metric| MetricRow {
            metric: Some(metric),
            name: Cell::text(metric.title()).hinted(metric.meaning()),
            figures: columns.iter().map(|column| column.cell(review, metric)).collect(),
        };
        let mut rows: Vec<MetricRow> = Metric::all().map(row).collect();
        if Real.open_return(review).is_some() {
            let name = Cell::text(STILL_OPEN).hinted(STILL_OPEN_MEANING);
            let figures =
                columns.iter().map(|column| Cell::figure(column.open_return(review), format::percent)).collect();
            rows.insert(1, MetricRow { metric: None, name, figures });
        }
        Self { columns, rows }
    }
}

pub fn metrics_table(review: &Review, with_what_if: bool) -> Table {
    let MetricsGrid { columns, rows } = MetricsGrid::new(review, with_what_if);
    let headers = ["Metric"].into_iter().chain(columns.iter().map(|column| column.title(review)));
    Table::new("Metrics at equal stakes", headers, rows.into_iter().map(|row| [vec![row.name], row.figures].concat()))
}

fn rung_name(review: &Review, verdict: &Verdict, rung: Rung) -> Cell {
    let voice = Voice::of(review);
    let size = usual_size(verdict, &review.study.units, voice);
    let entries = format!("{} entries", voice.possessive_first);
    let (name, meaning) = match rung {
        Rung::Made => (voice.subject_first.into(), "After fees, with what is still open at the last close.".into()),
        Rung::ExitedByPolicy => (
            format!("{entries}, exited by the policy"),
            "The same entries and sizes, closed when the policy called for it. This needs no foresight.".into(),
        ),
        Rung::BestExits => (
            format!("{entries}, best exits"),
            "The same entries and sizes, each closed at the best price that the policy allowed before the next.".into(),
        ),
        Rung::BestTrades => (
            match verdict.ladder.best_trades_count {
                1 => "The best trade".into(),
                count => format!("The {} best trades", format::grouped(count as f64, 0)),
            },
            format!("The optimum's best round trips, as many as {} made, at {size}.", voice.subject),
        ),
        Rung::Optimum => (
            format!("The optimum, {}", counted(verdict.ladder.optimum_count, "trade")),
            format!("Every round trip that the policy allowed, at {size}. Nobody can have this."),
        ),
    };
    Cell::text(name).hinted(meaning)
}

/// From what was made up to the whole optimum. `None` where the range holds no trade.
pub fn ladder_table(review: &Review) -> Option<Table> {
    let verdict = review.verdict()?;
    // An optimum with no more trades than the trader's would fill two rows alike.
    let is_distinct =
        |rung: &Rung| *rung != Rung::BestTrades || verdict.ladder.best_trades_count < verdict.ladder.optimum_count;
    let row = |rung| vec![rung_name(review, verdict, rung), Cell::result(verdict.money_at(rung), format::money)];
    Some(Table::new("What was there to be had", ["", "Money"], Rung::all().filter(is_distinct).map(row)))
}

/// The causes from largest to smallest, then their sum. `None` where the range holds no trade.
pub fn gap_table(review: &Review) -> Option<(Table, Vec<Cause>)> {
    Some(causes_table(review.verdict()?, None))
}

/// The same, with each cause's mean for the trades at other times, and by how far above that it is.
pub fn gap_beside_chance(review: &Review, statistics: &EntryStatistics) -> Option<(Table, Vec<Cause>)> {
    Some(causes_table(review.verdict()?, statistics.gap_by_chance.as_ref()))
}

fn causes_table(verdict: &Verdict, by_chance: Option<&GapInMoney>) -> (Table, Vec<Cause>) {
    let chance_of = |cause| by_chance.map(|gap| gap.get(cause));
    let excess = |cause| verdict.causes.get(cause) - chance_of(cause).unwrap_or(0.0);
    let mut causes: Vec<Cause> = Cause::all().collect();
    causes.sort_by(|a, b| excess(*b).total_cmp(&excess(*a)));
    let row = |name: Cell, money: f64, rounded: f64, chance: Option<f64>| {
        let mut cells = vec![name, Cell::figure(money, |_| format::money(rounded))];
        if let Some(chance) = chance {
            // Equal amounts differ by rounding.
            let excess = if (money - chance).abs() > 1e-9 * money.abs() { money - chance } else { 0.0 };
            cells.push(Cell { tone: Tone::Muted, ..Cell::figure(chance, format::money) });
            cells.push(Cell { tone: Tone::of_amount(-excess), ..Cell::result(excess, format::money) });
        }
        cells
    };
    let amounts: Vec<f64> = causes.iter().map(|cause| verdict.causes.get(*cause)).collect();
    let (whole, rounded) = in_cents_that_add_up(&amounts, verdict.allowed, verdict.made);
    let mut rows = Vec::new();
    for (cause, rounded) in causes.iter().copied().zip(rounded) {
        let name = Cell::text(cause.title()).hinted(cause.meaning());
        rows.push(row(name, verdict.causes.get(cause), rounded, chance_of(cause)));
    }
    let name = Cell::text("The gap").hinted("The whole optimum at your usual size, less what you made.");
    rows.push(row(name, verdict.allowed - verdict.made, whole, Cause::all().map(chance_of).sum()));
    let headers = ["Cause", "Cost you", "By chance", "Down to you"];
    (Table::new("Where the gap went", &headers[..rows[0].len()], rows), causes)
}

/// The gap and its parts, rounded so that they add up as written: spare cents go to the largest remainders.
fn in_cents_that_add_up(parts: &[f64], allowed: f64, made: f64) -> (f64, Vec<f64>) {
    if (allowed - made).abs() < 1.0 {
        return (allowed - made, parts.to_vec());
    }
    let whole = (allowed * 100.0).round() - (made * 100.0).round();
    let mut cents: Vec<f64> = parts.iter().map(|part| (part * 100.0).round()).collect();
    let spare = whole - cents.iter().sum::<f64>();
    let mut order: Vec<usize> = (0..parts.len()).filter(|part| parts[*part] != 0.0).collect();
    let remainder = |part: usize| spare.signum() * (parts[part] * 100.0 - cents[part]);
    order.sort_by(|a, b| remainder(*b).total_cmp(&remainder(*a)));
    for part in order.into_iter().take(spare.abs() as usize) {
        cents[part] += spare.signum();
    }
    (whole / 100.0, cents.into_iter().map(|cents| cents / 100.0).collect())
}

/// `positions` are some of the optimum's.
pub fn positions_table(review: &Review, positions: &[Position]) -> Table {
    let study = &review.study;
    let row = |position: &Position| {
        // The early prices of a long history can be a thousandth of the late ones.
        let decimals = study.price_decimals().max(format::decimals_for(position.open_price, 3));
        vec![
            Cell::side(position.side),
            Cell::text(study.label(position.opening())),
            Cell::text(study.label(position.closing())),
            Cell::decimal(position.open_price, decimals),
            Cell::decimal(position.close_price, decimals),
            Cell::result(position.net_return(), format::percent),
            Cell::count(position.close_bar - position.open_bar),
        ]
    };
    Table::new(
        "Optimal positions",
        ["Side", "Opened", "Closed", "Entry", "Exit", "Net", "Bars"],
        positions.iter().map(row),
    )
}
