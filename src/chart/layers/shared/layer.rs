//! The trait that every layer of the price chart implements.

use std::ops::Range;

use super::Canvas;
use crate::{
    chart::{
        Point,
        price::{Frame, Marker, PaneRequest, PriceChart},
    },
    market::Extent,
};

/// How near the pointer must come to a marker, in points.
const POINTER_REACH: f32 = 11.0;

/// The methods are called in the order written here, and only `draw` is required.
pub trait ChartLayer {
    /// A hidden layer is asked nothing else.
    fn is_shown(&self, _chart: &PriceChart) -> bool {
        true
    }

    /// Whether it shows the policy on the prices and nothing of the trades, and so can be drawn from a preview.
    fn is_previewed(&self) -> bool {
        false
    }

    /// The pane that it needs under the price, if any.
    fn pane(&self, _chart: &PriceChart) -> Option<PaneRequest> {
        None
    }

    /// The prices that the axis must cover while these bars of the series are in view.
    fn price_extent(&self, _chart: &PriceChart, _bars: Range<usize>) -> Extent {
        Extent::EMPTY
    }

    /// Its marker nearest to a pointer that is in the price pane.
    fn hit_test(&self, _frame: &Frame, _pointer: Point) -> Option<MarkerHit> {
        None
    }

    /// Adds its shapes, and its part of a pane's read-out, legend and levels.
    fn draw(&self, frame: &Frame, canvas: &mut Canvas);
}

#[derive(Clone, Copy)]
pub struct MarkerHit {
    pub marker: Marker,
    /// From the pointer, in points.
    pub distance: f32,
}

/// The nearest of the hits that are within reach; the first on a tie.
pub fn nearest(hits: impl Iterator<Item = MarkerHit>) -> Option<MarkerHit> {
    hits.filter(|hit| hit.distance < POINTER_REACH).min_by(|a, b| a.distance.total_cmp(&b.distance))
}
