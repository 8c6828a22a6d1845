//! How far each round trip went against its entry, and how far in its favour.

use std::collections::HashSet;

use crate::{
    chart::{
        Dash, Hit, Page, Rect, Scene, Stroke, Target,
        page::no_trades,
        plot::{Plot, as_percent, with_zero},
    },
    market::format,
    report::Titled,
    review::Review,
};

pub fn excursions_chart(page: &Page, review: &Review) -> Scene {
    const TITLE: &str = "Best excursion against worst, for each round trip";
    let Some(record) = review.study.record.as_ref().filter(|record| !record.trips.is_empty()) else {
        return no_trades(page, TITLE);
    };
    let theme = page.theme;
    let policy = review.policy();
    let (mut scene, room) = page.begin(TITLE);
    let legend = [
        ("▲ long", theme.muted),
        ("▼ short", theme.muted),
        ("■ profit", theme.good),
        ("■ loss", theme.bad),
        ("Dashed: minimum return and maximum drawdown", theme.muted),
    ];
    let best = with_zero(review.outcomes().iter().map(|outcome| outcome.best).chain([policy.min_return]));
    let mut plot = Plot::new(room, theme, legend.map(|(text, color)| (text.into(), color)).into(), best, as_percent);
    let worst = with_zero(review.outcomes().iter().map(|outcome| -outcome.worst).chain([policy.max_drawdown]));
    let x = plot.x_axis(worst, as_percent, "Furthest move against the entry (across), and in its favour (up)");
    let limit = Stroke::solid(theme.muted, 1.0).dashed(Dash::Dashed);
    plot.vertical_line(x.at(policy.max_drawdown), limit);
    plot.horizontal_line(plot.y.at(policy.min_return), limit);
    let size = if record.trips.len() > 400 { 3.0 } else { 5.5 };
    let mut drawn = HashSet::new();
    for (index, (trip, outcome)) in record.trips.iter().zip(review.outcomes()).enumerate() {
        let at = [x.at(-outcome.worst), plot.y.at(outcome.best)];
        // A marker that would lie on one just like it adds nothing to the picture.
        if drawn.insert((at.map(|place| (place / 3.0) as i32), trip.side, outcome.net_return > 0.0)) {
            plot.marks.triangle(
                at,
                size,
                trip.side,
                theme.result(outcome.net_return).faded(0.85),
                Stroke::solid(theme.background, 0.5),
            );
            let [net, worst, best] =
                [outcome.net_return, outcome.worst, outcome.best].map(|rate| format::signed(format::percent(rate)));
            let hint = format!(
                "{} from {}: {net} net, worst {worst}, best {best}",
                trip.side.title(),
                record.fill(trip.entry_fill).label()
            );
            plot.hits.push(Hit { area: Rect::around(at, 8.0), hint, target: Some(Target::Trip(index)) });
        }
    }
    plot.finish(&mut scene);
    scene
}
