//! Studying a trade: merged candles, labels, money, drawings, replay and sharing.

use std::sync::Arc;

use hindsight::{
    chart::{
        Candle, Candles, Caption, Focus, Layer, Look, Page, PriceChart, Scene, Shape, Strip, Subject, Viewport,
        drawings::{Anchor, Ink, Placed, Tool},
    },
    export::{ImageSize, pdf, pixels},
    indicators::{Indicators, Periods},
    journal::Plan,
    market::{Bars, DAY, HOUR, Interval, MINUTE, Notebook, Rules, Series, SeriesBar, UtcTime, Zone},
    progress::Timings,
    report::{TradeCard, short_money},
    review::{Review, Study},
};
use proptest::prelude::*;

use super::{lay_out, page, says};
use crate::support::{closes, fill_on, fills_for, orders, random_walk, review, rules, sample_review, seeded};

const BARS_A_DAY: usize = 390;

/// Weekdays of one-minute bars from 09:30, with every price divided by `ratio`.
fn minutes(days: usize, ratio: f64) -> Series {
    let close: Vec<f64> = random_walk(&mut fastrand::Rng::with_seed(1), days * BARS_A_DAY, 0.002)
        .iter()
        .map(|price| price / ratio)
        .collect();
    let time = |bar: usize| {
        let day = (bar / BARS_A_DAY) as i64;
        UtcTime((19_002 + day / 5 * 7 + day % 5) * DAY + 9 * HOUR + (30 + (bar % BARS_A_DAY) as i64) * MINUTE)
    };
    let scaled = |factor: f64| close.iter().map(|price| price * factor).collect();
    let bars = Bars {
        times: (0..close.len()).map(time).collect(),
        open: scaled(0.9999),
        high: scaled(1.001),
        low: scaled(0.999),
        close: close.clone(),
        ..Bars::default()
    };
    Series::new("TEST", bars, Zone::Unmarked).unwrap()
}

fn subject_of(series: Series) -> Subject {
    let study = Study::new(Arc::new(series), Default::default(), None).unwrap();
    Subject::new(Arc::new(Review::new(Arc::new(study), Rules::default(), Default::default(), &Timings::default())))
}

#[test]
fn merged_candles_are_the_resampled_bars() {
    let subject = subject_of(minutes(30, 1.0));
    let series = &subject.review.study.series;
    for interval in
        [Interval::Seconds(300), Interval::Seconds(3600), Interval::Day, Interval::Week, Interval::Months(1)]
    {
        let candles = Candles::fitting(series, &subject.days, Some(interval), 5.0).unwrap();
        let merged: Vec<Candle> = candles.over(0..series.count(), 1).map(|bars| Candle::of(series, bars)).collect();
        let coarse = series.resampled(interval).unwrap();
        let wanted: Vec<Candle> = (0..coarse.count()).map(|bar| Candle::of(&coarse, bar..bar + 1)).collect();
        assert_eq!(merged, wanted, "{interval}");
    }
    let fitting =
        |bar_width| Candles::fitting(series, &subject.days, None, bar_width).map(|own| own.interval.to_string());
    assert_eq!([5.0, 1.5, 0.012].map(fitting), ["1m", "3m", "1d"].map(|name| Some(name.to_string())));
    assert_eq!(fitting(0.0001), None);
}

#[test]
fn an_anchor_survives_another_interval_a_split_and_new_bars() {
    let series = minutes(3, 1.0);
    let bar = BARS_A_DAY + 17;
    let anchor = Anchor::at(&series, [bar as f64, 101.0]);
    assert_eq!(anchor.on(&minutes(9, 1.0)), [bar as f64, 101.0]);
    assert_eq!(anchor.on(&series.resampled(Interval::Seconds(300)).unwrap()), [(bar / 5) as f64, 101.0]);
    let daily = series.resampled(Interval::Day).unwrap();
    assert_eq!(anchor.on(&daily), [1.0, 101.0]);
    assert_eq!(Anchor::at(&daily, [1.0, 101.0]).on(&series), [BARS_A_DAY as f64, 101.0]);
    for ratio in [10.0, 1.5, 0.2] {
        assert_eq!(anchor.on(&minutes(9, ratio)), [bar as f64, 101.0 / ratio]);
    }
    let ahead = series.count() as f64 + 20.0;
    assert_eq!(Anchor::at(&series, [ahead, 99.0]).on(&minutes(9, 1.0)), [ahead, 99.0]);
    assert_eq!(series.label(SeriesBar(bar)), anchor.time.format("%Y-%m-%d %H:%M").to_string());
}

#[test]
fn no_label_lies_on_another() {
    let scene = lay_out(sample_review(), &Look::default(), None, Focus::default(), &page([700.0, 500.0])).0;
    let shapes = scene.groups.iter().flat_map(|group| &group.shapes);
    let plates: Vec<_> =
        shapes.filter_map(|shape| if let Shape::Plate(rect, ..) = shape { Some(*rect) } else { None }).collect();
    assert!(plates.len() > 5);
    for (index, plate) in plates.iter().enumerate() {
        assert!(plates[..index].iter().all(|other| !other.overlaps(*plate)));
    }
}

#[test]
fn a_shared_chart_has_its_drawings_and_its_card_and_no_money() {
    let close = [100.0, 101.0, 97.0, 96.0, 99.0];
    let scene = |hides_money: bool| {
        let review = review(&close, Some(vec![fill_on(0, 37.0, 100.0), fill_on(3, -37.0, 96.0)]), Rules::default());
        let plan = Plan { stop: Some(98.0), target: None };
        let card = TradeCard::new(&review, 0, &Notebook::default(), plan, hides_money).unwrap();
        let line =
            Placed { text: "lower high".into(), ..Placed::between(Tool::Trend, Ink::Gold, [0.0, 101.0], [2.0, 99.0]) };
        let look =
            Look { hides_money, drawings: Arc::new(vec![line]), layers: Layer::all().collect(), ..Look::default() };
        let page = Page { caption: Some(Caption::of(&review, &[])), ..page([1280.0, 800.0]) };
        lay_out(review, &look, None, Focus { trip: Some(0), card: Some(&card), ..Focus::default() }, &page).0
    };
    let (open, shared) = (scene(false), scene(true));
    assert!(says(&open, "Long 37") && says(&open, "−148 · −2.0 R") && says(&open, "Bought 37 at 100.00"));
    assert!(says(&shared, "lower high") && says(&shared, "−2.0 R") && says(&shared, "cost 1.0 R more"));
    assert!(!says(&shared, "37") && !says(&shared, "148"));
    let file = pdf([open, shared]).unwrap();
    assert!(String::from_utf8_lossy(&file).replace(' ', "").contains("/Count2"));
}

#[test]
fn money_is_short_and_signed() {
    let dollars = "USD".parse().ok();
    assert_eq!(
        [160.4, -1250.0, -7.5, 0.0, 712.499_999_999_9].map(|amount| short_money(amount, dollars)),
        ["+$160", "−$1,250", "−$7.50", "$0", "+$713"]
    );
}

#[test]
fn a_character_that_the_font_lacks_is_never_a_box() {
    let drawn = |words: &str| {
        let subject = subject_of(minutes(1, 1.0));
        let caption = Some(Caption { subject: words.into(), policy: String::new() });
        let scene =
            hindsight::chart::review_chart(&Page { caption, ..page([300.0, 240.0]) }, &subject, None, &Look::default());
        pixels(&scene, ImageSize { width: 300, height: 240 }).unwrap()
    };
    assert!(drawn("Acme™ №1") == drawn("AcmeTM No1"));
    assert!(drawn("Acme™ №1") != drawn("Acme"));
}

/// The chart and the strip at `now`, with every layer on.
fn replayed(subject: &Subject, now: usize, viewport: Viewport, focus: Focus) -> [Scene; 2] {
    let look = Look { layers: Layer::all().collect(), ..Look::default() };
    let periods = Periods { rsi: 3, look_back: 4, fast: 2, slow: 5, ..Periods::default() };
    let indicators =
        Indicators::new(subject.review.study.series.clone(), periods, look.wanted(), None, &Timings::default());
    let focus = Focus { now: Some(now), ..focus };
    let chart = PriceChart { subject, indicators: Some(&indicators), look: &look, viewport, focus };
    let strip = Strip { subject, viewport, now: Some(now), width: 800.0, pointer: focus.pointer.map(|[x, _]| x) };
    [chart.lay_out(&page([900.0, 700.0])).0, strip.lay_out(&page([900.0, 30.0]))]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn bars_and_fills_after_now_change_nothing(
        close in closes(80), orders in orders(), rules in rules(), share in 0.0..1.0, factor in 0.2..30.0,
        pointer in [0f32..900.0, 0f32..400.0],
    ) {
        let now = (share * close.len() as f64) as usize;
        let other: Vec<f64> = (0..).zip(&close).map(|(bar, price)| if bar > now { price * factor } else { *price }).collect();
        let subjects = [&close, &other].map(|close| Subject::new(Arc::new(review(close, Some(fills_for(close, &orders)), rules))));
        let focus = Focus { pointer: Some(pointer), trip: Some(0), ..Focus::default() };
        let [one, another] = subjects.each_ref().map(|subject| replayed(subject, now, Viewport::of(0..close.len()), focus));
        prop_assert_eq!(one, another);
        prop_assert_eq!(subjects[0].standing(0, now), subjects[1].standing(0, now));
    }

    #[test]
    fn the_curve_of_money_ends_at_what_the_trades_made(close in closes(80), orders in orders()) {
        let review = review(&close, Some(fills_for(&close, &orders)), Rules::default());
        let made: f64 = review.real.as_ref().unwrap().performance.positions.iter().map(|own| own.net_profit()).sum();
        prop_assume!(made.abs() > 0.1);
        let look = Look { layers: [Layer::Equity].into(), ..Look::default() };
        let scene = lay_out(review, &look, None, Focus::default(), &page([900.0, 600.0])).0;
        let shown = scene.texts().find_map(|text| text.text.strip_prefix("mine ")).unwrap();
        let shown: f64 = shown.replace('−', "-").replace([',', '$'], "").parse().unwrap();
        prop_assert!((shown - made).abs() <= if made.abs() < 99.0 { 0.0051 } else { 0.51 }, "{shown} for {made}");
    }
}

#[test]
fn a_merged_candle_in_a_replay_holds_no_later_bar() {
    let now = BARS_A_DAY + 100;
    let with_future_times = |factor: f64| {
        let mut bars = minutes(3, 1.0).bars().clone();
        bars.volume = vec![10.0; bars.close.len()];
        for column in [&mut bars.open, &mut bars.high, &mut bars.low, &mut bars.close] {
            for price in &mut column[now + 1..] {
                *price *= factor;
            }
        }
        let subject = subject_of(Series::new("TEST", bars, Zone::Unmarked).unwrap());
        let focus = Focus { pointer: Some([700.0, 200.0]), ..Focus::default() };
        replayed(&subject, now, subject.days.viewport(1), focus)
    };
    let scenes = with_future_times(1.0);
    assert!(says(&scenes[0], "2m") && says(&scenes[0], "VWAP"));
    assert!(scenes == with_future_times(13.0));
}

#[test]
fn a_frame_holds_no_more_for_a_longer_series_and_drawings_out_of_view() {
    let points_drawn = |days: usize| {
        let subject = subject_of(minutes(days, 1.0));
        let count = days * BARS_A_DAY;
        let line =
            |bar: usize| Placed::between(Tool::Trend, Ink::Plain, [bar as f64, 100.0], [bar as f64 + 9.0, 100.01]);
        let look = Look { drawings: Arc::new((0..count).step_by(200).map(line).collect()), ..Look::default() };
        [Viewport::of(0..count), Viewport::of(0..150)].map(|viewport| {
            let chart =
                PriceChart { subject: &subject, indicators: None, look: &look, viewport, focus: Focus::default() };
            super::points(&chart.lay_out(&page([1000.0, 600.0])).0).count()
        })
    };
    let [short, long] = [5, 500].map(points_drawn);
    assert!(long[0] < 10_000 && long[1] <= 2 * short[1], "{short:?}, {long:?}");
}
