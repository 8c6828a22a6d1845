//! The indicators that a chart shows, each kept until its own period changes.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use super::{Degrees, Extreme, Periods, atr::atr, confirmed_extremes, ema, moving_average, rsi, vwap};
use crate::{
    market::{Extent, Extents, Series},
    progress::Timings,
};

/// A value for each bar, ready to be thinned to pixels.
#[derive(Debug)]
pub struct Line {
    pub period: usize,
    pub values: Vec<f64>,
    /// Built when it is first drawn.
    extents: OnceLock<Extents>,
}

impl Line {
    pub fn new(period: usize, values: Vec<f64>) -> Arc<Self> {
        Arc::new(Self { period, extents: OnceLock::new(), values })
    }

    pub fn extent(&self, bars: Range<usize>) -> Extent {
        self.extents.get_or_init(|| Extents::of(&self.values)).over(&self.values, bars)
    }
}

/// The peak and trough indicators, ready to be thinned to pixels.
#[derive(Debug)]
pub struct Sight {
    pub degrees: Degrees,
    peak_extents: Extents,
    trough_extents: Extents,
}

impl Sight {
    /// From the lowest TI to the highest PI.
    pub fn extent(&self, bars: Range<usize>) -> Extent {
        let Degrees { peak, trough, look_back } = &self.degrees;
        let most =
            |extents: &Extents, degrees: &[u16]| extents.over(degrees, bars.clone()).high.max(0.0) / *look_back as f64;
        Extent { low: -most(&self.trough_extents, trough), high: most(&self.peak_extents, peak) }
    }
}

/// Which indicators are needed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wanted {
    pub rsi: bool,
    pub sight: bool,
    pub averages: bool,
    pub exponential: bool,
    pub vwap: bool,
    pub atr: bool,
    pub extremes: bool,
}

#[derive(Debug)]
pub struct Indicators {
    pub series: Arc<Series>,
    periods: Periods,
    pub rsi: Option<Arc<Line>>,
    pub sight: Option<Arc<Sight>>,
    /// The fast one, then the slow one.
    pub averages: Option<[Arc<Line>; 2]>,
    pub exponential: Option<[Arc<Line>; 2]>,
    /// Only of intraday bars with volume.
    pub vwap: Option<Arc<Line>>,
    pub atr: Option<Arc<Line>>,
    pub extremes: Option<Arc<Vec<Extreme>>>,
}

impl Indicators {
    /// Takes from `earlier` whatever still holds.
    pub fn new(
        series: Arc<Series>,
        periods: Periods,
        wanted: Wanted,
        earlier: Option<&Self>,
        timings: &Timings,
    ) -> Self {
        let close = series.close();
        let earlier = earlier.filter(|earlier| Arc::ptr_eq(&earlier.series, &series));
        let same_look_back = earlier.filter(|earlier| earlier.periods.look_back == periods.look_back);
        let rsi = wanted.rsi.then(|| {
            let kept = earlier.and_then(|earlier| earlier.rsi.as_ref());
            kept_or(kept, periods.rsi, || timings.time("rsi", || rsi(close, periods.rsi)))
        });
        let sight = wanted.sight.then(|| {
            same_look_back.and_then(|earlier| earlier.sight.clone()).unwrap_or_else(|| {
                let degrees = timings.time("peaks", || Degrees::of(close, periods.look_back));
                Arc::new(Sight {
                    peak_extents: Extents::of(&degrees.peak),
                    trough_extents: Extents::of(&degrees.trough),
                    degrees,
                })
            })
        });
        let averages = wanted.averages.then(|| {
            let kept = earlier.and_then(|earlier| earlier.averages.as_ref());
            [periods.fast, periods.slow]
                .map(|period| kept_or(kept.into_iter().flatten(), period, || moving_average(close, period)))
        });
        let exponential = wanted.exponential.then(|| {
            let kept = earlier.and_then(|earlier| earlier.exponential.as_ref());
            [periods.fast_ema, periods.slow_ema]
                .map(|period| kept_or(kept.into_iter().flatten(), period, || ema(close, period)))
        });
        let has_vwap = series.interval().is_intraday() && !series.bars().volume.is_empty();
        let vwap = (wanted.vwap && has_vwap)
            .then(|| kept_or(earlier.and_then(|earlier| earlier.vwap.as_ref()), 0, || vwap(&series)));
        let atr = wanted.atr.then(|| {
            kept_or(earlier.and_then(|earlier| earlier.atr.as_ref()), periods.atr, || atr(&series, periods.atr))
        });
        let extremes = wanted.extremes.then(|| {
            let kept = same_look_back.filter(|earlier| earlier.periods.confirmation == periods.confirmation);
            (kept.and_then(|earlier| earlier.extremes.clone()))
                .unwrap_or_else(|| Arc::new(confirmed_extremes(close, periods.look_back, periods.confirmation)))
        });
        Self { series, periods, rsi, sight, averages, exponential, vwap, atr, extremes }
    }
}

/// The line of that period among those kept, or else a new one.
fn kept_or<'a>(
    kept: impl IntoIterator<Item = &'a Arc<Line>>,
    period: usize,
    values: impl FnOnce() -> Vec<f64>,
) -> Arc<Line> {
    let line = kept.into_iter().find(|line| line.period == period).cloned();
    let line = line.unwrap_or_else(|| Line::new(period, values()));
    // Asking once builds its pyramid here, not during a frame.
    line.extent(0..1);
    line
}
