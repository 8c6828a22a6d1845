//! The real equity beside that of the same entries with exits by rule.

use crate::{
    chart::{
        Page, Scene, Stroke,
        page::no_trades,
        plot::{Plot, as_percent, swatch},
        thinning::{Columns, trace},
        ticks::{growth, padded},
    },
    market::Extent,
    report::{Titled, Voice},
    review::Review,
};

/// The return for a logarithm of equity, held within what a float can carry.
fn as_return(log: f64) -> f64 {
    log.min(600.0).exp_m1()
}

pub fn what_if_chart(page: &Page, review: &Review) -> Scene {
    let title = format!("The same entries with exits by rule: {}", review.assumptions.exit_rule.title().to_lowercase());
    let Some(real) = review.real.as_ref().filter(|real| real.verdict.is_some()) else {
        return no_trades(page, &title);
    };
    let theme = page.theme;
    let (mut scene, room) = page.begin(&title);
    // From front to back.
    let accounts = [
        (&real.performance, Voice::of(review).title, theme.text),
        (&real.what_if, "What if", theme.gold),
        (&review.buy_and_hold, "Buy and hold", theme.muted),
    ];
    let bars = 0..review.study.range.len();
    let mut legend = Vec::new();
    let mut returns = Extent::EMPTY;
    let close = review.study.close();
    for (account, name, color) in accounts {
        legend.push(swatch(format!("{name} {}", growth(account.log_growth)), color));
        returns = returns.union(account.curve(close).extent(bars.clone()).map(as_return));
    }
    let mut plot = Plot::new(room, theme, legend, padded(returns, 0.05, 0.05), as_percent);
    let columns = Columns::new(plot.time_axis(&review.study), bars, 1.0);
    for (account, _, color) in accounts.into_iter().rev() {
        let points = trace(&columns, |bars| account.curve(close).extent(bars), |log| plot.y.at(as_return(log)));
        plot.marks.line(points, Stroke::solid(color, 1.6));
    }
    plot.finish(&mut scene);
    scene
}
