//! Losers held longer than winners. Any trader with a wide stop shows it, so it is a fact and not a leak.

use super::{entry::Entry, price_path::PricePath};
use crate::market::{Side, format, upper_median};

const LEAST_OF_EACH: usize = 10;
/// Losers must last so many times as long.
const CLEARLY_LONGER: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Holding {
    /// The median times held, in nanoseconds.
    pub losers: f64,
    pub winners: f64,
    /// `None` without prices.
    pub stop: Option<StopTried>,
}

/// A stop as far from the first fill as the median winner went, tried on every trade that has prices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StopTried {
    /// As a share of the price.
    pub distance: f64,
    pub stopped: usize,
    pub change: f64,
}

impl Holding {
    pub(super) fn of(entries: &[Entry]) -> Option<Self> {
        let usual_time = |sign: f64| {
            let trades = entries.iter().map(|entry| entry.trade).filter(|trade| sign * trade.net_profit > 0.0);
            let times: Vec<f64> = trades.filter_map(|trade| trade.time_held()).map(|time| time as f64).collect();
            if times.len() < LEAST_OF_EACH { None } else { upper_median(times) }
        };
        let losers = usual_time(-1.0)?;
        let winners = usual_time(1.0)?;
        (winners > 0.0 && losers >= CLEARLY_LONGER * winners).then(|| Self { losers, winners, stop: try_stop(entries) })
    }
}

fn try_stop(entries: &[Entry]) -> Option<StopTried> {
    let priced = || entries.iter().filter_map(|entry| Some((entry, entry.path.as_ref()?)));
    let gains = priced().map(|(entry, _)| entry.outcome * entry.unit_of_risk).filter(|gain| *gain > 0.0);
    let mut tried = StopTried { distance: format::rounded(upper_median(gains)?, 2), stopped: 0, change: 0.0 };
    for (entry, path) in priced() {
        let price = path.entry_price;
        let stop = price - entry.trade.side.sign() * tried.distance * price.abs();
        if let Some((bar, filled_at)) = first_touch(path, entry.trade.side, stop) {
            tried.stopped += 1;
            tried.change += entry.gain_by_closing(bar, filled_at);
        }
    }
    Some(tried)
}

/// Among the bars held from open to close. A bar that opens beyond the stop fills it there.
fn first_touch(path: &PricePath, side: Side, stop: f64) -> Option<(usize, f64)> {
    let series = path.series;
    let worst = if side == Side::Long { series.low() } else { series.high() };
    let is_beyond = |price: f64| side.sign() * (price - stop) <= 0.0;
    let bar = (path.entry_bar + 1..path.exit_bar).find(|bar| is_beyond(worst[*bar]))?;
    let first_price = series.open(bar).unwrap_or(series.close()[bar]);
    Some((bar, if is_beyond(first_price) { first_price } else { stop }))
}
