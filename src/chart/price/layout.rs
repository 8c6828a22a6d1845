//! Lays the price chart out: the layers say what room they need, are hit-tested, and then draw in turn.

use super::{Focus, Frame, Geometry, Marker, PriceChart, Subject};
use crate::{
    chart::{
        Look, Page, Rect, Scene, Viewport,
        layers::{Canvas, ChartLayer, LAYERS, nearest},
    },
    indicators::Indicators,
    market::Extent,
};

/// The price chart of the whole reviewed range, with nothing picked.
pub fn review_chart(page: &Page, subject: &Subject, indicators: Option<&Indicators>, look: &Look) -> Scene {
    let viewport = Viewport::of(subject.review.study.range.clone());
    PriceChart { subject, indicators, look, viewport, focus: Focus::default() }.lay_out(page).0
}

impl PriceChart<'_> {
    /// The scene, where its parts lie, and the marker under the pointer.
    pub fn lay_out(&self, page: &Page) -> (Scene, Geometry, Option<Marker>) {
        let indicators = self.indicators.filter(|indicators| std::ptr::eq(&*indicators.series, self.series()));
        let mut chart = PriceChart { indicators, ..*self };
        let look_of_replay = self.focus.now.map(|_| self.look.without_hindsight());
        if let Some(look) = &look_of_replay {
            chart.look = look;
            chart.focus.cause = None;
            chart.focus.card = None;
        }
        let layers: Vec<&dyn ChartLayer> = LAYERS.iter().copied().filter(|layer| layer.is_shown(&chart)).collect();

        let (mut scene, room) = page.begin("");
        let geometry = chart.geometry(&layers, room);
        let mut frame = Frame::new(&chart, &geometry, page);
        let hovered = marker_under_pointer(&layers, &frame);
        frame.hovered = hovered;

        let mut canvas = Canvas::new(&geometry);
        let ahead = chart.focus.preview.map(|subject| PriceChart { subject, ..chart });
        let frame_ahead = ahead.as_ref().map(|chart| Frame::new(chart, &geometry, page));
        for layer in layers {
            layer.draw(frame_ahead.as_ref().filter(|_| layer.is_previewed()).unwrap_or(&frame), &mut canvas);
        }
        scene.groups.extend(canvas.into_groups());
        (scene, geometry, hovered)
    }

    fn geometry(&self, layers: &[&dyn ChartLayer], room: Rect) -> Geometry {
        let lower_panes: Vec<_> = layers.iter().filter_map(|layer| layer.pane(self)).collect();
        let prices_over = |bars: std::ops::Range<usize>| {
            layers.iter().map(|layer| layer.price_extent(self, bars.clone())).fold(Extent::EMPTY, Extent::union)
        };
        Geometry::new(self, &lower_panes, prices_over, room)
    }
}

fn marker_under_pointer(layers: &[&dyn ChartLayer], frame: &Frame) -> Option<Marker> {
    let pointer = frame.pointer.filter(|pointer| frame.geometry.price_area().contains(*pointer))?;
    let as_drawn = layers.iter().filter(|layer| frame.chart.focus.preview.is_none() || !layer.is_previewed());
    nearest(as_drawn.filter_map(|layer| layer.hit_test(frame, pointer))).map(|hit| hit.marker)
}
