//! The running result of some positions in money, with what is held marked at each close.

use std::ops::Range;

use crate::{
    market::{Extent, Extents, Marks},
    review::{Position, Study},
};

/// Between two fills the result is `base + exposure · close`.
#[derive(Clone, Copy, Debug, Default)]
struct Stretch {
    first_bar: usize,
    base: f64,
    exposure: f64,
}

/// Its size follows the number of positions, with a bit for each bar. Bars count from the start of the reviewed range.
#[derive(Debug)]
pub struct MoneyCurve {
    stretches: Vec<Stretch>,
    /// The first bar of each, which finds a bar's stretch with no search.
    starts: Marks,
    /// The lowest and then the highest result of each stretch.
    bounds: Vec<f64>,
    pyramid: Extents,
}

struct Change {
    bar: usize,
    base: f64,
    exposure: f64,
    positions_held: i32,
}

impl MoneyCurve {
    /// With a `stake`, each position is resized to open with its share of that much money.
    pub fn new(study: &Study, positions: &[Position], stake: Option<f64>) -> Self {
        let mut changes = Vec::with_capacity(2 * positions.len());
        for position in positions {
            let units = match stake {
                Some(stake) => position.weight * stake / position.open_price,
                None => position.quantity * position.multiplier,
            };
            let exposure = position.side.sign() * units;
            let paid = exposure * position.open_price;
            let received = exposure * position.close_price - units * position.cost;
            changes.push(Change { bar: position.open_bar, base: -paid, exposure, positions_held: 1 });
            changes.push(Change { bar: position.close_bar, base: received, exposure: -exposure, positions_held: -1 });
        }
        changes.sort_by_key(|change| change.bar);

        let mut stretches = vec![Stretch::default()];
        let mut current = Stretch::default();
        let mut held = 0;
        for on_one_bar in changes.chunk_by(|one, next| one.bar == next.bar) {
            for change in on_one_bar {
                current.base += change.base;
                current.exposure += change.exposure;
                held += change.positions_held;
            }
            if held == 0 {
                current.exposure = 0.0;
            }
            current.first_bar = on_one_bar[0].bar;
            stretches.pop_if(|last| last.first_bar == current.first_bar);
            stretches.push(current);
        }
        let first_bars = stretches.iter().map(|stretch| stretch.first_bar..stretch.first_bar + 1);
        let starts = Marks::from_spans(study.range.len(), first_bars);
        let mut curve = Self { stretches, starts, bounds: Vec::new(), pyramid: Extents::default() };
        for index in 0..curve.stretches.len() {
            let extent = curve.extent_of_stretch(study, index, 0..study.range.len());
            curve.bounds.extend([extent.low, extent.high]);
        }
        curve.pyramid = Extents::of(&curve.bounds);
        curve
    }

    fn stretch_at(&self, bar: usize) -> usize {
        self.starts.count_through(bar) - 1
    }

    fn extent_of_stretch(&self, study: &Study, index: usize, bars: Range<usize>) -> Extent {
        let Stretch { first_bar, base, exposure } = self.stretches[index];
        if exposure == 0.0 {
            return Extent::EMPTY.with(base);
        }
        let end = self.stretches.get(index + 1).map_or(bars.end, |next| next.first_bar.min(bars.end));
        let offset = study.range.start;
        study.series.close_extent(offset + first_bar.max(bars.start)..offset + end).map(|close| base + exposure * close)
    }

    pub fn at(&self, study: &Study, bar: usize) -> f64 {
        let stretch = self.stretches[self.stretch_at(bar)];
        stretch.base + stretch.exposure * study.close()[bar]
    }

    pub fn extent(&self, study: &Study, bars: Range<usize>) -> Extent {
        if bars.is_empty() {
            return Extent::EMPTY;
        }
        let first = self.stretch_at(bars.start);
        let last = self.stretch_at(bars.end - 1);
        let extent = self.extent_of_stretch(study, first, bars.clone());
        if last == first {
            return extent;
        }
        let between = self.pyramid.over(&self.bounds, 2 * (first + 1)..2 * last);
        extent.union(between).union(self.extent_of_stretch(study, last, bars))
    }
}
