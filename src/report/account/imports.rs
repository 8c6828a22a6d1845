//! Whether each export's reading agrees with the export itself.

use std::{collections::HashMap, sync::Arc};

use crate::{
    import::{Agreement, Basis, Check, Totals, TradeFile},
    market::{
        Fill,
        format::{self, counted},
    },
    report::{Cell, Table, Tone},
};

/// What follows the file's name.
pub fn check_verdict(file: &TradeFile) -> String {
    let both_totals = |check: &Check| {
        let pair = |totals: &Totals| {
            let [computed, stated] = [totals.computed, totals.stated].map(|sum| format::money_in(sum, totals.currency));
            format!("{computed} against {stated}")
        };
        let pairs: Vec<String> = check.totals.iter().map(pair).collect();
        format!("its own {}{} ({})", check.basis.noun(), what_is_summed(file, check), pairs.join("; "))
    };
    let listed = |differs: bool| {
        let checks = file.checks.iter().filter(|check| (check.differing > 0) == differs);
        checks.map(both_totals).collect::<Vec<_>>().join(" and ")
    };
    match file.agreement() {
        Agreement::Agrees => format!("agrees with {}{}", listed(false), rounding_remark(file)),
        Agreement::Differs => format!("differs from {}", listed(true)),
        Agreement::Unchecked => "is unchecked: it states no value or profit to compare with".into(),
    }
}

/// Rows that each agree may still add up to another sum.
fn rounding_remark(file: &TradeFile) -> &'static str {
    let mut totals = file.checks.iter().flat_map(|check| &check.totals);
    let is_apart = totals.any(|totals| (totals.computed - totals.stated).abs() > 0.015);
    if is_apart { ", within the rounding of its rows" } else { "" }
}

/// Why a check's figure need not be the account's net result.
fn what_is_summed(file: &TradeFile, check: &Check) -> &'static str {
    match (check.basis, check.totals.as_slice()) {
        (Basis::Values, _) => " of sales less purchases",
        (Basis::Profits, [totals]) if is_before_fees(&file.fills, totals.computed) => " before fees",
        _ => "",
    }
}

/// Whether a profit lies much nearer to what the fills made from flat to flat than their fees would leave it.
fn is_before_fees(fills: &[Fill], profit: f64) -> bool {
    #[derive(Default)]
    struct Open {
        held: f64,
        cash: f64,
        fees: f64,
    }
    let mut by_symbol: HashMap<&str, Open> = HashMap::new();
    let mut gross = 0.0;
    let mut fees = 0.0;
    for fill in fills {
        let open = by_symbol.entry(&fill.symbol).or_default();
        let bought = fill.side.sign() * fill.quantity;
        open.held += bought;
        open.cash -= bought * fill.price.unwrap_or(f64::NAN) * fill.multiplier;
        open.fees += fill.fee.unwrap_or(0.0);
        if open.held.abs() <= 1e-9 * fill.quantity {
            gross += open.cash;
            fees += open.fees;
            *open = Open::default();
        }
    }
    (profit - gross).abs() < 0.1 * fees.abs()
}

pub fn check_sentence(file: &TradeFile) -> String {
    format!("{} {}.", file.name, check_verdict(file))
}

fn tone(agreement: Agreement) -> Tone {
    match agreement {
        Agreement::Agrees => Tone::Good,
        Agreement::Differs => Tone::Bad,
        Agreement::Unchecked => Tone::Muted,
    }
}

/// The worst that can be said of some exports, in a few words.
pub fn checks_summary(files: &[Arc<TradeFile>]) -> (String, Tone) {
    let count = |agreement| files.iter().filter(|file| file.agreement() == agreement).count();
    let worst = [Agreement::Differs, Agreement::Unchecked].into_iter().find(|agreement| count(*agreement) > 0);
    let of_all = |agreement| format!("{} of {}", count(agreement), counted(files.len(), "export"));
    let text = match (worst, files.len()) {
        (None, 1) => "✓ Agrees with the broker's own figures".into(),
        (None, 2) => "✓ Both exports agree with their own figures".into(),
        (None, all) => format!("✓ All {all} exports agree with their own figures"),
        (Some(Agreement::Differs), 1) => "⚠ Differs from the broker's own figures".into(),
        (Some(Agreement::Differs), _) => format!("⚠ Differences in {}", of_all(Agreement::Differs)),
        (Some(_), 1) => "The export has no totals to check".into(),
        (Some(_), all) if count(Agreement::Unchecked) == all => "The exports have no totals to check".into(),
        (Some(_), _) => format!("✓ {} agree; the rest have no totals", of_all(Agreement::Agrees)),
    };
    (text, tone(worst.unwrap_or(Agreement::Agrees)))
}

pub fn imports_table(files: &[Arc<TradeFile>]) -> Table {
    let row = |file: &Arc<TradeFile>| {
        let word = match file.agreement() {
            Agreement::Agrees => "agrees",
            Agreement::Differs => "differs",
            Agreement::Unchecked => "unchecked",
        };
        let [first, last] = [file.fills.first(), file.fills.last()].map(|fill| fill.map(|fill| fill.time.label(false)));
        vec![
            Cell::text(&file.name),
            Cell { tone: tone(file.agreement()), ..Cell::text(word).hinted(check_sentence(file)) },
            Cell::count(file.fills.len()),
            Cell::text(first.unwrap_or_default()),
            Cell::text(last.unwrap_or_default()),
        ]
    };
    Table::new("Exports", ["File", "Check", "Fills", "From", "To"], files.iter().map(row))
}
