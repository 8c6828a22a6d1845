//! Results as JSON. Rates are fractions, and what is undefined is `null`.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::{
    account::{Holding, Overview},
    market::{Notebook, Notice, Side},
    report::{BY_START, Trips},
    review::{
        Cause, Grouping, Judgement, Metrics, Performance, Position, Real, Record, RelativeProfit, Review,
        ScoreHistograms, Scores, breakdown,
    },
    strategies::{Backtest, Detail, Round},
};

#[derive(Serialize)]
struct PositionJson {
    side: Side,
    open_bar: usize,
    close_bar: usize,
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
struct PerformanceJson {
    positions: Vec<PositionJson>,
    metrics: Metrics,
    gross_profit: f64,
    net_profit: f64,
    /// The natural logarithm of the final equity, which exists even where `compound_return` overflows.
    log_growth: f64,
    relative_profit_parts: Value,
}

/// The lists that can be long stay typed, since a tree of values would take many times their memory.
#[derive(Serialize)]
struct ReviewJson {
    #[serde(flatten)]
    head: Value,
    optimal: PerformanceJson,
    real: Option<PerformanceJson>,
    buy_and_hold: PerformanceJson,
    what_if: Option<PerformanceJson>,
    #[serde(flatten)]
    tail: Value,
}

fn performance(review: &Review, performance: &Performance) -> PerformanceJson {
    let time = |bar: usize| review.study.series.iso(review.study.range.start + bar);
    let position = |position: &Position| {
        let Position { side, open_bar, close_bar, open_price, close_price, quantity, weight, is_open, .. } = *position;
        let (open_time, close_time) = (time(open_bar), time(close_bar));
        let (net_return, net_profit) = (position.net_return(), position.net_profit());
        PositionJson {
            side,
            open_bar,
            close_bar,
            open_time,
            close_time,
            open_price,
            close_price,
            quantity,
            weight,
            net_return,
            net_profit,
            is_open,
        }
    };
    let RelativeProfit { mean, variance, .. } = performance.relative_profit;
    PerformanceJson {
        positions: performance.positions.iter().map(position).collect(),
        metrics: performance.metrics,
        gross_profit: performance.gross_profit,
        net_profit: performance.net_profit,
        log_growth: performance.curve.log_growth(),
        relative_profit_parts: json!({ "mean": mean, "variance": variance }),
    }
}

fn round_trips(record: &Record, real: &Real) -> Vec<Value> {
    let time = |fill: usize| record.fill(fill).time.iso(record.fill(fill).fill.has_clock);
    let trips = record.trips.iter().zip(&real.outcomes).map(|(trip, outcome)| {
        let scores = outcome.scores.map(|scores| keyed(Scores::KEYS.into_iter().zip(scores.values())));
        json!({
            "side": trip.side, "open_bar": trip.open_bar, "close_bar": trip.close_bar,
            "open_time": time(trip.entry_fill), "close_time": trip.exit_fill.map(time),
            "open_price": trip.open_price, "close_price": trip.close_price, "quantity": trip.largest,
            "net_return": outcome.net_return, "gross_profit": outcome.gross_profit, "net_profit": outcome.net_profit,
            "worst_excursion": outcome.worst, "best_excursion": outcome.best, "share_kept": outcome.kept,
            "scores": scores, "breach": outcome.breach, "is_open": trip.is_open(),
        })
    });
    trips.collect()
}

fn keyed<V: Into<Value>>(fields: impl IntoIterator<Item = (&'static str, V)>) -> Map<String, Value> {
    fields.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
}

fn distributions(histograms: &ScoreHistograms) -> Map<String, Value> {
    keyed(
        Scores::KEYS
            .into_iter()
            .zip(histograms.iter().map(|histogram| json!({ "mean": histogram.mean(), "histogram": histogram }))),
    )
}

fn texts(notices: &[Notice], is_remark: bool) -> Vec<&str> {
    notices.iter().filter(|notice| notice.is_remark == is_remark).map(|notice| notice.text.as_str()).collect()
}

pub fn review_json(
    review: &Review,
    judgement: &Judgement,
    notebook: &Notebook,
    notices: &[Notice],
) -> impl Serialize + use<> {
    let (study, real) = (&review.study, review.real.as_ref());
    let in_money = real
        .zip(review.verdict())
        .map(|(real, verdict)| keyed(Cause::all().map(|cause| (cause.key(), verdict.money_for(&real.gap, cause)))));
    let breakdowns = Trips::of(review, notebook).map(|trips| {
        keyed(
            Grouping::ALL.map(|grouping| (grouping.key(), json!(breakdown(review, grouping, |trip| trips.tags(trip))))),
        )
    });
    ReviewJson {
        head: json!({
            "symbol": study.series.name(), "interval": study.series.interval(),
            "from": study.series.iso(study.range.start), "to": study.series.iso(study.range.end - 1),
            "bars": study.range.len(), "bars_per_year": review.year.bars, "method": review.policy().method, "policy": review.policy(),
            "costs_from": study.record.as_ref().map(|record| if record.has_fees { "fees" } else { "policy" }),
        }),
        optimal: performance(review, &review.optimal),
        real: real.map(|real| performance(review, &real.performance)),
        buy_and_hold: performance(review, &review.buy_and_hold),
        what_if: real.map(|real| performance(review, &real.what_if)),
        tail: json!({
            "ratio": real.map(|real| real.ratio),
            "verdict": review.verdict(),
            "sentence": review.sentence(),
            "gap": real.map(|real| keyed(Cause::all().filter_map(|cause| Some((cause.key(), real.gap.returns(cause)?))))),
            "gap_in_money": in_money,
            "skill": judgement.skill,
            "scores": { "entries": real.map(|_| distributions(&judgement.entry_scores)), "all_bars": distributions(&judgement.bar_scores) },
            "round_trips": review.traded().map(|(record, real)| round_trips(record, real)),
            "breakdowns": breakdowns,
            "warnings": notices.iter().map(|notice| &notice.text).collect::<Vec<_>>(),
        }),
    }
}

/// `review` is the JSON of the median run's review.
pub fn backtest_json<R: Serialize>(backtest: &Backtest, review: R) -> impl Serialize + use<R> {
    #[derive(Serialize)]
    struct Joined<R> {
        #[serde(flatten)]
        own: Value,
        #[serde(flatten)]
        review: R,
    }
    let (study, series) = (&backtest.study, &backtest.study.series);
    let round = |round: &Round| json!({ "from": series.iso(round.bars.start), "training_accuracy": round.training_accuracy, "test_accuracy": round.test_accuracy, "rule": round.rule });
    let by_start = |(start, metrics): &(usize, Metrics)| json!({ "from": series.iso(study.range.start + start), "metrics": keyed(BY_START.map(|metric| (metric.key(), metrics.get(metric).ok()))) });
    let (trees, markovs) = match &backtest.detail {
        Detail::Trees(walk) => {
            let (rounds, by_start) = (
                walk.rounds.iter().map(round).collect::<Value>(),
                backtest.by_start.iter().map(by_start).collect::<Value>(),
            );
            (
                json!({ "rounds": rounds, "by_start": by_start, "cross_correlation": walk.cross_correlation }),
                Value::Null,
            )
        }
        Detail::Markovs(markovs) => {
            let daily: Vec<u8> = (0..study.range.len()).map(|bar| markovs.daily.has(bar).into()).collect();
            (
                Value::Null,
                json!({ "forecasts": markovs.forecasts, "error_rate": markovs.error_rate(), "daily_in_charge": daily }),
            )
        }
        Detail::None => (Value::Null, Value::Null),
    };
    let own = json!({
        "strategy": backtest.trial, "account_return": backtest.account_return(), "seed": backtest.median.seed, "runs": backtest.runs,
        "directional_accuracy": backtest.directional_accuracy,
        "return_without_lag": backtest.return_without_lag, "years": backtest.years, "equity": backtest.equity.values,
        "trees": trees, "markov_models": markovs,
    });
    Joined { own, review }
}

pub fn overview_json(overview: &Overview) -> Value {
    let holding = |holding: &Holding| {
        let reviewed = holding.reviewed.as_ref();
        json!({
            "symbol": holding.symbol, "round_trips": holding.record.trips.len(),
            "gross_profit": holding.gross_profit(), "net_profit": holding.net_profit(), "still_held": holding.still_held(),
            "prices": holding.prices.as_ref().map(|source| source.origin.name()),
            "review": reviewed.and_then(|reviewed| reviewed.as_ref().ok()),
            "mismatch": reviewed.and_then(|reviewed| reviewed.as_ref().err()).map(|notice| &notice.text),
        })
    };
    let warnings = [texts(&overview.notices, false), texts(&overview.notices, true)].concat();
    json!({ "symbols": overview.holdings.iter().map(holding).collect::<Vec<_>>(), "warnings": warnings })
}
