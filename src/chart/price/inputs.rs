//! Everything that the price chart is laid out from.

use super::Subject;
use crate::{
    chart::{Look, Point, Viewport, drawings::Placed},
    indicators::Indicators,
    journal::{Plan, Plans},
    market::{Series, format},
    report::TradeCard,
    review::GapHighlight,
};

/// What the user is pointing at or has picked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Focus<'a> {
    pub pointer: Option<Point>,
    pub trip: Option<usize>,
    /// The bars and round trips of a cause of the gap.
    pub cause: Option<&'a GapHighlight>,
    /// The bar and price at each end of a measured move.
    pub measure: Option<[[f64; 2]; 2]>,
    /// In a replay, the last bar of the series that has happened. Nothing later is drawn or said.
    pub now: Option<usize>,
    /// The selected drawing, by its place among the look's.
    pub drawing: Option<usize>,
    /// A drawing that is being made or dragged, and the place that it will take.
    pub draft: Option<(usize, &'a Placed)>,
    /// The trades' planned stops and targets.
    pub plans: Option<&'a Plans>,
    /// That of the selected trade, while it is being dragged.
    pub dragged_plan: Option<Plan>,
    /// To be drawn under the chart.
    pub card: Option<&'a TradeCard>,
    /// What a newer policy than the review's allows on the bars in view.
    pub preview: Option<&'a Subject>,
}

pub struct PriceChart<'a> {
    pub subject: &'a Subject,
    /// Left out if they are of another series.
    pub indicators: Option<&'a Indicators>,
    pub look: &'a Look,
    pub viewport: Viewport,
    pub focus: Focus<'a>,
}

impl PriceChart<'_> {
    pub(in crate::chart) fn series(&self) -> &Series {
        &self.subject.review.study.series
    }

    /// How many bars have happened.
    pub(in crate::chart) fn known_bars(&self) -> usize {
        self.focus.now.map_or(usize::MAX, |now| now + 1).min(self.series().count())
    }

    pub(in crate::chart) fn price_decimals(&self) -> usize {
        if self.focus.now.is_none() {
            return self.subject.review.study.price_decimals();
        }
        let known = self.known_bars();
        format::price_decimals(&self.series().close()[known.saturating_sub(200)..known])
    }
}
