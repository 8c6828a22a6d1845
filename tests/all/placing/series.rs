//! Prices by themselves: resampling, bad bars and years.

use hindsight::{
    engine::{Inputs, Loaded},
    market::{DateRange, SeriesBar},
    review::{Metric, Undefined},
};

use super::{bar, pair_with, placed, refusal, reviewed, says, series};
use crate::support::assert_near;

fn prices_alone(text: &str) -> Loaded {
    pair_with(("p.csv", text), &[], Inputs::default(), [None; 2])
}

fn daily(closes: &[f64]) -> Loaded {
    let rows: String = closes.iter().zip(11..).map(|(close, day)| format!("2024-03-{day},{close}\n")).collect();
    prices_alone(&format!("date,close\n{rows}"))
}

#[test]
fn resampling_keeps_each_periods_first_highest_lowest_and_last() {
    let prices = "time,open,high,low,close,volume\n2024-03-14 09:30,10,12,9,11,1\n2024-03-14 09:45,11,15,10,14,2\n2024-03-14 10:00,14,14,8,9,4\n2024-03-15 09:30,9,9,9,9,8\n";
    let at = |interval: &str| {
        pair_with(
            ("p.csv", prices),
            &["time,side\n2024-03-14 09:40,buy\n"],
            Inputs { interval: interval.parse().ok(), ..Inputs::default() },
            [None; 2],
        )
    };
    let (hourly, daily) = (at("1h"), at("1d"));
    assert_eq!(
        (series(&hourly).iso(SeriesBar(0)), series(&hourly).close()),
        ("2024-03-14T09:00:00".into(), [14.0, 9.0, 9.0].as_slice())
    );
    let bars = series(&daily).bars();
    assert_eq!(
        [&bars.open, &bars.high, &bars.low, &bars.close, &bars.volume].map(|column| column[0]),
        [10.0, 15.0, 8.0, 9.0, 7.0]
    );
    assert_eq!(placed(daily), [(bar(0), 1.0, 11.0)], "a signal keeps the close of its own bar");
    assert_eq!(
        (
            series(&at("1w")).bars_per_year(0..1),
            series(&at("1mo")).bars_per_year(0..1),
            series(&hourly).bars_per_year(0..2)
        ),
        (52.0, 12.0, 504.0)
    );
}

#[test]
fn a_lone_bar_at_a_multiple_is_left_out() {
    for bad in [5100.0, 510.0, 0.51, 102.0] {
        let loaded = daily(&[50.0, 51.0, bad, 51.0, 52.0]);
        assert_eq!(series(&loaded).close(), [50.0, 51.0, 51.0, 52.0]);
        assert!(says(&loaded, "2024-03-13") && loaded.notices().len() == 1);
    }
    assert_eq!(series(&daily(&[50.0, 51.0, 50.0, 51.0, 5100.0])).count(), 4);
    assert_eq!(series(&daily(&[50.0, 51.0, 130.0, 60.0, 52.0])).count(), 5, "a squeeze is real");
}

#[test]
fn a_close_below_zero_is_kept_and_stops_only_a_review_of_its_date() {
    let loaded = daily(&[20.0, 18.0, -37.0, 10.0, 13.0]);
    assert_eq!(series(&loaded).close()[2], -37.0);
    assert!(loaded.study(DateRange::default()).unwrap_err().text.contains("2024-03-13"));
    assert_eq!(loaded.study(DateRange { from: "2024-03-14".parse().ok(), to: None }).unwrap().close(), [10.0, 13.0]);
}

#[test]
fn like_ticks_are_all_kept() {
    let ticks =
        "time,price\n2024-03-14 10:00:00,5\n2024-03-14 10:00:00,5\n2024-03-14 10:00:07,6\n2024-03-14 10:00:09,6\n";
    assert_eq!(series(&prices_alone(ticks)).count(), 4);
}

#[test]
fn a_date_past_the_limits_is_refused_by_name() {
    for rows in ["1849-12-28,1\n1849-12-31,2\n", "2024-03-13,1\n2024-03-14,1\n2204-03-15,2\n"] {
        let text = refusal(prices_alone(&format!("date,close\n{rows}"))).text;
        assert!(text.contains("1850 to 2140"), "{text}");
    }
}

#[test]
fn a_year_is_measured_by_the_calendar() {
    let annual = |prices: &str| reviewed(prices_alone(prices)).buy_and_hold.metrics.get(Metric::AnnualReturn);
    assert_near(annual("date,close\n2016-01-04,100\n2016-01-05,101\n2016-01-06,99\n2020-01-04,146.41\n").unwrap(), 0.1);
    assert_eq!(annual("date,close\n2024-01-04,100\n2024-10-04,110\n"), Err(Undefined::UnderAYear));
}
