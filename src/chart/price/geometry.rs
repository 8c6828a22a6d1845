//! Where the panes lie, and how bars and prices map to points.

use std::ops::Range;

use super::PriceChart;
use crate::{
    chart::{
        Layer, Pane, Point, Rect, Scale,
        scene::text_width,
        ticks::{Axis, padded},
    },
    indicators::Indicators,
    market::{Extent, format},
};

const TIME_AXIS: f32 = 24.0;
pub const RIBBON: f32 = 9.0;
/// Kept free of prices at the top for the read-out, and at the bottom for markers.
const HEADROOM: [f32; 2] = [46.0, 26.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub pane: Pane,
    pub area: Rect,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    /// From the top; the first is the price.
    pub panes: Vec<Place>,
    pub ribbons: Option<Rect>,
    pub(super) x: Axis,
    /// Of prices, or of their logarithms.
    pub(super) y: Axis,
    is_log: bool,
    /// Those in view.
    pub bars: Range<usize>,
    pub(super) room: Rect,
}

impl Geometry {
    pub(super) fn new(chart: &PriceChart, indicators: Option<&Indicators>, room: Rect) -> Self {
        let (look, study) = (chart.look, &chart.subject.review.study);
        let (series, viewport) = (&study.series, chart.viewport.kept_on(study.series.count()));
        let bars = viewport.bars(series.count());
        let widest = format::grouped(series.price_extent(0..series.count()).high, study.price_decimals());
        let right = (room.right - (text_width(&widest) + 16.0).max(62.0)).max(room.left + 40.0).floor();

        let layered = [
            (Pane::Peaks, Layer::Peaks),
            (Pane::Rsi, Layer::Rsi),
            (Pane::Equity, Layer::Equity),
            (Pane::Volume, Layer::Volume),
        ];
        let has_data = |pane: &Pane| *pane != Pane::Volume || !series.bars().volume.is_empty();
        let lower = layered.into_iter().filter(|(_, layer)| look.shows(*layer)).map(|(pane, _)| pane).filter(has_data);
        let shown: Vec<Pane> = [Pane::Price].into_iter().chain(lower).collect();
        let ribbon_height = if look.shows(Layer::Activity) { 2.0 * RIBBON + 7.0 } else { 0.0 };
        // A series too short for an indicator leaves its pane one line, to say so.
        let starts_at = |pane: &Pane| match pane {
            Pane::Peaks => indicators?.sight.as_ref().map(|sight| sight.degrees.look_back),
            Pane::Rsi => indicators?.rsi.as_ref().map(|rsi| rsi.period),
            _ => None,
        };
        let weight = |pane: &Pane| match starts_at(pane) {
            Some(start) if start >= series.count() => {
                look.heights[Pane::Price as usize].clamp(0.1, 100.0) * 26.0 / (room.height() * 0.6).max(100.0)
            }
            _ => look.heights[*pane as usize].clamp(0.1, 100.0),
        };
        let unit = (room.height() - TIME_AXIS - ribbon_height).max(40.0) / shown.iter().map(weight).sum::<f32>();
        let (mut panes, mut ribbons, mut top) = (Vec::new(), None, room.top);
        for pane in shown {
            let area = Rect { left: room.left, right, top: top.round(), bottom: (top + unit * weight(&pane)).round() };
            top += unit * weight(&pane);
            if pane == Pane::Price && ribbon_height > 0.0 {
                ribbons = Some(Rect { top: area.bottom, bottom: area.bottom + ribbon_height, ..area });
                top += ribbon_height;
            }
            panes.push(Place { pane, area });
        }

        let is_log = look.scale == Scale::Log;
        let scaled = |price: f64| if is_log { price.max(f64::MIN_POSITIVE).ln() } else { price };
        let area = panes[0].area;
        let values = match viewport.prices {
            Some([low, high]) => padded(Extent { low, high }.map(scaled), 0.0, 0.0),
            None => {
                let averages = indicators
                    .iter()
                    .flat_map(|indicators| indicators.averages.iter().flatten())
                    .filter(|_| look.shows(Layer::Averages));
                let visible = averages
                    .map(|line| line.extent(bars.clone()))
                    .fold(series.price_extent(bars.clone()), Extent::union);
                let [above, below] =
                    HEADROOM.map(|room| f64::from(room / (area.height() - HEADROOM[0] - HEADROOM[1]).max(room * 2.0)));
                padded(visible.map(scaled), below, above)
            }
        };
        let x = Axis { values: Extent { low: viewport.left, high: viewport.right }, start: area.left, end: area.right };
        Self { panes, ribbons, x, y: Axis { values, start: area.bottom, end: area.top }, is_log, bars, room }
    }

    /// All the panes together, without their axes.
    pub fn plots(&self) -> Rect {
        let last = self.panes[self.panes.len() - 1].area.bottom;
        Rect { bottom: last.max(self.ribbons.map_or(0.0, |ribbons| ribbons.bottom)), ..self.panes[0].area }
    }

    pub fn price_area(&self) -> Rect {
        self.panes[0].area
    }

    pub fn price_axis(&self) -> Rect {
        Rect { left: self.price_area().right, right: self.room.right, ..self.price_area() }
    }

    pub fn time_axis(&self) -> Rect {
        Rect { top: self.plots().bottom, bottom: self.room.bottom, ..self.plots() }
    }

    pub fn bar_width(&self) -> f32 {
        (f64::from(self.x.end - self.x.start) / self.x.values.span()) as f32
    }

    /// In bars, with a fraction.
    pub fn position_at(&self, x: f32) -> f64 {
        self.x.value(x)
    }

    /// The nearest bar in view.
    pub fn bar_at(&self, x: f32) -> usize {
        (self.x.value(x).round().max(0.0) as usize).clamp(self.bars.start, self.bars.end - 1)
    }

    pub fn y_of(&self, price: f64) -> f32 {
        self.y.at(if self.is_log { price.max(f64::MIN_POSITIVE).ln() } else { price })
    }

    pub fn price_at(&self, y: f32) -> f64 {
        if self.is_log { self.y.value(y).exp() } else { self.y.value(y) }
    }

    pub fn point_of(&self, [bar, price]: [f64; 2]) -> Point {
        [self.x.at(bar), self.y_of(price)]
    }

    /// The prices that would be in view with the axis moved down by `shift` points and stretched about its middle.
    pub fn prices_moved(&self, shift: f32, stretch: f32) -> [f64; 2] {
        let (middle, reach) = (self.price_area().centre()[1] - shift, self.price_area().height() / 2.0 * stretch);
        [self.price_at(middle + reach), self.price_at(middle - reach)]
    }
}
