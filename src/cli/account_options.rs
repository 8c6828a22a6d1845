//! What the commands on a whole account share: its files, its prices and its filter.

use std::path::PathBuf;

use super::{
    context::{Context, with_progress},
    print,
    stop::Stop,
};
use crate::{
    account::{Annotations, Filter, Selection},
    engine::{Account, AccountRequest, Loaded, annotations},
    import::{Kind, Settings},
    market::{Notice, Side, Sides},
    report,
    workspace::Home,
};

#[derive(clap::Args)]
pub struct AccountArgs {
    /// A broker's exports [default: the journal]
    pub trades: Vec<PathBuf>,
    /// A file of prices, or a folder whose file names name the symbols
    #[arg(long, value_name = "FILE_OR_FOLDER")]
    pub prices: Option<PathBuf>,
    /// Only the trades of this account; give several for several
    #[arg(long = "account", value_name = "NAME", help_heading = "Filter")]
    pub accounts: Vec<String>,
    /// Only the trades of this side
    #[arg(long, help_heading = "Filter")]
    pub side: Option<Sides>,
    /// Only the trades with this tag; give several for any of them
    #[arg(long = "tag", value_name = "TAG", help_heading = "Filter")]
    pub tags: Vec<String>,
}

/// An account under the filter, with all that was said about it.
pub struct Selected {
    pub loaded: Loaded,
    pub account: Account,
    pub annotations: Annotations,
    pub selection: Selection,
    pub notices: Vec<Notice>,
}

impl Context<'_> {
    /// With fills on their bars, and no review of each symbol.
    pub fn account(&self, args: &AccountArgs) -> Result<Selected, Stop> {
        self.select(args, true)
    }

    pub fn reviewed_account(&self, args: &AccountArgs) -> Result<Selected, Stop> {
        self.select(args, false)
    }

    fn select(&self, args: &AccountArgs, skips_reviews: bool) -> Result<Selected, Stop> {
        let loaded = if args.trades.is_empty() { self.load_journal()? } else { self.load(None, &args.trades)? };
        let wanted = loaded.inputs.symbol.as_deref();
        let choose = |wanted: &str| {
            // A symbol that was bought before the record began may have only its dividends in it.
            let with_cash = loaded.trades.cash.iter().find(|cash| cash.symbol.eq_ignore_ascii_case(wanted));
            let traded = loaded.trades.choose_symbol(Some(wanted), "");
            traded.or_else(|unknown| with_cash.map(|cash| &*cash.symbol).ok_or(unknown))
        };
        let symbol = wanted.map(choose).transpose()?;
        let request = AccountRequest {
            symbol: symbol.map(String::from),
            dates: self.shared.policy.dates(),
            price_folder: args.prices.clone(),
            price_settings: Settings { symbol: None, ..self.shared.import.settings(Some(Kind::Prices)) },
            policy: self.shared.policy.choice()?,
            rules_on_chart: None,
            skips_reviews,
        };
        let work = || with_progress(|progress| Account::new(&self.engine, &loaded, &request, progress));
        let account = self.timings.time("match", work)?;
        if let Some(question) = account.refusal() {
            return Err(question.clone().into());
        }
        for name in &args.accounts {
            let of_fills = loaded.trades.fills.iter().map(|fill| &fill.account);
            let mut known = of_fills.chain(loaded.trades.cash.iter().map(|cash| &cash.account));
            if !known.any(|account| account.eq_ignore_ascii_case(name)) {
                return Err(Stop::BadUsage(format!("--account names {name}, which is in none of the files.")));
            }
        }
        let filter = Filter {
            accounts: args.accounts.clone(),
            dates: request.dates,
            side: match args.side {
                Some(Sides::Long) => Some(Side::Long),
                Some(Sides::Short) => Some(Side::Short),
                Some(Sides::Both) | None => None,
            },
            tags: args.tags.iter().map(|tag| tag.trim().to_lowercase()).collect(),
            ..Filter::default()
        };
        let home = Home::of_user();
        let kept = home.notes().and_then(|notebook| Ok((notebook, home.journal().plans()?)));
        // A damaged journal is no reason to refuse other files.
        let (notebook, plans) = if args.trades.is_empty() { kept? } else { kept.unwrap_or_default() };
        let annotations = annotations(&account.pool, &notebook, &plans);
        let selection = Selection::new(account.pool.clone(), filter, &annotations);
        let notices = print::notices([loaded.notices(), report::account_notices(&account)].concat());
        Ok(Selected { loaded, account, annotations, selection, notices })
    }
}
