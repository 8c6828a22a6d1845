//! The figures of the day on the chart.

use eframe::egui::{RichText, Ui};

use super::verdict::ladder;
use crate::{
    gui::{
        state::State,
        style::color,
        widgets::controls::{bold, heading},
    },
    market::{format, total},
    report::account::exact_result,
    review::{Position, Review},
};

/// `own_review` is of that day alone, once it is ready.
pub fn show(state: &State, ui: &mut Ui, day: usize, own_review: Option<&Review>) {
    let Some(subject) = state.reviewed().map(|reviewed| &reviewed.subject) else { return };
    heading(ui, "This day");
    let bars = subject.days.bars(day);
    let offset = subject.review.study.range.start;
    let held: Vec<&Position> = subject.positions_during(bars.clone()).collect();
    let closed = || held.iter().filter(|position| !position.is_open && offset + position.close_bar < bars.end);
    // The ladder marks what is held overnight to the close, and so would start from another figure.
    let is_within_the_day = closed().filter(|position| offset + position.open_bar >= bars.start).count() == held.len();
    let own_review = own_review.filter(|_| is_within_the_day);
    if closed().next().is_none() {
        ui.weak("Nothing closed on this day.");
    } else {
        let result = total(closed().map(|position| position.net_profit()));
        let (figure, beneath) = if state.hides_money() {
            let verdict = own_review.and_then(Review::verdict).or(subject.review.verdict());
            let share = verdict.map_or(f64::NAN, |verdict| result / verdict.stake);
            (format::signed(format::percent(share)), "of the usual stake, after costs".into())
        } else {
            let costs = total(closed().map(|position| position.gross_profit())) - result;
            (exact_result(result, subject.currency()), format!("after {} of costs", format::money(costs)))
        };
        ui.label(bold(figure, 26.0).color(color(state.theme().result(result))));
        ui.add_space(-4.0);
        ui.label(RichText::new(beneath).size(12.0).weak());
    }
    if let Some(review) = own_review {
        ladder::show(state, ui, review);
    }
    ui.add_space(10.0);
}
