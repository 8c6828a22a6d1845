//! The JSON of a review.

use serde::Serialize;

use super::keyed::{Keyed, texts};
use crate::{
    market::{Interval, Method, Notebook, Notice, Policy, RangeBar, Side},
    report::{self, Trips},
    review::{
        Breach, Cause, EntryStatistics, Group, Grouping, Histogram, Metrics, Performance, Position, Real, Record,
        Review, RoundTrip, Score, ScoreHistograms, Scores, Skill, TripOutcome, Verdict, breakdown,
    },
};

type ByKey<T> = Keyed<&'static str, T>;

#[derive(Serialize)]
struct ReviewJson {
    symbol: String,
    interval: Interval,
    from: String,
    to: String,
    bars: usize,
    bars_per_year: f64,
    method: Method,
    policy: Policy,
    costs_from: Option<&'static str>,
    optimal: PerformanceJson,
    real: Option<PerformanceJson>,
    buy_and_hold: PerformanceJson,
    what_if: Option<PerformanceJson>,
    ratio: Option<Metrics>,
    verdict: Option<Verdict>,
    sentence: String,
    gap: Option<ByKey<f64>>,
    gap_in_money: Option<ByKey<f64>>,
    gap_beside_chance: Option<ByKey<CauseJson>>,
    skill: Option<Skill>,
    scores: ScoresJson,
    round_trips: Option<Vec<TripJson>>,
    breakdowns: Option<ByKey<Vec<GroupJson>>>,
    warnings: Vec<String>,
}

/// A cause as people are shown it, with the trader's fees in full.
#[derive(Serialize)]
struct CauseJson {
    money: f64,
    by_chance: Option<f64>,
}

#[derive(Serialize)]
struct PerformanceJson {
    positions: Vec<PositionJson>,
    metrics: Metrics,
    gross_profit: f64,
    net_profit: f64,
    /// The natural logarithm of the final equity, which exists even where `compound_return` overflows.
    log_growth: f64,
    relative_profit_parts: RelativeProfitParts,
}

#[derive(Serialize)]
struct RelativeProfitParts {
    mean: Option<f64>,
    variance: Option<f64>,
}

#[derive(Serialize)]
struct PositionJson {
    side: Side,
    open_bar: RangeBar,
    close_bar: RangeBar,
    open_time: String,
    close_time: String,
    open_price: f64,
    close_price: f64,
    quantity: f64,
    weight: f64,
    net_return: f64,
    net_profit: f64,
    is_open: bool,
}

#[derive(Serialize)]
struct TripJson {
    side: Side,
    open_bar: RangeBar,
    close_bar: RangeBar,
    open_time: String,
    close_time: Option<String>,
    open_price: f64,
    close_price: f64,
    quantity: f64,
    net_return: f64,
    gross_profit: f64,
    net_profit: f64,
    worst_excursion: f64,
    best_excursion: f64,
    share_kept: Option<f64>,
    scores: Option<Scores>,
    breach: Breach,
    is_open: bool,
}

#[derive(Serialize)]
struct ScoresJson {
    entries: Option<ByKey<Distribution>>,
    all_bars: ByKey<Distribution>,
}

#[derive(Serialize)]
struct Distribution {
    mean: Option<f64>,
    histogram: Histogram,
}

#[derive(Serialize)]
struct GroupJson {
    name: String,
    #[serde(flatten)]
    group: Group,
}

fn performance(review: &Review, performance: &Performance) -> PerformanceJson {
    let position = |position: &Position| PositionJson {
        side: position.side,
        open_bar: position.opening(),
        close_bar: position.closing(),
        open_time: review.study.iso(position.opening()),
        close_time: review.study.iso(position.closing()),
        open_price: position.open_price,
        close_price: position.close_price,
        quantity: position.quantity,
        weight: position.weight,
        net_return: position.net_return(),
        net_profit: position.net_profit(),
        is_open: position.is_open,
    };
    let relative_profit = performance.relative_profit;
    PerformanceJson {
        positions: performance.positions.iter().map(position).collect(),
        metrics: performance.metrics,
        gross_profit: performance.gross_profit,
        net_profit: performance.net_profit,
        log_growth: performance.log_growth,
        relative_profit_parts: RelativeProfitParts { mean: relative_profit.mean, variance: relative_profit.variance },
    }
}

fn round_trips(record: &Record, outcomes: &[TripOutcome]) -> Vec<TripJson> {
    let time = |fill: usize| record.time(fill).iso(record.fill(fill).has_clock);
    let trip = |(trip, outcome): (&RoundTrip, &TripOutcome)| TripJson {
        side: trip.side,
        open_bar: trip.open_bar,
        close_bar: trip.close_bar,
        open_time: time(trip.entry_fill),
        close_time: trip.exit_fill.map(time),
        open_price: trip.open_price,
        close_price: trip.close_price,
        quantity: trip.largest,
        net_return: outcome.net_return,
        gross_profit: outcome.gross_profit,
        net_profit: outcome.net_profit,
        worst_excursion: outcome.worst,
        best_excursion: outcome.best,
        share_kept: outcome.kept,
        scores: outcome.scores,
        breach: outcome.breach,
        is_open: trip.is_open(),
    };
    record.trips.iter().zip(outcomes).map(trip).collect()
}

fn distributions(histograms: &ScoreHistograms) -> ByKey<Distribution> {
    let distribution = |histogram: &Histogram| Distribution { mean: histogram.mean(), histogram: histogram.clone() };
    Score::all().map(Score::key).zip(histograms.iter().map(distribution)).collect()
}

fn breakdowns(review: &Review, trips: Trips) -> ByKey<Vec<GroupJson>> {
    let groups = |grouping: Grouping| {
        let groups = breakdown(review, grouping, |trip| trips.tags(trip)).into_iter();
        groups.map(|(key, group)| GroupJson { name: report::group_name(&key), group }).collect()
    };
    Grouping::all().map(|grouping| (grouping.key(), groups(grouping))).collect()
}

pub fn review_json(
    review: &Review,
    statistics: &EntryStatistics,
    notebook: &Notebook,
    notices: &[Notice],
) -> impl Serialize + use<> {
    let study = &review.study;
    let real = review.real.as_ref();
    let in_returns =
        |real: &Real| Cause::all().filter_map(|cause| Some((cause.key(), real.gap.returns(cause)?))).collect();
    let in_money = |(real, verdict): (&Real, &Verdict)| {
        Cause::all().map(|cause| (cause.key(), verdict.money_for(&real.gap, cause))).collect()
    };
    let beside_chance = |verdict: &Verdict| {
        let by_chance = |cause| statistics.gap_by_chance.map(|gap| gap.get(cause));
        Cause::all()
            .map(|cause| (cause.key(), CauseJson { money: verdict.causes.get(cause), by_chance: by_chance(cause) }))
            .collect()
    };
    ReviewJson {
        symbol: study.series.name().into(),
        interval: study.series.interval(),
        from: study.series.iso(study.first()),
        to: study.series.iso(study.last()),
        bars: study.range.len(),
        bars_per_year: review.year.bars,
        method: review.policy().method,
        policy: *review.policy(),
        costs_from: study.record.as_ref().map(|record| if record.has_fees { "fees" } else { "policy" }),
        optimal: performance(review, &review.optimal),
        real: real.map(|real| performance(review, &real.performance)),
        buy_and_hold: performance(review, &review.buy_and_hold),
        what_if: real.map(|real| performance(review, &real.what_if)),
        ratio: real.map(|real| real.ratio),
        verdict: review.verdict().cloned(),
        sentence: report::verdict_sentence(review),
        gap: real.map(in_returns),
        gap_in_money: real.zip(review.verdict()).map(in_money),
        gap_beside_chance: review.verdict().map(beside_chance),
        skill: statistics.skill.clone(),
        scores: ScoresJson {
            entries: real.map(|_| distributions(&statistics.entry_scores)),
            all_bars: distributions(&statistics.bar_scores),
        },
        round_trips: review.study.record.as_ref().map(|record| round_trips(record, review.outcomes())),
        breakdowns: Trips::of(review, notebook).map(|trips| breakdowns(review, trips)),
        warnings: texts(notices),
    }
}
