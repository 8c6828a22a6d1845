//! The one definition of an exit. A lot is judged in each bar after its own:
//!
//! 1. An open at or past the tightest stop, or the target, exits at that open.
//! 2. Else a touched stop exits at the stop.
//! 3. Else the trader's own exit, if it is in this bar and short of the target.
//! 4. Else a touched target exits at the target.
//! 5. Else the time limit.
//!
//! The order within a bar is unknown, so doubt goes against the rule. Kinder orders find gains on random walks.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{BarFill, Distance, Scale, Unit, bar_fill::last_bar_of_day};
use crate::market::{Extent, Series, Side, TOLERANCE};

/// Distances are measured from the opening price. Whichever rule is met first closes the lot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExitRules {
    pub stop: Option<Distance>,
    pub target: Option<Distance>,
    /// A stop so far back from the best price of earlier bars, the opening price included.
    pub trail: Option<Distance>,
    /// A trail that is a rate is a share of the best price, as a policy's drawdown is, and not of the opening price.
    #[serde(skip)]
    pub trail_follows_best: bool,
    /// A stop at the opening price, once an earlier bar has gained so much.
    pub break_even: Option<Distance>,
    /// At the close so many bars after the entry's.
    pub exit_after: Option<usize>,
    /// At the last close of the entry's trading day.
    pub flat_overnight: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub side: Side,
    pub fill: BarFill,
    pub scale: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// Fixed, trailing or at break-even.
    Stop,
    Target,
    Time,
    /// The trader's own fill.
    Own,
    /// Still held, and marked at the last close.
    Open,
}

impl Reason {
    pub const ALL: [Self; 5] = [Self::Stop, Self::Target, Self::Time, Self::Own, Self::Open];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exit {
    /// Counted from the first of the series.
    pub bar: usize,
    pub price: f64,
    pub reason: Reason,
    /// Another order of events within its bar would have given another exit.
    pub is_doubtful: bool,
}

impl ExitRules {
    pub fn distances(&self) -> impl Iterator<Item = Distance> {
        [self.stop, self.target, self.trail, self.break_even].into_iter().flatten()
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Where a lot closes: by a rule, at `own` if that comes first, or not at all by `last_bar`.
    /// `None` if the entry's scale lacks the unit of some distance.
    pub fn exit(&self, series: &Series, entry: &Entry, own: Option<BarFill>, last_bar: usize) -> Option<Exit> {
        Some(Held::new(self, series, entry, own, last_bar)?.exit())
    }

    /// The same, sooner, given the bars that go further either way than all before them since the entry.
    /// Only those can be the first to touch a level that does not move.
    pub(super) fn exit_given_extremes(
        &self,
        series: &Series,
        entry: &Entry,
        own: Option<BarFill>,
        last_bar: usize,
        extremes: &[u32],
    ) -> Option<Exit> {
        let mut held = Held::new(self, series, entry, own, last_bar)?;
        if self.trail.is_some() || self.break_even.is_some() {
            return Some(held.exit());
        }
        let final_bar = held.final_bar;
        let bars = extremes.iter().map(|bar| *bar as usize).take_while(|bar| *bar < final_bar);
        Some(held.first_exit(bars).unwrap_or_else(|| held.final_exit()))
    }

    /// The bar at whose close the time is up.
    fn deadline(&self, series: &Series, entry_bar: usize) -> usize {
        let by_count = self.exit_after.map_or(usize::MAX, |bars| entry_bar.saturating_add(bars));
        if self.flat_overnight { by_count.min(last_bar_of_day(series, entry_bar)) } else { by_count }
    }
}

impl Entry {
    /// The move in its favour.
    pub fn gain(&self, price: f64) -> f64 {
        self.side.sign() * (price - self.fill.price)
    }

    /// The price at which it has gained so much.
    pub fn price_at(&self, gain: f64) -> f64 {
        self.fill.price + self.side.sign() * gain
    }

    /// `None` if its scale lacks the unit. It is rounded up to whole ticks: a stop between two ticks would be filled
    /// at a price that cannot trade, and so gain on every loss.
    pub fn in_price(&self, distance: Distance) -> Option<f64> {
        let exact = distance.size * self.scale.of(distance.unit, self.fill.price)?;
        Some(self.scale.tick.map_or(exact, |tick| (exact / tick - 1e-6).ceil() * tick))
    }

    /// The worst and the best gain among some prices.
    pub(super) fn gains(&self, prices: Extent) -> Extent {
        match self.side {
            Side::Long => Extent { low: prices.low - self.fill.price, high: prices.high - self.fill.price },
            Side::Short => Extent { low: self.fill.price - prices.high, high: self.fill.price - prices.low },
        }
    }

    /// The first bar whose whole range comes after it.
    pub fn first_bar(&self) -> usize {
        self.fill.bar + usize::from(!self.fill.is_at_open)
    }
}

/// A lot on its way through the bars. Levels are gains from the opening price, so both sides read alike, and a rule
/// that is not set is infinitely far.
struct Held<'a> {
    series: &'a Series,
    lows: &'a [f64],
    highs: &'a [f64],
    entry: &'a Entry,
    own: Option<BarFill>,
    deadline: usize,
    /// The first of the own exit's bar, the deadline and the last bar.
    final_bar: usize,
    stop: f64,
    target: f64,
    trail: f64,
    /// What the trail widens by for each unit gained.
    trail_growth: f64,
    break_even: f64,
    /// Rounding must not decide whether a level is touched.
    tolerance: f64,
    /// Of earlier bars.
    best: f64,
}

impl<'a> Held<'a> {
    /// Up to so many bars are judged one by one, and longer stretches by their extent first.
    const SHORT_STRETCH: usize = 64;
    /// The bars held from which it pays to look up retreats.
    const LONG_HOLD: usize = 2048;

    fn new(rules: &ExitRules, series: &'a Series, entry: &'a Entry, own: Option<BarFill>, last: usize) -> Option<Self> {
        let BarFill { bar, price, is_at_open } = entry.fill;
        let in_price = |distance: Option<Distance>| distance.map_or(Some(f64::INFINITY), |set| entry.in_price(set));
        let growing_trail = rules.trail.filter(|trail| rules.trail_follows_best && trail.unit == Unit::Rate);
        let deadline = rules.deadline(series, bar);
        let final_bar = own.map_or(last, |own| own.bar.min(last)).min(deadline).max(bar);
        Some(Self {
            series,
            lows: series.low(),
            highs: series.high(),
            entry,
            own: own.filter(|own| own.bar <= final_bar),
            deadline,
            final_bar,
            stop: in_price(rules.stop)?,
            target: in_price(rules.target)?,
            trail: in_price(rules.trail)?,
            trail_growth: growing_trail.map_or(0.0, |trail| entry.side.sign() * trail.size),
            break_even: in_price(rules.break_even)?,
            tolerance: TOLERANCE * price.abs(),
            // Of the entry's bar only the close counts.
            best: if is_at_open { 0.0 } else { entry.gain(series.close()[bar]).max(0.0) },
        })
    }

    /// Stretches that can touch nothing are passed over whole, so that a long hold costs little.
    fn exit(&mut self) -> Exit {
        let mut start = self.entry.first_bar();
        let mut length = Self::SHORT_STRETCH;
        while start < self.final_bar {
            let bars = start..(start + length).min(self.final_bar);
            if length == Self::SHORT_STRETCH {
                if let Some(exit) = self.first_exit(bars.clone()) {
                    return exit;
                }
            } else if !self.passes_over(bars.clone()) {
                length /= 2;
                continue;
            }
            start = bars.end;
            length *= 2;
        }
        self.final_exit()
    }

    fn passes_over(&mut self, bars: Range<usize>) -> bool {
        let gains = self.entry.gains(self.series.price_extent(bars.clone()));
        let best = self.best.max(gains.high);
        // In a long trend the low comes before the high, so the trailing stop is held against the deepest retreat.
        let outlasts_trail = || {
            bars.end - self.entry.fill.bar >= Self::LONG_HOLD
                && !self.is_stopped(gains.low, self.stop_level(self.best))
                && (best < self.break_even - self.tolerance || !self.is_stopped(gains.low, 0.0))
                && self.series.deepest_retreat(self.entry.side, bars)
                    < self.trail_at(self.best).min(self.trail_at(best)) - 2.0 * self.tolerance
        };
        let is_quiet =
            !self.is_at_target(gains.high) && (!self.is_stopped(gains.low, self.stop_level(best)) || outlasts_trail());
        if is_quiet {
            self.best = best;
        }
        is_quiet
    }

    fn first_exit(&mut self, bars: impl Iterator<Item = usize>) -> Option<Exit> {
        let mut stop = self.stop_level(self.best);
        for bar in bars {
            let gains = self.gains_in(bar);
            if self.is_stopped(gains.low, stop) || self.is_at_target(gains.high) {
                return self.judge(bar, None);
            }
            if gains.high > self.best {
                self.best = gains.high;
                stop = self.stop_level(self.best);
            }
        }
        None
    }

    fn final_exit(&self) -> Exit {
        let bar = self.final_bar;
        // A bar with no range is only its close, which comes after any fill within it.
        let own_is_first = self.own.is_some_and(|own| own.is_at_open || !self.series.has_ranges());
        if bar >= self.entry.first_bar()
            && !own_is_first
            && let Some(exit) = self.judge(bar, self.own)
        {
            return exit;
        }
        let (price, reason) = match self.own {
            Some(own) => (own.price, Reason::Own),
            None if bar == self.deadline => (self.series.close()[bar], Reason::Time),
            None => (self.series.close()[bar], Reason::Open),
        };
        Exit { bar, price, reason, is_doubtful: false }
    }

    /// Steps 1 to 4, for a bar that touches a stop or the target. `own` is the trader's exit in this bar.
    fn judge(&self, bar: usize, own: Option<BarFill>) -> Option<Exit> {
        let exit = |price, reason, is_doubtful| Some(Exit { bar, price, reason, is_doubtful });
        let stop = self.stop_level(self.best);
        if bar > self.entry.fill.bar {
            // With no open, the nearest price to the close before stands in for it.
            let nearest = || self.series.close()[bar - 1].clamp(self.lows[bar], self.highs[bar]);
            let open = self.series.open(bar).filter(|_| self.series.has_ranges()).unwrap_or_else(nearest);
            if self.is_stopped(self.entry.gain(open), stop) {
                return exit(open, Reason::Stop, false);
            } else if self.is_at_target(self.entry.gain(open)) {
                return exit(open, Reason::Target, false);
            }
        }
        let gains = self.gains_in(bar);
        let touches_target = self.is_at_target(gains.high);
        if self.is_stopped(gains.low, stop) {
            let own_may_be_first = own.is_some_and(|own| !self.is_stopped(self.entry.gain(own.price), stop));
            return exit(self.entry.price_at(stop), Reason::Stop, touches_target || own_may_be_first);
        }
        match own {
            _ if !touches_target => None,
            Some(own) if !self.is_at_target(self.entry.gain(own.price)) => exit(own.price, Reason::Own, true),
            _ => exit(self.entry.price_at(self.target), Reason::Target, false),
        }
    }

    fn gains_in(&self, bar: usize) -> Extent {
        self.entry.gains(Extent { low: self.lows[bar], high: self.highs[bar] })
    }

    fn trail_at(&self, best: f64) -> f64 {
        self.trail + self.trail_growth * best
    }

    /// The tightest of the stops.
    fn stop_level(&self, best: f64) -> f64 {
        let level = (-self.stop).max(best - self.trail_at(best));
        if best >= self.break_even - self.tolerance { level.max(0.0) } else { level }
    }

    fn is_stopped(&self, gain: f64, stop_level: f64) -> bool {
        gain <= stop_level + self.tolerance
    }

    fn is_at_target(&self, gain: f64) -> bool {
        gain >= self.target - self.tolerance
    }
}
