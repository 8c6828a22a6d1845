//! The optimal positions.

use super::shared::{
    Canvas, ChartLayer, MarkerHit, nearest,
    positions::{self, InView},
};
use crate::{
    chart::{
        Layer, Point, Rect, Stroke,
        price::{Frame, Marker, PriceChart},
    },
    market::{RangeBar, SeriesBar, Side},
    review::Position,
};

/// Added to the distance from the pointer, so that a real trade wins over an optimal position under it.
const HIT_PENALTY: f32 = 3.0;

fn in_view(frame: &Frame) -> Option<InView> {
    positions::in_view(frame, &frame.chart.subject.optimal, &frame.review.optimal.positions)
}

pub struct Optimum;

impl ChartLayer for Optimum {
    fn is_shown(&self, chart: &PriceChart) -> bool {
        chart.look.shows(Layer::Optimum)
    }

    fn is_previewed(&self) -> bool {
        true
    }

    fn hit_test(&self, frame: &Frame, pointer: Point) -> Option<MarkerHit> {
        let drawn = in_view(frame)?.positions.into_iter();
        nearest(drawn.map(|position| {
            let hit = positions::hit(frame, pointer, &position, Marker::Optimal(position), HIT_PENALTY);
            let [x, y] = signal_point(frame, &position);
            MarkerHit { distance: hit.distance.min((x - pointer[0]).hypot(y - pointer[1]) + HIT_PENALTY), ..hit }
        }))
    }

    fn draw(&self, frame: &Frame, canvas: &mut Canvas) {
        let theme = frame.theme;
        let Some(InView { positions, marker_size: size }) = in_view(frame) else {
            positions::draw_strip(frame, canvas, &frame.chart.subject.optimal, "Optimum");
            return;
        };
        let marks = &mut canvas.price.marks;
        for position in &positions {
            let color = theme.side(position.side);
            let [entry, exit] = frame.ends_of(position);
            marks.segment([entry, exit], Stroke::solid(color.faded(0.26), 8.0 * size));
            let signal = signal_point(frame, position);
            marks.triangle(signal, 4.5 * size, position.side, theme.background, Stroke::solid(color, 1.3));
            canvas.taken.push(Rect::around(signal, 6.0 * size));
        }
        if frame.is_export {
            canvas.price.trade_legend.push(("△ optimum".into(), theme.muted));
        }
    }
}

/// Clear of the candle that the position opens on: under it for a long, and over it for a short.
fn signal_point(frame: &Frame, position: &Position) -> Point {
    let SeriesBar(bar) = frame.review.study.in_series(RangeBar(position.open_bar));
    let prices = frame.series.price_extent(frame.candles.map_or(bar..bar + 1, |candles| candles.around(bar)));
    let y = match position.side {
        Side::Long => frame.geometry.y_of(prices.low) + 10.0,
        Side::Short => frame.geometry.y_of(prices.high) - 10.0,
    };
    [frame.x_of(SeriesBar(bar)), y]
}
