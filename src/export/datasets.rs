//! What the tables for programs hold.

use rayon::prelude::*;

use super::data::{Dataset, Values};
use crate::{
    indicators::{Degrees, Periods, rsi},
    market::{BySide, Effect, Fill, Marks, SeriesBar, Side, Tape, Zone},
    progress::Timings,
    research::signing::Signed,
    review::{Opportunity, Outlook, Position, Study},
};

impl Dataset {
    /// One row for each reviewed bar.
    pub fn signals(
        study: &Study,
        opportunity: &Opportunity,
        optimum: &[Position],
        periods: Periods,
        timings: &Timings,
    ) -> Self {
        let (series, close, range) = (&study.series, study.close(), study.range.clone());
        let rsi = timings.time("rsi", || rsi(series.close(), periods.rsi));
        let degrees = timings.time("peaks", || Degrees::of(series.close(), periods.look_back));
        let by_bar = |value: &(dyn Fn(usize) -> f64 + Sync)| {
            Values::Numbers((0..close.len()).into_par_iter().with_min_len(1 << 14).map(value).collect())
        };
        let times = Values::Times(
            range.clone().into_par_iter().map(|bar| series.wall(SeriesBar(bar))).collect(),
            series.interval().is_intraday(),
        );
        let mut columns = vec![("time".to_string(), times), ("close".into(), Values::Numbers(close.to_vec()))];
        columns.extend(Side::BOTH.map(|side| {
            let held = optimum
                .iter()
                .filter(|position| position.side == side)
                .map(|position| position.open_bar..position.close_bar);
            let held = Marks::from_spans(close.len(), held);
            (format!("optimal_{}", side.key()), by_bar(&|bar| held.has(bar).into()))
        }));
        columns.extend(Side::BOTH.map(|side| {
            let outlook = |bar| match opportunity.activity[side].outlook(bar) {
                Outlook::Undecided => f64::NAN,
                outlook => (outlook == Outlook::Positive).into(),
            };
            (format!("{}_activity", side.key()), by_bar(&outlook))
        }));
        columns.extend(Side::BOTH.map(|side| {
            (format!("{}_potential", side.key()), Values::Numbers(opportunity.activity[side].potential.clone()))
        }));
        let scores = BySide::in_parallel(|side| {
            let scores = opportunity
                .all_scores(close, side)
                .map(|scores| scores.map_or([f64::NAN; 4], |scores| scores.values()));
            let (timing, capture, reward): (Vec<f64>, Vec<f64>, Vec<f64>) =
                scores.map(|[_, timing, capture, reward]| (timing, capture, reward)).collect();
            [("timing", timing), ("capture", capture), ("reward", reward)]
                .map(|(name, values)| (format!("{}_{name}", side.key()), Values::Numbers(values)))
        });
        columns.extend(scores.long.into_iter().chain(scores.short));
        columns.push(("rsi".into(), Values::Numbers(rsi[range.clone()].to_vec())));
        columns.push(("peak".into(), by_bar(&|bar| degrees.peak_at(range.start + bar))));
        columns.push(("trough".into(), by_bar(&|bar| degrees.trough_at(range.start + bar))));
        Self { rows: close.len(), columns }
    }

    /// The fills as they were understood, in a form that imports again. It has no events, rates or fees in kind.
    pub fn fills(fills: &[Fill]) -> Self {
        let texts = |text: fn(&Fill) -> String| Values::Texts(fills.iter().map(text).collect());
        let numbers = |number: fn(&Fill) -> Option<f64>| {
            Values::Numbers(fills.iter().map(|fill| number(fill).unwrap_or(f64::NAN)).collect())
        };
        let columns = [
            ("time", texts(|fill| fill.time.iso(fill.has_clock))),
            ("symbol", texts(|fill| fill.symbol.to_string())),
            ("side", texts(|fill| fill.side.action().into())),
            ("quantity", numbers(|fill| Some(fill.quantity))),
            ("price", numbers(|fill| fill.price)),
            ("fee", numbers(|fill| fill.fee)),
            ("account", texts(|fill| fill.account.to_string())),
            ("multiplier", numbers(|fill| Some(fill.multiplier))),
            (
                "effect",
                texts(|fill| {
                    fill.effect.map_or("", |effect| if effect == Effect::Open { "open" } else { "close" }).into()
                }),
            ),
            ("zone", texts(|fill| fill.offset.map(|offset| Zone::Fixed(offset).to_string()).unwrap_or_default())),
            ("currency", texts(|fill| fill.currency.map(|currency| currency.to_string()).unwrap_or_default())),
        ];
        Self { rows: fills.len(), columns: columns.into_iter().map(|(name, values)| (name.into(), values)).collect() }
    }

    /// Each trade with each rule's sign. Its `side` is the best that is known, so the file opens as prices with their order flow.
    pub fn signed(tapes: &[Signed]) -> Self {
        let rows = || tapes.iter().flat_map(|own| (0..own.tape.times.len()).map(move |row| (own, row)));
        let numbers = |column: fn(&Tape) -> &Vec<f64>| {
            Values::Numbers(rows().map(|(own, row)| column(&own.tape).get(row).copied().unwrap_or(f64::NAN)).collect())
        };
        let symbol = |tape: &Tape| if tape.symbol.is_empty() { tape.name.clone() } else { tape.symbol.clone() };
        let word = |(own, row): (&Signed, usize)| match own.best_side(row) {
            1 => "buy".into(),
            -1 => "sell".into(),
            _ => String::new(),
        };
        let mut columns: Vec<(String, Values)> = vec![
            (
                "time".into(),
                Values::Times(rows().map(|(own, row)| own.tape.zone.wall(own.tape.times[row])).collect(), true),
            ),
            ("symbol".into(), Values::Texts(rows().map(|(own, _)| symbol(&own.tape)).collect())),
            ("price".into(), numbers(|tape| &tape.price)),
            ("size".into(), numbers(|tape| &tape.size)),
            ("bid".into(), numbers(|tape| &tape.quotes.bid)),
            ("ask".into(), numbers(|tape| &tape.quotes.ask)),
            ("side".into(), Values::Texts(rows().map(word).collect())),
        ];
        for rule in tapes.iter().take(1).flat_map(|own| own.signs.keys()) {
            let signs = rows().map(|(own, row)| f64::from(own.signs[rule][row]));
            columns.push((format!("by_{}", rule.key().replace('-', "_")), Values::Numbers(signs.collect())));
        }
        Self { rows: rows().count(), columns }
    }
}
