//! `journal enter` and `journal correct`.

use crate::{
    cli::{
        context::Context,
        import_options::{finite, positive},
        print,
        stop::Stop,
    },
    engine::{
        Inputs, Loaded,
        journal::{NewFill, correct as correct_fill},
    },
    import::typed_time,
    journal::{FillChange, Journal},
    market::{Fill, MINUTE, Notice, SECOND, Side, WallTime},
};

#[derive(clap::Args)]
pub struct EnterArgs {
    /// Like 2025-03-14 or "2025-03-14 10:30"
    #[arg(value_parser = time)]
    time: WallTime,
    /// buy or sell
    #[arg(value_parser = side)]
    side: Side,
    #[arg(value_parser = positive)]
    quantity: f64,
    #[arg(value_name = "SYMBOL")]
    ticker: String,
    #[arg(value_parser = finite, allow_negative_numbers = true)]
    price: f64,
    #[arg(long, value_parser = finite, allow_negative_numbers = true)]
    fee: Option<f64>,
    /// Needed where the symbol is traded in several
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("change").required(true).multiple(true))]
pub struct CorrectArgs {
    #[arg(value_name = "SYMBOL")]
    ticker: String,
    /// The fill's date, or its date and time
    #[arg(value_parser = time)]
    when: WallTime,
    /// Which of several fills at that time, from 1
    #[arg(long, value_name = "N")]
    nth: Option<usize>,
    #[arg(long, group = "change", value_parser = time)]
    time: Option<WallTime>,
    /// buy or sell
    #[arg(long, group = "change", value_parser = side)]
    side: Option<Side>,
    #[arg(long, group = "change", value_parser = positive)]
    quantity: Option<f64>,
    #[arg(long, group = "change", value_parser = finite, allow_negative_numbers = true)]
    price: Option<f64>,
    #[arg(long, group = "change", value_parser = finite, allow_negative_numbers = true)]
    fee: Option<f64>,
    /// Leave the fill out
    #[arg(long, group = "change", conflicts_with_all = ["time", "side", "quantity", "price", "fee"])]
    delete: bool,
}

fn time(text: &str) -> Result<WallTime, &'static str> {
    typed_time(text).ok_or("write a time like 2025-03-14 or \"2025-03-14 10:30\"")
}

fn side(text: &str) -> Result<Side, &'static str> {
    Side::BOTH.into_iter().find(|side| side.action().eq_ignore_ascii_case(text)).ok_or("write buy or sell")
}

impl EnterArgs {
    pub fn fill(&self) -> NewFill {
        NewFill {
            time: self.time,
            symbol: self.ticker.clone(),
            side: self.side,
            quantity: self.quantity,
            price: self.price,
            fee: self.fee,
            account: self.account.clone(),
        }
    }
}

fn described(fill: &Fill) -> String {
    let price = fill.price.map_or(String::new(), |price| format!(" at {price}"));
    format!("{} {} {} {}{price}", fill.label(), fill.side.action(), fill.quantity, fill.symbol)
}

pub fn correct(context: &Context, journal: &Journal, args: &CorrectArgs) -> Result<String, Stop> {
    let trades = Loaded::new(&context.engine, &Inputs::of_journal(journal)?, context.timings).whole()?.trades;
    let symbol = trades.choose_symbol(Some(&args.ticker), "")?;
    let when = args.when;
    let is_then = |fill: &Fill| match when.time_of_day() {
        0 => fill.time.midnight() == when,
        clock if clock % MINUTE == 0 => (when..when.plus(MINUTE)).contains(&fill.time),
        clock if clock % SECOND == 0 => (when..when.plus(SECOND)).contains(&fill.time),
        _ => fill.time == when,
    };
    let fills: Vec<Fill> = trades.fills_taken_as(symbol).into_iter().filter(is_then).collect();
    let chosen = match (fills.as_slice(), args.nth) {
        ([], _) => {
            return Err(Notice::warning(format!("The journal has no fill of {} at that time.", args.ticker)).into());
        }
        ([only], None) => Some(only),
        (_, nth) => nth.and_then(|nth| fills.get(nth.checked_sub(1)?)),
    };
    let Some(fill) = chosen else {
        for (index, fill) in fills.iter().enumerate() {
            print::aside(&format!("{}: {}", index + 1, described(fill)));
        }
        return Err(Stop::BadUsage("Choose one of these fills with --nth.".into()));
    };
    let change = FillChange {
        is_deleted: args.delete,
        time: args.time.map(WallTime::date_time),
        side: args.side,
        quantity: args.quantity,
        price: args.price,
        fee: args.fee,
    };
    correct_fill(journal, &trades, fill, change)?;
    Ok(format!("{} {}.", if args.delete { "Deleted" } else { "Corrected" }, described(fill)))
}
