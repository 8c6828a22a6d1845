//! One file at a time: every kind is read alike, and every doubt is a question.

use std::fmt::Write;

use hindsight::{
    import::{Fault, ImportError, Imported, Importer, PriceFile, Role, Settings, Source, TradeFile},
    market::{DateOrder, Decimal, Interval, MINUTE, SeriesBar, Side, WallTime},
    workspace::Home,
};
use proptest::prelude::*;

use crate::support::{Folder, assert_near, project_file, seeded};

fn fixtures(kind: &str) -> Vec<Source> {
    let files: Vec<Source> = std::fs::read_dir(project_file("tests/fixtures").join(kind))
        .unwrap()
        .map(|entry| Source::file(entry.unwrap().path()))
        .collect();
    assert!(files.len() > 20);
    files
}

fn prices_with(text: impl AsRef<[u8]>, settings: Settings) -> Result<PriceFile, ImportError> {
    let folder = Folder::new();
    Importer::default().prices(&Source { settings, ..folder.source("p.csv", text) })
}

fn prices(text: &str) -> Result<PriceFile, ImportError> {
    prices_with(text, Settings::default())
}

fn trades(text: &str) -> Result<TradeFile, ImportError> {
    let folder = Folder::new();
    Importer::default().trades(&folder.source("t.csv", text))
}

fn times(file: &PriceFile) -> Vec<String> {
    (0..file.series.count()).map(|bar| file.series.iso(SeriesBar(bar))).collect()
}

#[test]
fn every_kind_of_price_file_gives_the_same_bars() {
    for source in fixtures("prices") {
        let name = source.origin.name();
        let Ok(Imported::Prices(file)) =
            Importer::default().inspect(&source, None).result.inspect_err(|error| panic!("{error}"))
        else {
            panic!("{name} was taken for trades")
        };
        assert_eq!(file.series.close(), [1210.5, 1225.25, 1198.75], "{name}");
        assert_eq!(times(&file), ["2024-03-13", "2024-03-14", "2024-03-15"], "{name}");
    }
}

#[test]
fn every_kind_of_trade_file_gives_the_same_fills() {
    for source in fixtures("trades") {
        let name = source.origin.name();
        let Ok(Imported::Trades(file)) =
            Importer::default().inspect(&source, None).result.inspect_err(|error| panic!("{error}"))
        else {
            panic!("{name} was taken for prices")
        };
        let notices = file.notices.clone();
        let trades = hindsight::import::MergedTrades::new(vec![file], hindsight::import::Answers::default());
        let fills = trades
            .choose_symbol(Some("ACME"), "")
            .map(|symbol| trades.fills_taken_as(symbol))
            .unwrap_or_else(|notice| panic!("{name}: {notice}"));
        let got: Vec<_> = fills
            .iter()
            .map(|fill| (fill.time.label(false), fill.side, fill.quantity, fill.price, fill.multiplier))
            .collect();
        assert_eq!(
            got,
            [
                ("2024-03-14".into(), Side::Long, 10.0, Some(100.5), 1.0),
                ("2024-03-15".into(), Side::Short, 10.0, Some(103.25), 1.0)
            ],
            "{name}"
        );
        let fees: f64 = fills.iter().filter_map(|fill| fill.fee).sum();
        assert!((fees - if name.contains("fees") { 3.0 } else { 0.0 }).abs() < 0.005, "{name} has fees of {fees}");
        assert!(notices.iter().all(|notice| notice.is_remark), "{name}: {notices:?}");
    }
}

#[test]
fn times_are_read_in_every_form() {
    let forms = [
        "2024-03-14T21:05:09",
        "2024-03-14 21:05:09.000+01:00",
        "2024/3/14 9:05:09 PM",
        "14.03.2024 21:05:09.000 GMT+0300",
        "03/14/24 21:05:09 EDT",
        "Thu, 14 Mar 2024 21:05:09 +0000",
        "\"March 14th, 2024 9:05:09 pm\"",
        "14 de marzo de 2024 21:05:09",
        "14-Mär-24 21:05:09",
        "20240314 210509",
        "20240314210509",
        "２０２４年３月１４日 21:05:09",
        "45365.87857639",
        "1710450309",
        "1710450309000",
        "1.710450309e15",
        "1710450309000000000",
    ];
    for form in forms {
        let file =
            trades(&format!("time;side;quantity;price\n{form};buy;1;2\n")).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(file.fills[0].time.iso(true), "2024-03-14T21:05:09", "{form}");
    }
    assert_eq!(times(&prices("time,close\n-630927000,1\n-630840600,2\n").unwrap()), ["1950-01-03", "1950-01-04"]);
    assert_eq!(
        times(&prices("time,close\n1710374400000,1\n1710460800000000,2\n").unwrap()),
        ["2024-03-14", "2024-03-15"]
    );
    assert_eq!(times(&prices("date,close\n31-Dec-65,1\n").unwrap()), ["1965-12-31"]);
    for vast in ["09:30:00+01:322320000", "09:30:999999999"] {
        assert_eq!(hindsight::import::typed_time(&format!("2024-03-13 {vast}")), None);
    }
}

#[test]
fn numbers_are_read_in_every_form() {
    let forms = [
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567.5", 1_234_567.5),
        ("$.80", 0.8),
        ("CHF 12.5", 12.5),
    ];
    let more = [
        ("12,5 zł", 12.5),
        ("1.2E-7", 1.2e-7),
        ("1,5e3", 1500.0),
        ("1.2K", 1200.0),
        ("3,4 Mio.", 3.4e6),
        ("１２．５", 12.5),
        ("0,125", 0.125),
    ];
    for (form, wanted) in forms.into_iter().chain(more) {
        assert_near(
            prices(&format!("date;close\n2024-03-14;{form}\n"))
                .unwrap_or_else(|error| panic!("{error}"))
                .series
                .close()[0],
            wanted,
        );
    }
    for form in ["-12.5", "(12.50)", "−12.5", "12.5-"] {
        let fill = &trades(&format!("date;quantity;price\n2024-03-14;{form};2\n")).unwrap().fills[0];
        assert_eq!((fill.side, fill.quantity), (Side::Short, 12.5), "{form}");
    }
    for form in ["12abc", "1.2.3", "12,34.5", "about 5", "5%", "1-2", "inf"] {
        assert_eq!(
            prices(&format!("date;close\n2024-03-13;1\n2024-03-14;{form}\n")).unwrap_err().fault,
            Fault::NotANumber,
            "{form}"
        );
    }
}

#[test]
fn a_doubtful_decimal_mark_is_asked_about_unless_the_file_settles_it() {
    let doubtful = "date;close\n2024-03-13;1.234\n2024-03-14;1.250\n";
    assert_eq!(prices(doubtful).unwrap_err().fault, Fault::Decimal);
    assert_eq!(
        prices_with(doubtful, Settings { decimal: Some(Decimal::Comma), ..Settings::default() })
            .unwrap()
            .series
            .close(),
        [1234.0, 1250.0]
    );
    assert_eq!(prices(&format!("{doubtful}2024-03-15;998,5\n")).unwrap().series.close(), [1234.0, 1250.0, 998.5]);
    assert_eq!(prices("date;open;close\n2024-03-13;1.25;1.234\n").unwrap().series.close(), [1.234]);
    assert_eq!(prices(&doubtful.replace(';', ",")).unwrap().series.close(), [1.234, 1.25]);
    let mixed = prices("date;close\n2024-03-13;1.5\n2024-03-14;1.6\n2024-03-15;1,7\n").unwrap_err();
    assert_eq!((mixed.fault, mixed.line), (Fault::MixedDecimals, Some(4)));
}

#[test]
fn a_doubtful_date_order_is_asked_about_unless_the_file_settles_it() {
    let doubtful = "date,close\n01/02/2020,1\n01/03/2020,2\n";
    assert_eq!(prices(doubtful).unwrap_err().fault, Fault::DateOrder);
    assert_eq!(
        times(&prices_with(doubtful, Settings { date_order: Some(DateOrder::Dmy), ..Settings::default() }).unwrap())[1],
        "2020-03-01"
    );
    assert_eq!(times(&prices(&format!("{doubtful}01/13/2020,3\n")).unwrap())[1], "2020-01-03");
    assert_eq!(
        times(&prices(&format!("{doubtful}02/01/2020,3\n")).unwrap())[1],
        "2020-01-03",
        "only this order is sorted"
    );
    let settled = trades("time,settled,side,quantity,price\n04/09/2026 10:00,2026-04-10,buy,1,2\n").unwrap();
    assert_eq!(settled.fills[0].time.label(false), "2026-04-09");
}

#[test]
fn an_error_names_the_file_line_column_and_text() {
    let error =
        prices("Prices\n\r\ndate,note,close\r\n2024-03-13,\"two\nlines\",1\r\n\r\n2024-13-45,,2\r\n").unwrap_err();
    assert_eq!(
        error.to_string(),
        "p.csv, line 7, column \"date\", \"2024-13-45\": this is not a date or time. Correct it, or remove the row."
    );
    let faults = [
        ("date,close\n2024-03-13,1,234.5\n", Fault::ExtraCells),
        ("date,note,close\n2024-03-13,\"open,1\n2024-03-14,,2\n2024-03-15,,3\n", Fault::OpenQuote),
        ("date,side,quantity,price,fee\n2024-03-13,buy,1,2,0\n", Fault::NotPrices),
        ("\u{feff} \n", Fault::Empty),
        ("just some words\n", Fault::NoTable),
    ];
    for (text, fault) in faults {
        assert_eq!(prices(text).unwrap_err().fault, fault, "{text}");
    }
    assert_eq!(prices(&",".repeat(20_000)).unwrap_err().fault, Fault::PastLimit("10,000 columns"));
    assert_eq!(trades("date,side,quantity,price\n2024-03-13,buy,ten,2\n").unwrap_err().fault, Fault::NotANumber);
    assert!(matches!(
        trades("date,quantity,price,amount\n2024-03-13,1,2,-2\n2024-03-14,1,3,3\n").unwrap_err().fault,
        Fault::NoColumn(..)
    ));
}

#[test]
fn text_is_decoded_as_told_and_never_guessed() {
    let (bytes, ..) = encoding_rs::GBK.encode("日期,收盘\n2024-03-13,5\n");
    assert_eq!(prices_with(&bytes, Settings::default()).unwrap_err().fault, Fault::Undecodable("UTF-8"));
    assert_eq!(
        prices_with(&bytes, Settings { encoding: Some("gbk".into()), ..Settings::default() }).unwrap().series.close(),
        [5.0]
    );
}

#[test]
fn whatever_is_skipped_is_counted() {
    let file = trades("date,side,quantity,price\n2024-03-13,buy,1,2\n2024-03-14,frobnicate,1,2\n2024-03-15,dividend,1,2\n2024-03-16,dividend,1,2\n").unwrap();
    let told: Vec<(&str, bool)> = file.notices.iter().map(|notice| (notice.text.as_str(), notice.is_remark)).collect();
    let unknown = "t.csv: skipped 1 row, on line 3: not known as a buy, a sale or anything else (\"frobnicate\").";
    assert_eq!(
        told,
        [(unknown, false), ("t.csv: skipped 2 rows, the first on line 4: not a trade (\"dividend\").", true)]
    );
    let file = prices("date,close\n2024-03-13,1\n2024-03-13,1\n2024-03-13,2\n2024-03-14,0\n").unwrap();
    assert_eq!((file.series.close(), file.notices.len()), ([1.0, 2.0].as_slice(), 3));
}

#[test]
fn ticks_are_all_kept() {
    let file = prices("time,price,size,bid,ask\n2024-03-13T09:30:00.1,5,1,4,6\n2024-03-13T09:30:00.1,5,1,4,6\n2024-03-13T09:30:00.3,6,1,4,6\n").unwrap();
    assert_eq!((file.series.count(), file.series.interval(), file.notices.len()), (3, Interval::Ticks, 0));
}

#[test]
fn a_file_of_many_symbols_offers_a_choice() {
    let layouts = [
        "date,symbol,close\n2024-03-13,AAA,1\n2024-03-13,BBB,2\n",
        "date,AAA,BBB\n2024-03-13,1,2\n",
        "Date,AAA.Close,BBB.Close\n2024-03-13,1,2\n",
        "Price,Close,Close,Volume,Volume\nTicker,AAA,BBB,AAA,BBB\nDate,,,,\n2024-03-13,1,2,7,8\n",
    ];
    for text in layouts {
        assert!(
            matches!(prices(text).unwrap_err().fault, Fault::Symbols(_, symbols) if symbols == ["AAA", "BBB"]),
            "{text}"
        );
        let file = prices_with(text, Settings { symbol: Some("bbb".into()), ..Settings::default() }).unwrap();
        assert_eq!((file.series.name(), file.series.close()), ("BBB", [2.0].as_slice()), "{text}");
    }
}

#[test]
fn fills_of_one_time_keep_the_files_chronological_order() {
    let newest_first = trades(
        "date,side,quantity,price\n2024-03-15,sell,3,2\n2024-03-14,sell,2,2\n2024-03-14,buy,1,2\n2024-03-14,buy,1,2\n",
    )
    .unwrap();
    assert_eq!(
        newest_first.fills.iter().map(|fill| (fill.quantity, fill.twin)).collect::<Vec<_>>(),
        [(1.0, 0), (1.0, 1), (2.0, 0), (3.0, 0)]
    );
}

#[test]
fn a_backtesters_mark_is_no_fill_and_its_profits_show_the_multiplier() {
    let text = "Trade #,Type,Date/WallTime,Signal,Price USD,Position size (qty),Net P&L USD\n\
        1,Exit short,2024-03-14 10:00,L,74,1,-500\n1,Entry short,2024-03-13 10:00,S,73,1,-500\n\
        2,Exit long,2024-03-15 10:00,Open,75,1,500\n2,Entry long,2024-03-14 10:00,L,74,1,500\n";
    let fills = trades(text).unwrap().fills;
    assert_eq!(
        fills.iter().map(|fill| (fill.side, fill.multiplier)).collect::<Vec<_>>(),
        [(Side::Short, 500.0), (Side::Long, 500.0), (Side::Long, 500.0)]
    );
}

#[test]
fn options_are_other_symbols_and_foreign_fees_are_not_mixed_in() {
    let file =
        trades("date,symbol,side,quantity,price,expiry,strike,put/call\n2024-03-13,ACME,buy,1,2,19 APR 24,110,C\n")
            .unwrap();
    assert_eq!((&*file.fills[0].symbol, file.fills[0].multiplier), ("ACME 19 APR 24 110 CALL", 100.0));
    let file = trades("date,pair,side,amount,price,fee\n2024-03-13,ETHUSDT,buy,2,3000,0.002ETH\n2024-03-14,ETHUSDT,sell,2,3100,0.01BNB\n").unwrap();
    assert_eq!(file.fills.iter().map(|fill| fill.fee).collect::<Vec<_>>(), [Some(6.0), Some(0.0)]);
    let merged = hindsight::import::MergedTrades::new(vec![file.into()], hindsight::import::Answers::default());
    assert_eq!((merged.cash[0].amount, merged.cash[0].currency), (-0.01, "BNB".parse().ok()));
}

#[test]
fn a_saved_profile_reads_the_next_file_unasked() {
    let (folder, text) = (Folder::new(), "When,What,Lot,Quote\n01/02/2024,buy,3,4\n");
    let (home, mut source) = (Home(folder.path("home")), folder.source("odd.csv", text));
    assert!(home.importer().unwrap().inspect(&source, None).result.is_err());
    source.settings = Settings {
        date_order: Some(DateOrder::Dmy),
        columns: [("Lot".into(), Role::Quantity), ("Quote".into(), Role::Price)].into(),
        ..Settings::default()
    };
    let preview = home.importer().unwrap().inspect(&source, Some(hindsight::import::Kind::Trades)).preview.unwrap();
    home.save_profile(&preview.to_profile("My/broker", &source.settings)).unwrap();
    let Ok(Imported::Trades(file)) = home.importer().unwrap().inspect(&folder.source("next.csv", text), None).result
    else {
        panic!("not read")
    };
    assert_eq!(
        (file.fills[0].time.label(false), file.fills[0].quantity, file.fills[0].price),
        ("2024-02-01".into(), 3.0, Some(4.0))
    );
    folder.write("home/profiles/bad.toml", "format = 1\n[[profile]]\nname = 3\n");
    assert_eq!(home.importer().unwrap_err().line, Some(3));
}

/// Long enough that its columns are gathered.
fn long_file(row: impl Fn(usize, WallTime, String) -> String) -> String {
    (0..30_000).fold(String::new(), |mut text, bar| {
        let _ = writeln!(
            text,
            "{}",
            row(bar, WallTime(1_704_067_200_000_000_000 + bar as i64 * MINUTE), format!("{}.25", 1000 + bar % 50))
        );
        text
    })
}

#[test]
fn a_long_file_is_read_like_a_short_one() {
    let plain = long_file(|_, time, close| format!("{},{close},7", time.iso(true)));
    let wanted = prices(&format!("time,close,volume\n{plain}")).unwrap();
    assert_eq!((wanted.series.count(), wanted.series.close()[29_999]), (30_000, 1049.25));
    let german =
        long_file(|_, time, close| format!("{};{};7\r", time.written("%d/%m/%Y %H:%M"), close.replace('.', ",")));
    let quoted = long_file(|bar, time, close| {
        format!("\"{}\",\"${close}\",7{}", time.iso(true), if bar == 20_000 { "\n" } else { "" })
    });
    for text in [
        format!("Titel\nZeit;Schluss;Volumen\n{german}"),
        format!("time,close,volume\n{quoted}Total,,\n\nThe end, and more, and more, and more\n"),
    ] {
        assert_eq!(prices(&text).unwrap().series.bars(), wanted.series.bars());
    }
    let late = |cells: &str| {
        let rows = long_file(|bar, time, close| {
            format!(
                "{},{}{}",
                time.iso(true),
                if bar == 25_000 { cells.into() } else { close + ",7" },
                if bar == 15_000 { "\n" } else { "" }
            )
        });
        prices(&format!("time,close,volume\n{rows}"))
    };
    assert!(late("null,7").unwrap().notices[0].text.contains("skipped 1 row, on line 25003"));
    for (cells, fault) in
        [("oops,7", Fault::NotANumber), ("1,000.25,7", Fault::ExtraCells), ("\"1000,7", Fault::OpenQuote)]
    {
        let error = late(cells).unwrap_err();
        assert_eq!((error.fault, error.line), (fault, Some(25_003)));
    }
}

#[test]
fn one_odd_time_far_down_a_long_file_is_read_or_named() {
    let with = |header: &str, odd: &dyn Fn(WallTime) -> String| {
        let time = |bar: usize, time: WallTime| if bar == 25_000 { odd(time) } else { time.iso(true) };
        prices(&format!("{header},close\n{}", long_file(|bar, wall, close| format!("{},{close}", time(bar, wall)))))
    };
    let wanted = with("time", &|time| time.iso(true)).unwrap();
    for pattern in ["%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S.000", " %Y-%m-%d %H:%M:%S"] {
        assert_eq!(with("time", &|time| time.written(pattern)).unwrap().series.bars(), wanted.series.bars());
    }
    assert!(with("time", &|_| String::new()).unwrap().notices[0].text.contains("skipped 1 row, on line 25002"));
    assert!(matches!(with("time", &|_| "2024-02-31 10:00:00".into()).unwrap_err().fault, Fault::NotATime(_)));
    let eastern = with("time (UTC+2)", &|time| time.iso(true)).unwrap();
    assert_eq!(eastern.series.bars().times[0], wanted.series.bars().times[0].plus(-7_200_000_000_000));
}

#[test]
fn every_row_of_a_long_file_is_kept_whatever_its_comments_hold() {
    for (comment, lines) in
        [("a", 1), ("\"a, b\"", 1), (" \"a, b\"", 1), ("\"a \"\"b\"\"\"", 1), ("\"a\nb\"", 2), ("a,,\n", 2)]
    {
        for line_end in ["\n", "\r\n", "\r"] {
            let rows = long_file(|_, time, close| format!("{},{close},{comment}", time.iso(true)));
            let read = |last: &str| prices(&format!("time,close,comment\n{rows}{last}").replace('\n', line_end));
            let wanted = (0..30_000).map(|bar| f64::from(bar % 50) + 1000.25).chain([7.0]);
            assert!(read("2030-01-01T00:00:00,7").unwrap().series.close().iter().copied().eq(wanted), "{comment}");
            let error = read("2030-01-01T00:00:00,7oops!,").unwrap_err();
            assert_eq!((error.fault, error.line), (Fault::NotANumber, Some(2 + 30_000 * lines)), "{comment}");
        }
    }
}

#[test]
fn a_second_table_is_never_read_as_more_of_the_first() {
    let rows = long_file(|_, time, close| format!("{},999,{close}", time.iso(true)));
    for count in [200, 30_000] {
        let first: String = rows.split_inclusive('\n').take(count).collect();
        let read = |rest: &str| prices(&format!("time,open,close\n{first}{rest}2030-01-01T00:00:00,0.25,0.5\n"));
        assert_eq!(read("time,open,close\n").unwrap().series.count(), count + 1);
        assert_eq!(read("\nDividends\ntime,gross,net\n").unwrap().series.count(), count);
        assert!(read("\ntime,close,open\n").unwrap().notices[0].text.contains("another like it starts on line"));
        for header in ["time,close,open\n", "time,gross,net\n"] {
            assert_eq!(read(header).unwrap_err().fault, Fault::OtherColumns);
        }
    }
}

#[test]
fn the_numbers_of_a_long_file_are_the_nearest_floats() {
    let written = |bar: usize| {
        let mut random = fastrand::Rng::with_seed(bar as u64);
        let [whole, fraction] =
            [1, 0].map(|least| (0..random.usize(least..12)).map(|_| random.char('1'..='9')).collect::<String>());
        format!(
            "{whole}{}{fraction}{}",
            if bar.is_multiple_of(7) { "" } else { "." },
            if bar.is_multiple_of(11) { "e-3" } else { "" }
        )
    };
    let rows =
        long_file(|bar, time, _| format!("{},{}", time.iso(true), if bar < 500 { "1.5".into() } else { written(bar) }));
    let read = prices(&format!("time,close\n{rows}")).unwrap();
    (500..30_000).for_each(|bar| assert_eq!(read.series.close()[bar], written(bar).parse::<f64>().unwrap()));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_file_never_causes_a_panic(file: prop::sample::Index, edits in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index, bool)>(), 1..6)) {
        let mut files = [fixtures("prices"), fixtures("trades")].concat();
        files.retain(|source| ["csv", "tsv", "json", "html"].iter().any(|text| source.origin.name().ends_with(text)));
        files.sort_by_key(|source| source.origin.name());
        let mut text: Vec<char> = String::from_utf8_lossy(&std::fs::read(file.get(&files).origin.path().unwrap()).unwrap()).chars().collect();
        for (place, insert, is_insertion) in edits {
            let (place, odd) = (place.index(text.len()), ['"', ',', ';', '\n', '-', '.', '9', '0', ' ', ':', 'e', '€', '年', '(', '\'', '=']);
            if is_insertion { text.insert(place, *insert.get(&odd)) } else { text.drain(place..(place + insert.index(9)).min(text.len() - 1)).for_each(drop) }
        }
        let folder = Folder::new();
        match Importer::default().inspect(&folder.source("damaged.csv", String::from_iter(text)), None).result {
            Err(error) => prop_assert!(error.to_string().starts_with("damaged.csv")),
            Ok(Imported::Prices(file)) => prop_assert!(file.series.close().iter().all(|close| close.is_finite() && *close != 0.0)),
            Ok(Imported::Trades(file)) => prop_assert!(file.fills.iter().all(|fill| fill.quantity > 0.0 && fill.price.is_none_or(f64::is_finite))),
        }
    }
}

#[test]
fn a_column_that_matters_is_never_dropped_in_silence() {
    let warning =
        |text: &str| trades(text).unwrap().notices.iter().map(|notice| notice.text.clone()).collect::<String>();
    assert!(warning("date,side,qty,price,desk fee\n2024-03-14,buy,1,10,0.5\n").contains("\"desk fee\" may hold a fee"));
    assert!(warning("date,side,qty,paid\n2024-03-14,buy,1,10\n").contains("no column holds the price"));
    let one_time = trades("time,side,qty,entry price,exit price\n2024-03-14 10:00,sell,1,10,11\n");
    assert!(one_time.unwrap_err().to_string().contains("both the entry and the exit"));
    assert!(prices("date,close\n240313,1\n240314,2\n").is_err());
    let same_day =
        trades("date,side,qty,entry price,exit price\n2024-03-14,short,5,11,10\n2024-03-15,long,5,9,\n").unwrap();
    let fills: Vec<_> = same_day.fills.iter().map(|fill| (fill.side, fill.price.unwrap())).collect();
    assert_eq!(fills, [(Side::Short, 11.0), (Side::Long, 10.0), (Side::Long, 9.0)]);
}

#[test]
fn a_profile_remembers_its_encoding() {
    let folder = Folder::new();
    let source = folder.source("p.csv", encoding_rs::GBK.encode("日期,收盘价\n2024-03-14,10\n2024-03-15,11\n").0);
    let settings = Settings { encoding: Some("gbk".into()), ..Settings::default() };
    let preview =
        Importer::default().inspect(&Source { settings: settings.clone(), ..source.clone() }, None).preview.unwrap();
    let home = Home(folder.path("home"));
    assert!(home.importer().unwrap().prices(&source).is_err());
    home.save_profile(&preview.to_profile("mine", &settings)).unwrap();
    assert_eq!(home.importer().unwrap().prices(&source).unwrap().series.close(), [10.0, 11.0]);
}
