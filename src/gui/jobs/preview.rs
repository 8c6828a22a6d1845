//! What a new policy allows on the bars in view, drawn at once while the review of a long series catches up.

use std::{
    ops::Range,
    sync::{Arc, LazyLock},
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{
    chart::Subject,
    market::{Rules, Side},
    progress::Timings,
    review::{Review, Study},
};

/// The bars on either side of the view, in which the swings find their step and the entries their exits.
const MARGIN: usize = 10_000;
/// More take longer than a frame.
const MOST_BARS: usize = 100_000;

/// The shared threads are busy with the whole review, and the frame must not wait for them.
static OWN_THREAD: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().num_threads(1).build().ok());

pub struct Preview {
    study: Arc<Study>,
    rules: Rules,
    in_view: Range<usize>,
    /// `None` where it would be no sooner than the review, or would differ from it.
    pub subject: Option<Subject>,
}

impl Preview {
    /// `earlier` is the review on screen, and `in_view` are bars of its series.
    pub fn new(earlier: &Review, rules: Rules, in_view: Range<usize>) -> Self {
        let work = || review_around(earlier, rules, in_view.clone()).map(|review| Subject::new(Arc::new(review)));
        let subject = OWN_THREAD.as_ref().and_then(|thread| thread.install(work));
        Self { study: earlier.study.clone(), rules, in_view, subject }
    }

    pub fn is_for(&self, earlier: &Review, rules: Rules, in_view: &Range<usize>) -> bool {
        Arc::ptr_eq(&self.study, &earlier.study) && self.rules == rules && self.in_view == *in_view
    }
}

fn review_around(earlier: &Review, rules: Rules, in_view: Range<usize>) -> Option<Review> {
    let whole = &earlier.study;
    let bars = in_view.start.saturating_sub(MARGIN).max(whole.range.start)..(in_view.end + MARGIN).min(whole.range.end);
    if bars.is_empty() || bars.len() > MOST_BARS || whole.range.len() <= MOST_BARS {
        return None;
    }
    // The part has no trades to take a cost from.
    let rules = Rules { cost: Some(whole.policy(rules).cost), ..rules };
    let review = Review::new(Arc::new(whole.part(bars.clone())), rules, earlier.assumptions, &Timings::default());
    // A position that is held through much of a margin may begin or end beyond it.
    let is_held_long =
        |side: Side, bar: usize| review.opportunity.activity[side].allowed_exits(bar - bars.start).len() > MARGIN / 4;
    let is_cut_short = |side: Side| {
        (bars.start > whole.range.start && is_held_long(side, bars.start))
            || (bars.end < whole.range.end && is_held_long(side, in_view.end.max(bars.start)))
    };
    (!Side::BOTH.into_iter().any(is_cut_short)).then_some(review)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        market::{Bars, MINUTE, Method, Series, UtcTime, Zone},
        review::Assumptions,
    };

    /// What the chart draws on some bars of the series: the optimal positions, and each side's positive bars.
    fn drawn(review: &Review, bars: &Range<usize>) -> (Vec<(Side, usize, usize)>, Vec<bool>) {
        let start = review.study.range.start;
        let positions =
            review.optimal.positions.iter().map(|own| (own.side, start + own.open_bar, start + own.close_bar));
        let is_positive =
            |bar: usize| Side::BOTH.map(|side| review.opportunity.activity[side].positive.has(bar - start));
        (
            positions.filter(|(_, opens, closes)| *closes >= bars.start && *opens < bars.end).collect(),
            bars.clone().flat_map(is_positive).collect(),
        )
    }

    #[test]
    fn a_preview_shows_what_the_review_will() {
        let mut random = fastrand::Rng::with_seed(1);
        let walk = std::iter::successors(Some(100.0), |price| Some(price * (1.0 + (random.f64() - 0.5) / 500.0)));
        let close: Vec<f64> = walk.take(150_000).collect();
        let times = (0..close.len() as i64).map(|bar| UtcTime(bar * MINUTE)).collect();
        let series = Series::new("walk", Bars { times, close, ..Bars::default() }, Zone::Unmarked).unwrap();
        let study = Arc::new(Study::of_bars(Arc::new(series), 2_000..150_000, None));
        let review = |rules| Review::new(study.clone(), rules, Assumptions::default(), &Timings::default());
        let earlier = review(Rules::default());
        for (drawdown, method) in [(0.001, Method::Swing), (0.005, Method::Swing), (0.005, Method::Exact)] {
            let rules = Rules { method, ..Rules::default().with_rates(0.01, drawdown) };
            let whole = review(rules);
            for in_view in [2_000..3_000, 70_000..75_000, 149_000..150_000] {
                let preview = Preview::new(&earlier, rules, in_view.clone()).subject.unwrap();
                assert_eq!(drawn(&preview.review, &in_view), drawn(&whole, &in_view));
            }
        }
        let held_for_months = Rules::default().with_rates(0.01, 0.5);
        assert!(Preview::new(&earlier, held_for_months, 70_000..75_000).subject.is_none());
    }
}
