//! What came of one run: its account at each close, its figures, and its fills as a ledger.

use std::{ops::Range, sync::Arc};

use rayon::prelude::*;

use super::{
    CAPITAL, Costs, StrategyConfig,
    account::{Balance, Deal, Halted, LEAST_EQUITY},
};
use crate::{
    ledger::{AdjustedFill, Ledger, market_of},
    market::{Effect, Fill, InstrumentSettings, Notice, Place, Series, SeriesBar, Side, TOLERANCE, format},
    placing::{PlacedLedger, Placement, SimulatedBy},
    research::rules::Target,
    review::Year,
};

/// A new target, from the close of a bar of the series on.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub close: usize,
    pub target: Target,
}

/// What a strategy says after the last close of its range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Now {
    pub position: Target,
    /// The position once the next order has filled.
    pub target: Target,
    /// `Side::Long` is a buy.
    pub next_order: Option<Side>,
}

/// Of the account.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Figures {
    pub account_return: f64,
    /// With one that is still open.
    pub trades: usize,
    pub sharpe: Option<f64>,
    pub max_drawdown: f64,
}

/// The account over some bars.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    /// The logarithm of its growth.
    pub growth: f64,
    /// The sum of its bars' squared returns.
    pub squares: f64,
}

#[derive(Clone, Debug)]
pub struct Simulated {
    pub(super) range: Range<usize>,
    pub(super) multiplier: f64,
    pub(super) deals: Vec<Deal>,
    pub(super) changes: Vec<Change>,
    pub(super) cut_orders: usize,
    pub(super) halted: Option<Halted>,
    pub now: Now,
}

impl Simulated {
    pub fn trades(&self) -> usize {
        self.deals.iter().filter(|deal| deal.effect == Effect::Open).count()
    }

    /// Calls `visit` with each run of closes, among `bars`, that have one balance. A ruined account has nothing.
    fn for_each_balance(&self, bars: Range<usize>, mut visit: impl FnMut(Range<usize>, Balance)) {
        let ruin = self.halted.filter(|halted| halted.is_ruined).map_or(bars.end, |halted| halted.bar);
        let end = ruin.clamp(bars.start, bars.end);
        let (earlier, later) = self.deals.split_at(self.deals.partition_point(|deal| deal.bar <= bars.start));
        let mut balance = earlier.last().map_or(Balance::OPENING, |deal| deal.after);
        let mut start = bars.start;
        for deal in later.iter().take_while(|deal| deal.bar < end) {
            visit(start..deal.bar, balance);
            start = deal.bar;
            balance = deal.after;
        }
        visit(start..end, balance);
        visit(end..bars.end, Balance { cash: 0.0, exposure: 0.0 });
    }

    fn equity_over(&self, series: &Series, bars: Range<usize>) -> Vec<f64> {
        let mut equity = Vec::with_capacity(bars.len());
        self.for_each_balance(bars, |bars, balance| {
            equity.extend(series.close()[bars].iter().map(|close| balance.worth(*close).max(0.0)));
        });
        equity
    }

    /// At each close of the range.
    pub fn equity(&self, series: &Series) -> Vec<f64> {
        self.equity_over(series, self.range.clone())
    }

    pub fn account_return(&self, series: &Series) -> f64 {
        self.equity_over(series, self.range.end - 1..self.range.end)[0] / CAPITAL - 1.0
    }

    /// Its figures, and how it did between each two `edges`, which run from the range's start to its end.
    /// Closes at which nothing is held cost nothing, and no curve is kept.
    pub fn measured(&self, series: &Series, edges: &[usize], year: Year) -> (Figures, Vec<Stretch>) {
        let mut tally = Tally { equity: CAPITAL, peak: CAPITAL, lowest_share: 1.0, sum: 0.0, squares: 0.0 };
        let mut stretches = Vec::with_capacity(edges.len());
        for pair in edges.windows(2) {
            let before = tally;
            self.for_each_balance(pair[0]..pair[1], |bars, balance| {
                let close = &series.close()[bars];
                tally.add(if balance.exposure == 0.0 { &close[..close.len().min(1)] } else { close }, balance);
            });
            stretches.push(Stretch {
                growth: (tally.equity.max(LEAST_EQUITY) / before.equity.max(LEAST_EQUITY)).ln(),
                squares: tally.squares - before.squares,
            });
        }
        let steps = (self.range.len() - 1) as f64;
        let mean = tally.sum / steps;
        let deviation = ((tally.squares - steps * mean * mean) / (steps - 1.0)).sqrt();
        let sharpe = (mean - year.risk_free / year.bars) / deviation * year.bars.sqrt();
        let figures = Figures {
            account_return: tally.equity / CAPITAL - 1.0,
            trades: self.trades(),
            sharpe: sharpe.is_finite().then_some(sharpe),
            max_drawdown: 1.0 - tally.lowest_share,
        };
        (figures, stretches)
    }

    /// Of the closes with a side as their target, the share that the next close bore out.
    pub fn directional_accuracy(&self, series: &Series) -> Option<f64> {
        let last = self.range.end - 1;
        let ends = self.changes.iter().skip(1).map(|change| change.close).chain([last]);
        let mut right = 0;
        let mut all = 0;
        for (change, end) in self.changes.iter().zip(ends) {
            let Some(side) = change.target else { continue };
            let steps = series.close()[change.close..=end].windows(2);
            all += steps.len();
            right += steps.filter(|pair| side.sign() * (pair[1] - pair[0]) > 0.0).count();
        }
        (all > 0).then(|| right as f64 / all as f64)
    }

    /// Its fills, matched. `name` goes on each as its account, and says that it is simulated.
    pub fn ledger(
        &self,
        series: &Series,
        name: String,
        config: &StrategyConfig,
        other_notices: Vec<Notice>,
    ) -> Arc<PlacedLedger> {
        let has_clock = series.interval().is_intraday();
        // Each thread has names of its own, since threads that share a count of references wait for each other.
        let blank = || Fill {
            has_clock,
            account: format!("{name} (simulated)").into(),
            multiplier: self.multiplier,
            ..Fill::new(series.name().into(), series.wall(series.first()), Side::Long, 0.0, None)
        };
        let placement = |deal: &Deal| {
            let bar = SeriesBar(deal.bar);
            let time = if has_clock { series.wall(bar) } else { series.wall(bar).midnight() };
            Placement { day: series.day(bar), ..Placement::new(time, Place::Bar(bar)) }
        };
        let placements: Vec<Placement> = self.deals.par_iter().with_min_len(4096).map(placement).collect();
        let has_offset = has_clock && series.zone().is_marked();
        let unmarked = placements.iter().filter(|_| has_clock && !has_offset).map(|placement| placement.time);
        let market = market_of(&blank(), unmarked);
        let settings = &InstrumentSettings::default();
        let fill = |blank: &mut Fill, (deal, placement): (&Deal, &Placement)| {
            let fill = Fill {
                time: placement.time,
                offset: has_offset.then(|| series.zone().offset_at(series.bars().times[deal.bar])),
                side: deal.side,
                effect: Some(deal.effect),
                quantity: deal.quantity,
                price: Some(deal.price),
                fee: Some(deal.fee),
                ..blank.clone()
            };
            AdjustedFill::new(fill, settings, market)
        };
        let fills = self.deals.par_iter().zip(&placements).with_min_len(4096).map_init(blank, fill).collect();
        let stated_cost = (config.costs == Costs::Policy).then_some(config.cost);
        let notices = [self.notices(series, config), other_notices].concat();
        Arc::new(PlacedLedger {
            ledger: Arc::new(Ledger::of_adjusted(fills, settings)),
            placements,
            scales: Arc::default(),
            simulated_by: Some(SimulatedBy { name, stated_cost, notices }),
        })
    }

    fn notices(&self, series: &Series, config: &StrategyConfig) -> Vec<Notice> {
        let mut notices = Vec::new();
        if let Some(Halted { bar, is_ruined }) = self.halted {
            let fate = if is_ruined { "was ruined" } else { "grew too large to count" };
            let date = series.label(SeriesBar(bar));
            notices.push(Notice::warning(format!("The account {fate} on {date}, and stopped trading.")));
        }
        if self.cut_orders > 0 {
            let orders = format::counted(self.cut_orders, "order");
            notices.push(Notice::warning(format!("The limit of 2.5% of a bar's volume cut {orders} short.")));
        }
        if config.costs == Costs::Broker && series.bars().volume.is_empty() {
            let text = "The prices have no volume, so there is no slippage and no limit on an order.";
            notices.push(Notice::warning(text));
        }
        let leverage = |deal: &Deal| deal.after.exposure.abs() * deal.price / deal.after.worth(deal.price);
        let most = self.deals.iter().filter(|deal| deal.effect == Effect::Open).map(leverage).fold(0.0, f64::max);
        if most > 1.0 + TOLERANCE.sqrt() {
            let most = format::share(most);
            notices.push(Notice::remark(format!(
                "The largest position was {most} of the account, with no interest paid."
            )));
        }
        notices
    }
}

/// Running figures of the account's closes.
#[derive(Clone, Copy)]
struct Tally {
    equity: f64,
    peak: f64,
    /// Of the peak before it.
    lowest_share: f64,
    /// Of the bars' returns.
    sum: f64,
    squares: f64,
}

impl Tally {
    fn add(&mut self, closes: &[f64], balance: Balance) {
        if self.equity == 0.0 {
            return;
        }
        let Self { mut equity, mut peak, mut lowest_share, mut sum, mut squares } = *self;
        for close in closes {
            let worth = balance.worth(*close);
            let change = worth / equity - 1.0;
            sum += change;
            squares += change * change;
            equity = worth;
            peak = if worth > peak { worth } else { peak };
            if worth < lowest_share * peak {
                lowest_share = worth / peak;
            }
        }
        *self = Self { equity, peak, lowest_share, sum, squares };
    }
}
