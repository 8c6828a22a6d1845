//! A review, indexed so that a frame touches only what is in view.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use rayon::prelude::*;
use statrs::statistics::{Data, Median};

use super::{Days, MoneyCurve};
use crate::{
    chart::{Layer, Look, Viewport},
    market::{BySide, Currency, Side},
    report::{Standing, as_of},
    review::{Performance, Position, Review},
};

/// What the optimum and buy-and-hold put into a position where there are no trades to take a size from.
const STAKE_WITHOUT_TRADES: f64 = 10_000.0;

/// Positions by opening bar. Its bars are counted from the start of the reviewed range.
#[derive(Debug, Default)]
pub struct PositionIndex {
    order: Vec<u32>,
    opens: Vec<u32>,
    /// The latest closing bar so far.
    reach: Vec<u32>,
    /// The long positions before each one, and in all.
    longs: Vec<u32>,
}

impl PositionIndex {
    fn new(positions: &[Position]) -> Self {
        let mut order: Vec<u32> = (0..positions.len() as u32).collect();
        order.sort_by_key(|index| positions[*index as usize].open_bar);
        let mut index = Self { longs: vec![0], ..Self::default() };
        let mut reach = 0;
        let mut longs = 0;
        for position in order.iter().map(|index| &positions[*index as usize]) {
            reach = reach.max(position.close_bar as u32);
            longs += u32::from(position.side == Side::Long);
            index.opens.push(position.open_bar as u32);
            index.reach.push(reach);
            index.longs.push(longs);
        }
        Self { order, ..index }
    }

    fn opened_before(&self, bar: usize) -> usize {
        self.opens.partition_point(|open| (*open as usize) < bar)
    }

    /// The positions that are held during some of the bars.
    pub fn touching<'a>(&'a self, positions: &'a [Position], bars: Range<usize>) -> impl Iterator<Item = &'a Position> {
        let end = if bars.is_empty() { 0 } else { self.opened_before(bars.end) };
        let start = self.reach[..end].partition_point(|reach| (*reach as usize) < bars.start);
        self.order[start..end]
            .iter()
            .map(|index| &positions[*index as usize])
            .filter(move |position| position.close_bar >= bars.start)
    }

    /// How many long and short positions open on the bars.
    pub fn openings(&self, bars: Range<usize>) -> BySide<usize> {
        let start = self.opened_before(bars.start);
        let end = self.opened_before(bars.end);
        let longs = (self.longs[end] - self.longs[start]) as usize;
        BySide { long: longs, short: end - start - longs }
    }
}

/// Whose result a curve is of.
#[derive(Clone, Copy)]
pub enum Holder {
    /// The trades under review, the user's or a strategy's.
    Reviewed,
    /// The user, while the review is of a strategy.
    Own,
    WhatIf,
    Optimum,
    BuyAndHold,
}

/// Each is built when it is first drawn.
#[derive(Debug, Default)]
struct Curves {
    reviewed: OnceLock<MoneyCurve>,
    own: OnceLock<MoneyCurve>,
    what_if: OnceLock<MoneyCurve>,
    optimum: OnceLock<MoneyCurve>,
    buy_and_hold: OnceLock<MoneyCurve>,
}

#[derive(Debug)]
pub struct Subject {
    pub review: Arc<Review>,
    pub days: Days,
    /// What the chart shows until the user moves it.
    pub first_view: Viewport,
    /// The median size of a round trip.
    pub(in crate::chart) usual_quantity: f64,
    curves: Curves,
    pub(in crate::chart) optimal: PositionIndex,
    pub(in crate::chart) real: PositionIndex,
    /// The user's own trades, while the review is of a strategy's.
    pub(in crate::chart) own: Option<(PositionIndex, Performance)>,
}

impl Subject {
    pub fn new(review: Arc<Review>) -> Self {
        // Asking once builds the series' pyramids here, not during a frame.
        let series = &review.study.series;
        rayon::join(|| series.price_extent(0..1), || (series.close_extent(0..1), series.volume_extent(0..0)));
        let real = review.real.as_ref().map(|real| real.performance.positions.as_slice()).unwrap_or_default();
        let days = Days::new(&review);
        let record = review.study.record.as_ref();
        let trips = record.map_or(&[][..], |record| &record.trips);
        Self {
            first_view: days.first_view(&review.study),
            days,
            usual_quantity: Data::new(trips.iter().map(|trip| trip.largest).collect::<Vec<_>>()).median(),
            curves: Curves::default(),
            optimal: PositionIndex::new(&review.optimal.positions),
            real: PositionIndex::new(real),
            own: None,
            review,
        }
    }

    /// What the chart shows, given where the user has moved it to.
    pub fn viewport(&self, chosen: Option<Viewport>) -> Viewport {
        chosen.unwrap_or(self.first_view).kept_on(self.review.study.series.count())
    }

    pub fn currency(&self) -> Option<Currency> {
        self.review.study.units.currency
    }

    /// The nearest price that the instrument can trade at.
    pub fn on_tick(&self, price: f64) -> f64 {
        let steps_per_unit = self.review.study.units.tick.recip();
        (price * steps_per_unit).round() / steps_per_unit
    }

    /// The reviewed positions that are held during some bars of the series.
    pub fn positions_during(&self, bars: Range<usize>) -> impl Iterator<Item = &Position> {
        let range = &self.review.study.range;
        let in_range = |bar: usize| bar.clamp(range.start, range.end) - range.start;
        let positions = self.review.real.as_ref().map_or(&[][..], |real| &real.performance.positions);
        self.real.touching(positions, in_range(bars.start)..in_range(bars.end))
    }

    /// What is held at the close of the bar `now`, and what has closed since the bar `start`.
    pub fn standing(&self, start: usize, now: usize) -> Standing {
        let held = self.positions_during(now..now + 1).filter_map(|position| as_of(&self.review.study, position, now));
        let closed = self.days.result(start..now + 1).unwrap_or(0.0);
        Standing { closed, ..Standing::of(held.filter(|position| position.is_open)) }
    }

    /// The money in the trader's usual position.
    pub(in crate::chart) fn stake(&self) -> f64 {
        self.review.study.record.as_ref().and_then(|record| record.stake).unwrap_or(STAKE_WITHOUT_TRADES)
    }

    pub(in crate::chart) fn money_curve(&self, holder: Holder) -> Option<&MoneyCurve> {
        let review = &self.review;
        let (curve, performance, stake) = match holder {
            Holder::Reviewed => (&self.curves.reviewed, &review.real.as_ref()?.performance, None),
            Holder::Own => (&self.curves.own, &self.own.as_ref()?.1, None),
            Holder::WhatIf => (&self.curves.what_if, &review.real.as_ref()?.what_if, None),
            Holder::Optimum => (&self.curves.optimum, &review.optimal, Some(self.stake())),
            Holder::BuyAndHold => (&self.curves.buy_and_hold, &review.buy_and_hold, Some(self.stake())),
        };
        Some(curve.get_or_init(|| MoneyCurve::new(&review.study, &performance.positions, stake)))
    }

    /// Builds the curves that some layers show, so that no frame has to.
    pub fn prepare(&self, look: &Look) {
        let has_pane = look.shows(Layer::Equity) || look.shows(Layer::OptimumEquity);
        let shown = [
            (Holder::Optimum, look.shows(Layer::OptimumEquity)),
            (Holder::WhatIf, has_pane && look.shows(Layer::WhatIf)),
            (Holder::Reviewed, has_pane),
            (Holder::Own, has_pane),
        ];
        shown.into_par_iter().filter(|(_, is_shown)| *is_shown).for_each(|(holder, _)| {
            self.money_curve(holder);
        });
    }

    /// With the user's own trades on the same bars, to be drawn beside a strategy's.
    pub fn beside(self, own: Option<Performance>) -> Self {
        Self { own: own.map(|own| (PositionIndex::new(&own.positions), own)), ..self }
    }
}
