//! Each side's positive activity: a ribbon under the price, and a faint wash behind it.

use super::shared::{Canvas, ChartLayer, bands::bands};
use crate::{
    chart::{
        Layer, Rect, Text,
        price::{Frame, RIBBON_HEIGHT},
    },
    market::Side,
};

pub struct Activity;

impl ChartLayer for Activity {
    fn is_previewed(&self) -> bool {
        true
    }

    fn draw(&self, frame: &Frame, canvas: &mut Canvas) {
        let theme = frame.theme;
        for (side, row) in [(Side::Long, 0.0), (Side::Short, 1.0)] {
            let activity = &frame.review.opportunity.activity[side];
            let positive = |bars| activity.positive.count(bars);
            if frame.shows(Layer::Wash) {
                canvas.back.rects(bands(frame, frame.geometry.price_area(), theme.side(side).faded(0.1), positive));
            }
            if let Some(area) = frame.geometry.ribbons {
                let top = area.top + 2.0 + (RIBBON_HEIGHT + 4.0) * row;
                let ribbon = Rect { top, bottom: top + RIBBON_HEIGHT, ..area };
                canvas.back.rects(bands(frame, ribbon, theme.muted.faded(0.3), |bars| activity.undecided_count(bars)));
                canvas.back.rects(bands(frame, ribbon, theme.side(side).faded(0.85), positive));
                canvas
                    .back
                    .text(Text::new([area.right + 8.0, ribbon.centre()[1]], side.key(), theme.muted).sized(10.0));
            }
        }
    }
}
