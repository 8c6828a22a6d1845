//! One round trip in a trader's words: its card, its plan, and how it stood at some bar.

use crate::{
    journal::{Plan, Plans},
    market::{DAY, Fill, HOUR, Instrument, MINUTE, Note, Notebook, SECOND, Side, format, listing_name},
    report::{Titled, account::short_result},
    review::{Outlook, Position, Record, Review, RoundTrip, Study, TripOutcome},
};

/// A card lists this many fills at most.
const MOST_FILLS: usize = 6;

pub fn written_r(r_multiple: f64) -> String {
    format!("{} R", format::signed(format::grouped(r_multiple, 1)))
}

pub fn written_duration(nanos: i64) -> String {
    match nanos {
        ..MINUTE => format!("{} s", nanos / SECOND),
        _ if nanos < 2 * HOUR => format!("{} min", nanos / MINUTE),
        _ if nanos < DAY => format!("{} h", format::significant(nanos as f64 / HOUR as f64, 2)),
        _ => format::counted((nanos as f64 / DAY as f64).round() as usize, "day"),
    }
}

/// From its first fill to its last; `None` while it is open.
pub fn time_held(record: &Record, trip: &RoundTrip) -> Option<i64> {
    Some((record.time(trip.exit_fill?).0 - record.time(trip.entry_fill).0).max(0))
}

/// A round trip's fills within the range, in order, as indices into the ledger's.
fn fills_of(record: &Record, trip: &RoundTrip) -> Vec<usize> {
    let lots = trip.positions.iter().map(|position| &record.lots[*position]);
    let mut fills: Vec<usize> = lots.flat_map(|lot| [Some(lot.opened_by), lot.closed_by]).flatten().collect();
    fills.sort_unstable();
    fills.dedup();
    fills
}

/// The fills that a round trip's note and plan may be on. A reversal belongs to the round trip that it opens.
fn own_fills<'a>(record: &'a Record, trip: &RoundTrip) -> impl Iterator<Item = &'a Fill> + use<'a> {
    let mut fills = fills_of(record, trip);
    let opens_another = |fill: &mut usize| record.trips.binary_search_by_key(fill, |other| other.entry_fill).is_ok();
    fills.pop_if(|last| Some(*last) == trip.exit_fill && opens_another(last));
    if !trip.has_entry() {
        fills.insert(0, trip.first_fill);
    }
    fills.into_iter().map(|fill| record.fill(fill))
}

pub fn note_of(record: &Record, trip: &RoundTrip, notebook: &Notebook) -> Option<Note> {
    if notebook.keys().next().is_none() { None } else { notebook.of_trip(own_fills(record, trip)) }
}

/// The fill that a round trip's plan is on or would be on, and that plan in the prices of its day.
pub fn kept_plan<'a>(record: &'a Record, trip: &RoundTrip, plans: &Plans) -> (&'a Fill, Plan) {
    let found = if plans.by_fill.is_empty() { None } else { plans.of_trip(own_fills(record, trip)) };
    found.unwrap_or((record.fill(trip.first_fill), Plan::default()))
}

/// In the chart's prices, so after any splits. What the user has not set comes from the file, then from the symbol's default.
pub fn plan_of(record: &Record, trip: &RoundTrip, plans: &Plans) -> Plan {
    let first = &record.ledger().fills[trip.first_fill];
    let (_, own) = kept_plan(record, trip, plans);
    let placement = record.placed.placements[trip.first_fill];
    let adjusted = |price: Option<f64>| price.map(|price| price / first.split_ratio());
    let mut plan = Plan { stop: adjusted(own.stop.or(first.fill.stop)), target: adjusted(own.target) };
    if !plans.defaults.is_empty() {
        let by_root = || plans.defaults.get(&Instrument::of_fill(&first.fill).root);
        let by_listing = first.fill.currency.and_then(|own| plans.defaults.get(&listing_name(&first.fill.symbol, own)));
        let default =
            by_listing.or(plans.defaults.get(&*first.fill.symbol)).or_else(by_root).copied().unwrap_or_default();
        let default = default.for_entry(trip.side, first.price);
        plan = Plan { stop: plan.stop.or(default.stop), target: plan.target.or(default.target) };
    }
    let on_bars = |price: Option<f64>| price.map(|price| placement.on_bars(price));
    Plan { stop: on_bars(plan.stop), target: on_bars(plan.target) }
}

/// A result over the most that reaching the stop would have lost. A stop on the winning side of the entry risks nothing.
pub fn r_multiple(record: &Record, trip: &RoundTrip, plan: Plan, profit: f64) -> Option<f64> {
    let stop = record.placed.placements[trip.first_fill].as_traded(plan.stop?);
    let risk = record.ledger().largest_risk(trip.positions.iter().map(|index| &record.lots[*index]), stop);
    (risk > 0.0).then(|| profit / risk)
}

/// A position as it stood at the close of `now`, a bar of the series; `None` if it had not opened.
pub fn as_of(study: &Study, position: &Position, now: usize) -> Option<Position> {
    let bar = now.checked_sub(study.range.start).filter(|bar| *bar >= position.open_bar)?;
    if position.close_bar <= bar {
        return Some(*position);
    }
    // Its cost includes the fee of a fill that is still to come.
    Some(Position { is_open: true, close_bar: bar, close_price: study.close()[bar], cost: 0.0, ..*position })
}

/// What some positions amount to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// The result of those that have closed, and of those still open.
    pub closed: f64,
    pub open: f64,
    /// Negative for a short.
    pub held: f64,
    /// What all of them were worth when they opened.
    pub paid: f64,
}

impl Standing {
    pub fn of(positions: impl IntoIterator<Item = Position>) -> Self {
        let mut standing = Self::default();
        for position in positions {
            standing.paid += position.quantity * position.multiplier * position.open_price;
            if position.is_open {
                standing.open += position.net_profit();
                standing.held += position.side.sign() * position.quantity;
            } else {
                standing.closed += position.net_profit();
            }
        }
        standing
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TradeCard {
    pub side: Side,
    pub profit: f64,
    pub title: String,
    pub result: String,
    pub when: String,
    pub fills: Vec<String>,
    pub excursions: String,
    /// What the policy allowed from that entry.
    pub sentence: String,
    pub note: String,
    pub tags: String,
}

fn signed_percent(rate: f64) -> String {
    format::signed(format::percent(rate))
}

impl TradeCard {
    /// With `hides_money` it names no amount and no quantity.
    pub fn new(review: &Review, index: usize, notebook: &Notebook, plan: Plan, hides_money: bool) -> Option<Self> {
        let (record, _) = review.traded()?;
        let trip = record.trips.get(index)?;
        let outcome = review.outcome(index);
        let share = r_multiple(record, trip, plan, outcome.net_profit)
            .map_or_else(|| signed_percent(outcome.net_return), written_r);
        let side = trip.side.title();
        let money = short_result(outcome.net_profit, record.ledger().currency());
        let note = note_of(record, trip, notebook).unwrap_or_default();
        let opened = record.placed.label(trip.entry_fill);
        Some(Self {
            side: trip.side,
            profit: outcome.net_profit,
            title: if hides_money { side.into() } else { format!("{side} {}", format::quantity(trip.largest)) },
            result: if hides_money { share } else { format!("{money} · {share}") },
            when: match time_held(record, trip) {
                Some(0) => opened,
                Some(held) => format!("{opened}, held {}", written_duration(held)),
                None => format!("{opened}, still open"),
            },
            fills: fill_lines(&review.study, record, trip, hides_money),
            excursions: format!("At worst {}, at best {}", signed_percent(outcome.worst), signed_percent(outcome.best)),
            sentence: policy_sentence(review, trip) + &stop_sentence(record, trip, &outcome, plan),
            note: note.text,
            tags: note.tags,
        })
    }
}

fn fill_lines(study: &Study, record: &Record, trip: &RoundTrip, hides_money: bool) -> Vec<String> {
    let fills = fills_of(record, trip);
    let first_day = record.time(trip.entry_fill).day();
    let is_within_a_date =
        fills.iter().all(|fill| record.fill(*fill).has_clock && record.time(*fill).day() == first_day);
    let line = |index: &usize| {
        let adjusted = &record.ledger().fills[*index];
        let verb = if adjusted.fill.side == Side::Long { "Bought" } else { "Sold" };
        let quantity = if hides_money { String::new() } else { format!(" {}", format::quantity(adjusted.quantity)) };
        let price = format::grouped(adjusted.price, study.price_decimals());
        let when = if is_within_a_date { record.time(*index).written("%H:%M:%S") } else { record.placed.label(*index) };
        format!("{when}   {verb}{quantity} at {price}")
    };
    if fills.len() <= MOST_FILLS {
        return fills.iter().map(line).collect();
    }
    let mut lines: Vec<String> = fills[..MOST_FILLS - 2].iter().map(line).collect();
    lines.push(format!("{} more fills", fills.len() - MOST_FILLS + 1));
    lines.extend(fills.last().map(line));
    lines
}

fn policy_sentence(review: &Review, trip: &RoundTrip) -> String {
    if !trip.has_entry() {
        return "It opened before the reviewed dates, so its entry is not judged.".into();
    }
    if !review.opportunity.deadlines.is_within_hours(trip.open_bar.0) {
        return "It opened outside the policy's hours.".into();
    }
    let activity = &review.opportunity.activity[trip.side];
    let potential = activity.potential[trip.open_bar.0];
    let side = trip.side.key();
    let minimum = review.policy().minimum();
    let room = match review.policy().min_return_points {
        Some(_) => {
            let points = potential * review.study.close()[trip.open_bar.0];
            format!("{} pt", format::grouped(points, review.study.price_decimals()))
        }
        None => format::percent(potential),
    };
    match activity.outlook(trip.open_bar.0) {
        Outlook::Positive => format!("A {side} from here had room to earn {room}."),
        Outlook::Undecided => {
            format!("The prices end before it is known whether a {side} from here could earn {minimum}.")
        }
        Outlook::Negative if potential > 0.0 => {
            format!("No {side} from here could earn {minimum}: it had room for {room}.")
        }
        Outlook::Negative => format!("No {side} from here could earn {minimum} before the policy forced it out."),
    }
}

/// Empty unless the price reached the planned stop and the trade was not closed there.
fn stop_sentence(record: &Record, trip: &RoundTrip, outcome: &TripOutcome, plan: Plan) -> String {
    let Some(stop) = plan.stop else { return String::new() };
    let first_price = record.positions[trip.positions[0]].open_price;
    let to_stop = trip.side.sign() * (stop - first_price) / first_price;
    match r_multiple(record, trip, plan, outcome.gross_profit) {
        Some(r) if r < -1.05 => {
            format!(" You held past your stop, which cost {} R more.", format::grouped(-1.0 - r, 1))
        }
        Some(r) if r > -0.95 && outcome.worst < to_stop => " The price went through your stop, and came back.".into(),
        _ => String::new(),
    }
}
