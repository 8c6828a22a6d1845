//! The charts of a backtest.

mod signals;

use std::ops::Range;

pub use self::signals::{SIGNALS_GUTTER, signals_chart};
use super::{
    Page, Rect, Scene, Stroke, Text,
    heat_map::HeatMap,
    page::message,
    plot::{Bar, Plot, as_percent, quarters, swatch, with_zero},
    thinning::{Columns, trace},
    ticks::padded,
    tree_drawing::TreeDrawing,
};
use crate::{
    market::{Extent, format},
    report::{BY_START, Titled, setting_name},
    research::strategies::{Backtest, CAPITAL, Detail, RuleSweep, Sweep, Walk},
    review::Review,
};

fn as_return(equity: f64) -> f64 {
    equity / CAPITAL - 1.0
}

/// The lowest and highest return of all seeds over some bars; empty where there is one seed.
fn returns_of_all_seeds(backtest: &Backtest, bars: Range<usize>) -> Extent {
    match &backtest.band {
        Some([low, high]) => low.extent(bars.clone()).union(high.extent(bars)).map(as_return),
        None => Extent::EMPTY,
    }
}

/// `review` is of the median run.
pub fn equity_chart(page: &Page, backtest: &Backtest, review: &Review) -> Scene {
    let theme = page.theme;
    let (mut scene, room) = page.begin(&format!("{}: the simulated account", backtest.config.name()));
    let bars = 0..backtest.study.range.len();
    let buy_and_hold = |bars| review.buy_and_hold.curve(review.study.close()).extent(bars).map(f64::exp_m1);
    let strategy = |bars| backtest.equity.extent(bars).map(as_return);

    let last_bar = bars.end - 1..bars.end;
    let signed = |last: Extent| format::signed(format::percent(last.high));
    let mut legend = vec![
        swatch(format!("Strategy {}", signed(strategy(last_bar.clone()))), theme.violet),
        swatch(format!("Buy and hold {}", signed(buy_and_hold(last_bar))), theme.muted),
    ];
    if backtest.band.is_some() {
        legend.push(swatch(format!("All {} seeds", backtest.runs.len()), theme.violet.mixed(theme.background, 0.5)));
    }
    if matches!(backtest.detail, Detail::Markovs(_)) {
        legend.extend([swatch("Daily models in charge", theme.gold), swatch("Weekly model", theme.teal)]);
    }

    let returns =
        strategy(bars.clone()).union(buy_and_hold(bars.clone())).union(returns_of_all_seeds(backtest, bars.clone()));
    let mut plot = Plot::new(room, theme, legend, padded(returns, 0.09, 0.04), as_percent);
    let columns = Columns::new(plot.time_axis(&backtest.study), bars, 1.0);
    let Plot { y, area, .. } = plot;
    for column in columns.iter() {
        let [left, right] = [column.left, column.right].map(|x| x.round().clamp(area.left, area.right));
        let band = returns_of_all_seeds(backtest, column.bars.clone());
        if !band.is_empty() {
            plot.marks.rect(Rect::spanning([left, y.at(band.low)], [right, y.at(band.high)]), theme.violet.faded(0.16));
        }
        if let Detail::Markovs(markovs) = &backtest.detail {
            let daily_share = markovs.daily.count(column.bars.clone()) as f32 / column.bars.len() as f32;
            let strip = Rect::spanning([left, area.bottom - 7.0], [right, area.bottom]);
            plot.frame.rect(strip, theme.teal.mixed(theme.gold, daily_share));
        }
    }
    plot.marks.line(trace(&columns, buy_and_hold, |rate| y.at(rate)), Stroke::solid(theme.muted, 1.3));
    plot.marks.line(trace(&columns, strategy, |rate| y.at(rate)), Stroke::solid(theme.violet, 1.8));
    plot.finish(&mut scene);
    scene
}

pub fn years_chart(page: &Page, backtest: &Backtest) -> Scene {
    let theme = page.theme;
    let (mut scene, room) = page.begin(&format!("{}: return by year", backtest.config.name()));
    let members = [("Strategy", theme.violet), ("Price", theme.muted)];
    let returns: Vec<_> = backtest.years.iter().map(|year| [year.account_return, Some(year.buy_and_hold)]).collect();
    let names: Vec<String> = backtest.years.iter().map(|year| year.year.to_string()).collect();
    let legend = members.map(|(name, color)| swatch(name, color)).into();
    let mut plot = Plot::new(room, theme, legend, with_zero(returns.iter().flatten().flatten().copied()), as_percent);
    plot.bars(&names, members.len(), |year, member| {
        let (name, color) = members[member];
        let value = returns[year][member]?;
        Some(Bar { value, color, name: format!("{name} in {}", names[year]), figure: format::percent(value) })
    });
    plot.finish(&mut scene);
    scene
}

pub fn accuracy_chart(page: &Page, walk: &Walk) -> Scene {
    let theme = page.theme;
    let (mut scene, room) = page.begin("How often the trees had the regime right, by round");
    let members = [("Training", theme.muted), ("Test", theme.violet)];
    let legend = members.map(|(name, color)| swatch(name, color)).into();
    let mut plot = Plot::new(room, theme, legend, Extent { low: 0.0, high: 1.08 }, as_percent);
    // Bars narrower than a pixel would say nothing, so a long walk shows its latest rounds.
    let first = walk.rounds.len().saturating_sub(200);
    let names: Vec<String> = (first + 1..=walk.rounds.len()).map(|round| round.to_string()).collect();
    plot.bars(&names, members.len(), |index, member| {
        let (name, color) = members[member];
        let round = &walk.rounds[first + index];
        let value = [Some(round.training_accuracy), round.test_accuracy][member]?;
        Some(Bar { value, color, name: format!("{name}, round {}", names[index]), figure: format::share(value) })
    });
    plot.x_title("Round");
    plot.finish(&mut scene);
    scene
}

pub fn by_start_chart(page: &Page, backtest: &Backtest) -> Scene {
    const TITLE: &str = "The account's figures to the end of the range, by starting date";
    if backtest.by_start.len() < 2 {
        return message(page, TITLE, "The range needs more than 60 bars for this.");
    }
    let theme = page.theme;
    let (mut scene, room) = page.begin(TITLE);
    for (metric, room) in BY_START.into_iter().zip(quarters(room)) {
        let figures: Vec<(usize, f64)> =
            backtest.by_start.iter().filter_map(|(start, metrics)| Some((*start, metrics.get(metric).ok()?))).collect();
        let legend = vec![(metric.title().into(), theme.text)];
        let values = with_zero(figures.iter().map(|(_, figure)| *figure));
        let mut plot =
            Plot::new(room, theme, legend, values, if metric.is_rate() { as_percent } else { format::grouped });
        let x = plot.time_axis(&backtest.study);
        plot.marks.line(
            figures.iter().map(|(start, figure)| [x.at(*start as f64), plot.y.at(*figure)]).collect::<Vec<_>>(),
            Stroke::solid(theme.violet, 1.6),
        );
        plot.finish(&mut scene);
    }
    scene
}

/// Four of a round's trees, from the one at `first` on.
pub fn trees_chart(page: &Page, walk: &Walk, round: usize, first: usize) -> Scene {
    let title = format!("Round {}: {}", round + 1, walk.rounds[round].rule);
    let Some(model) = &walk.rounds[round].model else {
        return message(page, &title, "Only the trees of the latest rounds are kept.");
    };
    let theme = page.theme;
    let (mut scene, room) = page.begin(&title);
    let leaf = |values: &[f64]| {
        (format::signed(format::grouped(values[0], 4)), if values[0] > 0.0 { theme.long } else { theme.short })
    };
    for ((tree, number), room) in model.trees.iter().zip(1..).skip(first).zip(quarters(room)) {
        scene.groups[0].text(Text::new(
            [room.left + 12.0, room.top + 10.0],
            format!("Tree {number} of {}", model.trees.len()),
            theme.muted,
        ));
        TreeDrawing { tree, names: walk.inputs.names(), leaf: &leaf }.draw(&mut scene, room, &theme);
    }
    scene
}

pub fn correlation_chart(page: &Page, walk: &Walk) -> Scene {
    let theme = page.theme;
    let (mut scene, room) = page.begin("Cross-correlation of the peak and trough indicators");
    let values = &walk.cross_correlation;
    let longest_lag = (values.len() / 2) as f64;
    let mut plot = Plot::new(room, theme, Vec::new(), with_zero(values.iter().copied()), format::grouped);
    let x = plot.x_axis(Extent { low: -longest_lag, high: longest_lag }, format::grouped, "Bars by which TI lags PI");
    let points = values
        .iter()
        .enumerate()
        .filter(|(_, value)| value.is_finite())
        .map(|(lag, value)| [x.at(lag as f64 - longest_lag), plot.y.at(*value)]);
    plot.marks.line(points.collect::<Vec<_>>(), Stroke::solid(theme.violet, 1.6));
    plot.finish(&mut scene);
    scene
}

pub fn pairs_chart(page: &Page, sweep: &Sweep) -> Scene {
    let labels: Vec<String> = sweep.daily_windows.iter().map(usize::to_string).collect();
    let note = "The windows in bars, across and up. Equal windows are a single model. \
                The best pair is known only in hindsight.";
    let legend = vec![(note.into(), page.theme.muted)];
    let map = HeatMap {
        title: "Median return of two daily models alone".into(),
        legend,
        across: labels.clone(),
        up: labels.clone(),
        values: &sweep.pairs,
        outlined: None,
        starred: None,
    };
    map.lay_out(page, |row, column| (format!("{} and {} bars", labels[column], labels[row]), None))
}

/// Its hits are the map's cells, row by row. `chosen` is outlined.
pub fn rule_map_chart(page: &Page, sweep: &RuleSweep, chosen: Option<usize>) -> Scene {
    let map = sweep.map();
    let account_return = |cell: &usize| Some(sweep.cells[*cell].figures.account_return);
    let values: Vec<Vec<_>> = map.cells.iter().map(|row| row.iter().map(account_return).collect()).collect();
    let place_of = |wanted: usize| {
        let in_row = |(row, cells): (usize, &Vec<usize>)| Some([row, cells.iter().position(|cell| *cell == wanted)?]);
        map.cells.iter().enumerate().find_map(in_row)
    };
    let mut legend = vec![format!("→ {}", map.across.name)];
    legend.extend(map.up.map(|up| format!("↑ {}", up.name)));
    if sweep.axes.len() > 2 {
        legend.push("The other lists are held at their best.".into());
    }
    let heat_map = HeatMap {
        title: "The account's return by setting, in hindsight".into(),
        legend: legend.into_iter().map(|text| (text, page.theme.muted)).collect(),
        across: map.across.values.clone(),
        up: map.up.map_or_else(|| vec![String::new()], |up| up.values.clone()),
        values: &values,
        outlined: place_of(chosen.unwrap_or(sweep.best)),
        starred: None,
    };
    heat_map.lay_out(page, |row, column| {
        let cell = map.cells[row][column];
        (format!("{}, {}", setting_name(sweep, cell), format::counted(sweep.cells[cell].figures.trades, "trade")), None)
    })
}
