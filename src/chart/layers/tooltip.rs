//! What is under the pointer: a marker's figures, or what opening at that bar could have earned.

use super::shared::{
    Canvas, ChartLayer, Labels, bubble,
    trade_text::{self, dates_and_return, prices_text, scores_text, signed_percent},
};
use crate::{
    chart::{
        Group, Pane,
        price::{Frame, Marker},
    },
    market::{RangeBar, Side},
    report::Titled,
    review::{Outlook, Position},
};

pub struct Tooltip;

impl ChartLayer for Tooltip {
    fn draw(&self, frame: &Frame, canvas: &mut Canvas) {
        let Some(pointer) = frame.pointer else { return };
        let is_over_lower_pane = frame.pane_under_pointer().is_some_and(|pane| pane != Pane::Price);
        if is_over_lower_pane || frame.chart.focus.measure.is_some() {
            return;
        }
        let is_replay = frame.now.is_some();
        let lines = match frame.hovered {
            Some(Marker::Optimal(position)) => optimal_lines(frame, &position),
            Some(Marker::Trip(trip)) if is_replay => trade_text::trip_so_far(frame, trip),
            Some(Marker::Trip(trip)) => trip_lines(frame, &mut canvas.price.marks, trip),
            None if !is_replay && frame.pane_under_pointer().is_none() => entry_lines(frame),
            _ => return,
        };
        bubble::draw(frame, &mut canvas.front, pointer, lines);
    }
}

/// What opening at the bar under the pointer could have earned, as a line of the read-out that covers no candle.
pub struct RoomFromHere;

impl ChartLayer for RoomFromHere {
    fn draw(&self, frame: &Frame, canvas: &mut Canvas) {
        let is_pointed_at = frame.now.is_none() && frame.pane_under_pointer() == Some(Pane::Price);
        let Some(RangeBar(bar)) = frame.review.study.in_range(frame.read_bar).filter(|_| is_pointed_at) else { return };
        if !frame.review.opportunity.deadlines.is_within_hours(bar) {
            canvas.price.second_line = vec![("Outside the policy's hours".into(), frame.theme.muted)];
            return;
        }
        let room = |side: Side| {
            let activity = &frame.review.opportunity.activity[side];
            let is_enough = activity.outlook(bar) == Outlook::Positive;
            let words = format!("{} from here: up to {}", side.title(), signed_percent(activity.potential[bar]));
            (words, if is_enough { frame.theme.side(side) } else { frame.theme.muted })
        };
        canvas.price.second_line = sides_with_an_exit(frame, bar).map(room).collect();
    }
}

/// An entry outside the hours has no potential on either side.
fn sides_with_an_exit(frame: &Frame, bar: usize) -> impl Iterator<Item = Side> {
    Side::BOTH.into_iter().filter(move |side| !frame.review.opportunity.activity[*side].potential[bar].is_nan())
}

fn optimal_lines(frame: &Frame, position: &Position) -> Labels {
    let bars_held = position.close_bar - position.open_bar;
    vec![
        (
            format!("Optimal {}: {}", position.side.key(), dates_and_return(frame, position)),
            frame.theme.side(position.side),
        ),
        (prices_text(frame, position.open_price, position.close_price, bars_held), frame.theme.text),
    ]
}

/// Also draws the trip's reference swing on `marks`.
fn trip_lines(frame: &Frame, marks: &mut Group, trip: usize) -> Labels {
    let mut lines = trade_text::trip_summary(frame, trip).unwrap_or_default();
    if let Some(scores) = frame.review.outcome(trip).scores {
        let verdict = if scores.hit > 0.0 { "Had room" } else { "Had no room" };
        lines.push((format!("{verdict} to earn the minimum: {}", scores_text(scores)), frame.theme.text));
    }
    if let Some(reference) = trade_text::draw_reference(frame, marks, trip) {
        lines.push((
            format!("Nearest optimal trade: {}", dates_and_return(frame, &reference)),
            frame.theme.side(reference.side),
        ));
    }
    lines
}

fn entry_lines(frame: &Frame) -> Labels {
    let Frame { review, theme, .. } = frame;
    let Some(RangeBar(bar)) = review.study.in_range(frame.read_bar) else { return Vec::new() };
    let mut lines = Vec::new();
    for side in sides_with_an_exit(frame, bar) {
        let activity = &review.opportunity.activity[side];
        let potential = signed_percent(activity.potential[bar]);
        let exit = match activity.forced_exit(bar) {
            Some(exit) => format!("forced out on {}", review.study.label(RangeBar(exit))),
            None => "not stopped before the range ends".into(),
        };
        let color = if activity.outlook(bar) == Outlook::Positive { theme.side(side) } else { theme.muted };
        lines.push((format!("{} from here: up to {potential} net, {exit}", side.title()), color));
        if let Some(scores) = review.opportunity.scores(review.study.close(), side, bar)
            && scores.hit > 0.0
        {
            lines.push((format!("Room to earn the minimum: {}", scores_text(scores)), theme.text));
        }
    }
    lines
}
