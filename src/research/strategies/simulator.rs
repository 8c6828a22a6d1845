//! Signals become fills: at the next bar's open, or wherever an exit rule is met first.
//!
//! It goes from one signal to the next, so a run costs little more than its trades.

use std::ops::Range;

use super::{
    Now, Simulated, Size, StrategyConfig,
    account::{Halted, SimulatedAccount},
    simulated::Change,
};
use crate::{
    exits::{ATR_PERIOD, BarFill, Entry, Exit, ExitRules, Reason, Scale, Unit},
    indicators::atr::atr,
    market::{BySide, Effect, Series, SeriesBar},
    research::rules::{Signals, Target},
    review::Units,
};

const READ_AHEAD: usize = 512;

/// A target for each close of a range.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub targets: Vec<Target>,
    /// Orders fill at the close that decides them, which only hindsight can do.
    pub is_immediate: bool,
}

impl Plan {
    pub fn new(targets: Vec<Target>) -> Self {
        Self { targets, is_immediate: false }
    }
}

pub fn simulate(series: &Series, range: Range<usize>, plan: &Plan, config: &StrategyConfig) -> Simulated {
    let signals = Signals::of_targets(&plan.targets, range.start, config.sides);
    Simulator::new(series, range, config).run(&signals, plan.is_immediate, config)
}

/// What all runs on the same bars share.
pub struct Simulator<'a> {
    series: &'a Series,
    range: Range<usize>,
    tick: Option<f64>,
    /// Empty unless some exit is measured in it.
    atr: Vec<f64>,
    /// That of a contract where the size is a quantity. Other sizes are in money, and trade fractional units.
    multiplier: f64,
}

impl<'a> Simulator<'a> {
    pub fn new(series: &'a Series, range: Range<usize>, config: &StrategyConfig) -> Self {
        let units = || Units::new(series, &series.close()[range.clone()], None);
        Self {
            series,
            tick: config.exits.uses(Unit::Ticks).then(|| units().tick),
            atr: if config.exits.uses(Unit::Atr) { atr(series, ATR_PERIOD) } else { Vec::new() },
            multiplier: if matches!(config.size, Size::Quantity(_)) { units().multiplier } else { 1.0 },
            range,
        }
    }

    /// `config` is the one that it was made for, or one setting of that.
    pub fn run(&self, signals: &Signals, is_immediate: bool, config: &StrategyConfig) -> Simulated {
        let mut exits = config.exits.rules();
        exits.flat_overnight &= self.series.interval().is_intraday();
        let trader = Trader {
            simulator: self,
            signals,
            config,
            exits,
            lag: usize::from(!is_immediate),
            account: SimulatedAccount::new(self.series, config, self.multiplier),
            target: None,
            lot: None,
            changes: Vec::new(),
            marked: self.range.start,
            next_leave: BySide::default(),
        };
        trader.run()
    }

    /// Whether the file ends earlier in its day than the day before ended.
    fn ends_within_a_day(&self) -> bool {
        let series = self.series;
        let clock = |bar: SeriesBar| series.wall(bar).0 - series.day(bar).0;
        let day_before_ends = series.first_from_day(series.day(series.last())).checked_sub(1);
        day_before_ends.is_none_or(|bar| clock(series.last()) < clock(SeriesBar(bar)))
    }
}

/// One run.
struct Trader<'a> {
    simulator: &'a Simulator<'a>,
    signals: &'a Signals,
    config: &'a StrategyConfig,
    exits: ExitRules,
    /// The bars from a signal to its fill.
    lag: usize,
    account: SimulatedAccount<'a>,
    target: Target,
    /// The position that the exit rules watch.
    lot: Option<Entry>,
    changes: Vec<Change>,
    /// The account is known to be sound at the closes before this one.
    marked: usize,
    /// The last signal to leave that was found, so that a far one is not searched for again after each stop.
    next_leave: BySide<Option<usize>>,
}

impl Trader<'_> {
    fn run(mut self) -> Simulated {
        let Simulator { range, multiplier, .. } = self.simulator;
        let halted = self.follow_signals().err();
        if let Some(Halted { bar, .. }) = halted {
            self.aim(None, bar);
            for bar in bar + 1..range.end {
                self.account.trade(None, bar, self.quote(bar), None);
            }
        }
        let position = self.account.side();
        let is_pending = self.target != position && self.lag > 0;
        let next_order = self.target.or(position.map(|side| side.opposite())).filter(|_| is_pending);
        Simulated {
            range: range.clone(),
            multiplier: *multiplier,
            deals: self.account.deals,
            changes: self.changes,
            cut_orders: self.account.cut_orders,
            halted,
            now: Now { position, target: self.target, next_order },
        }
    }

    fn follow_signals(&mut self) -> Result<(), Halted> {
        let end = self.simulator.range.end;
        let mut from = self.simulator.range.start;
        let mut read_until = from;
        while from < end {
            let decision = self.next_decision(from);
            if decision >= read_until && decision - from < READ_AHEAD / 8 {
                read_until = self.read_opens_from(decision);
            }
            if let Some(exit) = self.exit_by(decision.min(end - 1)) {
                self.mark_before(exit.bar)?;
                self.aim(None, exit.bar);
                self.account.trade(None, exit.bar, exit.price, None);
                // The close of that bar may enter again.
                from = from.max(exit.bar);
            } else if decision < end {
                self.decide(decision)?;
                from = decision + 1;
            } else {
                break;
            }
        }
        self.mark_before(end)
    }

    /// Where orders come often, fetching the next opens together is quicker than waiting on memory for each.
    fn read_opens_from(&self, bar: usize) -> usize {
        let opens = self.simulator.series.bars().open.iter().skip(bar).take(READ_AHEAD);
        std::hint::black_box(opens.step_by(8).sum::<f64>());
        bar + READ_AHEAD
    }

    /// The first close from `from` on that gives an order, or the end of the range.
    fn next_decision(&mut self, from: usize) -> usize {
        let end = self.simulator.range.end;
        // An order that the volume cut short is tried again in each bar.
        if self.target != self.account.side() {
            return from;
        }
        let search = || self.signals.next_change(self.target, from..end).unwrap_or(end);
        let Some(side) = self.target else { return search() };
        let next = self.next_leave[side].filter(|bar| *bar >= from).unwrap_or_else(search);
        self.next_leave[side] = Some(next);
        next
    }

    /// Where an exit rule closes the position, if one does by the close of `last_bar`.
    fn exit_by(&self, last_bar: usize) -> Option<Exit> {
        let lot = self.lot.as_ref()?;
        let series = self.simulator.series;
        let mut exit = self.exits.exit(series, lot, None, last_bar)?;
        // The end of the file is not the end of its day.
        if exit.reason == Reason::Time && exit.bar == series.last().0 && self.simulator.ends_within_a_day() {
            exit = ExitRules { flat_overnight: false, ..self.exits }.exit(series, lot, None, last_bar)?;
        }
        (exit.reason != Reason::Open).then_some(exit)
    }

    fn decide(&mut self, close: usize) -> Result<(), Halted> {
        let Simulator { series, range, tick, atr, .. } = self.simulator;
        let bar = close + self.lag;
        let mut scale = Scale { tick: *tick, ..Scale::default() };
        let needs_atr = !atr.is_empty() && self.config.exits.uses(Unit::Atr);
        if needs_atr {
            scale = scale.with_atr_before(bar, atr);
        }
        // Without the ATR that its exits need, a signal to enter is none.
        let can_enter = !needs_atr || scale.atr.is_some();
        let target = self.signals.target_after(self.target, close);
        self.mark_before(bar)?;
        self.aim(target.filter(|_| can_enter || target == self.target), close);
        if bar == range.end || self.target == self.account.side() {
            return Ok(());
        }
        let quoted = self.quote(bar);
        let risk = self.config.exits.risks().first();
        let risk_at = |price: f64| risk.and_then(|risk| Some(risk.size * scale.of(risk.unit, price)?));
        self.account.trade(self.target, bar, quoted, risk_at(quoted));
        if let Some(deal) = self.account.deals.last().filter(|deal| deal.bar == bar && deal.effect == Effect::Open)
            && !self.exits.is_empty()
        {
            let fill = BarFill { bar, price: deal.price, is_at_open: self.lag > 0 && series.open(bar).is_some() };
            self.lot = Some(Entry { side: deal.side, fill, scale: Scale { risk: risk_at(deal.price), ..scale } });
        }
        Ok(())
    }

    /// The price that an order gets in a bar.
    fn quote(&self, bar: usize) -> f64 {
        let series = self.simulator.series;
        series.open(bar).filter(|_| self.lag > 0).unwrap_or(series.close()[bar])
    }

    fn aim(&mut self, target: Target, close: usize) {
        if target != self.target {
            self.target = target;
            self.lot = None;
            self.changes.push(Change { close, target });
        }
    }

    fn mark_before(&mut self, bar: usize) -> Result<(), Halted> {
        let bars = self.marked..bar;
        self.marked = self.marked.max(bar);
        self.account.halt_in(bars).map_or(Ok(()), Err)
    }
}
