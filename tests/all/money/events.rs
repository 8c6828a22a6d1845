//! What changes a holding or moves money without being a fill.

use super::{SCHWAB, account, assert_made, assert_money, try_account};
use crate::{command_line, support::Folder};

#[test]
fn an_expiry_or_an_assignment_closes_at_nothing() {
    let rows = "05/16/2025,Assigned,XYZ 05/16/2025 20.00 P,PUT,1,,,
05/16/2025,Expired,XYZ 05/16/2025 30.00 C,CALL,-3,,,
05/14/2025,Sell to Open,XYZ 05/16/2025 20.00 P,PUT,1,$0.80,$0.65,$79.35
05/13/2025,Buy to Open,XYZ 05/16/2025 30.00 C,CALL,3,$0.50,$1.95,-$151.95
";
    assert_made(&format!("{SCHWAB}{rows}"), 79.35 - 151.95);
}

#[test]
fn an_option_settled_in_cash_ends_once_at_its_settlement() {
    let export =
        "Date,Type,Action,Symbol,Instrument Type,Description,Value,Quantity,Average Price,Commissions,Fees,Multiplier
2025-05-16T17:00:00-0400,Receive Deliver,,SPXW  250516C05900000,Equity Option,Removal due to exercise,0,1,0,--,0,100
2025-05-16T17:00:00-0400,Receive Deliver,,SPXW  250516C05900000,Equity Option,Cash settled exercise,800,1,800,--,-5,100
2025-05-16T10:00:00-0400,Trade,BUY_TO_OPEN,SPXW  250516C05900000,Equity Option,Bought 1 @ 3.00,-300,1,-300,-1,0,100
";
    assert_made(export, 494.0);
}

#[test]
fn an_option_past_its_expiry_is_named_and_can_be_closed() {
    let export = "date,symbol,side,quantity,price\n2025-05-13,XYZ250516P00020000,buy,2,0.75\n";
    let (_, _, said) = try_account(export, "");
    assert!(said.contains("2025-05-16") && said.contains("--close-expired"), "{said}");
    assert_money(&account(export, "--close-expired")["total"]["net_profit"], -150.0);
}

#[test]
fn splits_need_no_prices() {
    let forward = "05/20/2025,Sell,XYZ,X,30,$35.00,,$1050.00\n05/15/2025,Stock Split,XYZ,X,20,,,\n05/13/2025,Buy,XYZ,X,10,$90.00,,-$900.00\n";
    assert_made(&format!("{SCHWAB}{forward}"), 150.0);
    // The old shares leave under another name, and half a new share is paid in cash.
    let reverse = "05/20/2025,Sell,XYZ,X,10,$12.00,,$120.00
05/15/2025,Reverse Split,XYZ,X,10,,,
05/15/2025,Reverse Split,98765Q101,X,-105,,,
05/13/2025,Buy,XYZ,X,105,$1.00,,-$105.00
";
    assert_made(&format!("{SCHWAB}{reverse}"), 15.0);
    let pair = "Time,Action,Ticker,Quantity,Price
2025-05-13 15:00,Market buy,XYZ,8,10
2025-05-15 07:00,Stock split close,XYZ,8,10
2025-05-15 07:00,Stock split open,XYZ,2,40
2025-05-20 15:00,Market sell,XYZ,2,45
";
    assert_made(pair, 10.0);
}

#[test]
fn a_new_ticker_continues_the_old_but_two_listings_stay_apart() {
    let header = "date,symbol,isin,side,quantity,price,currency\n";
    let renamed = "2025-05-13,FB,US1234567891,buy,4,50,USD\n2025-05-20,META,US1234567891,sell,4,55,USD\n";
    assert_eq!(assert_made(&format!("{header}{renamed}"), 20.0)["symbols"][0]["symbol"], "META");
    let listings = "2025-05-13,SAP,DE1234567891,buy,4,50,USD\n2025-05-20,SAP.DE,DE1234567891,buy,4,45,EUR\n";
    assert_eq!(account(&format!("{header}{listings}"), "")["total"]["open_round_trips"], 2);
}

#[test]
fn a_cancellation_undoes_its_fill() {
    let rows = "05/20/2025,Sell,XYZ,X,5,$12.00,,$60.00
05/15/2025,Cancel Sell,XYZ,X,5,$9.00,$1.00,-$44.00
05/14/2025,Sell,XYZ,X,5,$9.00,$1.00,$44.00
05/13/2025,Buy,XYZ,X,5,$10.00,,-$50.00
";
    assert_made(&format!("{SCHWAB}{rows}"), 10.0);
}

#[test]
fn selling_what_was_received_after_a_fee_in_the_coin_is_flat() {
    let export = "Date(UTC),Pair,Side,Price,Executed,Amount,Fee
2025-05-13 10:00:00,SOLUSDT,BUY,100,10SOL,1000USDT,0.01SOL
2025-05-14 10:00:00,SOLUSDT,SELL,110,9.99SOL,1098.9USDT,1.0989USDT
";
    assert_made(export, 1098.9 - 1.0989 - 1000.0);
}

#[test]
fn an_exchanges_two_rows_are_one_fill() {
    let export = "Order id,Time,Trade Type,Symbol,Action,Amount,Trading Unit,Filled Price,Fee,Fee Unit,Balance Change,Balance Unit
1,2025-05-13 10:00:00,Spot,SOL-USDT,Sell,200,SOL,100,0,USDT,-200,USDT
1,2025-05-13 10:00:00,Spot,SOL-USDT,Buy,2,SOL,100,0,SOL,2,SOL
2,2025-05-14 10:00:00,Spot,SOL-USDT,Sell,2,SOL,105,0,SOL,-2,SOL
2,2025-05-14 10:00:00,Spot,SOL-USDT,Buy,210,SOL,105,-0.21,USDT,209.79,USDT
";
    assert_made(export, 9.79);
}

#[test]
fn funding_and_rebates_are_part_of_the_result_and_income_is_beside_it() {
    let export = "time,symbol,type,quantity,price,fee,amount
2025-05-12 09:00,,Deposit,,,,5000
2025-05-13 10:00,XYZ,Buy,10,100,2,-1002
2025-05-13 22:00,XYZ,Overnight fee,,,,-3
2025-05-14 10:00,XYZ,Dividend,,,,8
2025-05-14 10:00,XYZ,Dividend tax,,,,-1.2
2025-05-15 10:00,XYZ,Sell,5,101,2,503
2025-05-16 10:00,XYZ,Sell,5,102,-0.5,510.5
2025-05-30 10:00,,Fee,,,,-10
";
    let total = &assert_made(export, 8.5)["total"];
    for (figure, wanted) in [("income", 6.8), ("deposits", 5000.0), ("charges", 10.0), ("fees", 6.5)] {
        assert_money(&total[figure], wanted);
    }
}

#[test]
fn a_row_that_moves_a_holding_and_is_not_understood_is_a_warning_on_its_symbol() {
    let rows = "05/15/2025,Stock Merger,XYZ,X,-5,,,\n05/13/2025,Buy,XYZ,X,5,$10.00,,-$50.00\n05/13/2025,Buy,KO,K,1,$70.00,,-$70.00\n";
    let (_, _, said) = try_account(&format!("{SCHWAB}{rows}"), "");
    assert!(said.contains("warning: XYZ: Not counted: 1 row that moved the holding") && !said.contains("KO"), "{said}");
}

#[test]
fn no_short_is_invented_from_what_was_held_before() {
    let export = "date,symbol,side,quantity,price\n2025-05-13,XYZ,buy,5,10\n2025-05-14,XYZ,sell,45,12\n";
    let (_, left_out, said) = try_account(export, "");
    assert!(said.contains("--opening-holding XYZ:40") && said.contains("--may-short"), "{said}");
    assert_eq!(left_out["symbols"][0]["still_held"], 0.0);
    assert_eq!(account(export, "--may-short")["symbols"][0]["still_held"], -40.0);
    let typed = "date,side,quantity,price\n2025-05-13,buy,5,10\n2025-05-14,sell,45,12\n";
    assert_eq!(account(typed, "")["symbols"][0]["still_held"], -40.0);

    let closing_first = "time,symbol,side,price,quantity,realized profit
2025-05-13 10:00,SOLUSDT,BUY,100,2,14
2025-05-14 10:00,SOLUSDT,BUY,101,2,0
2025-05-15 10:00,SOLUSDT,SELL,104,2,6
";
    assert_made(closing_first, 6.0);
}

#[test]
fn a_days_rows_with_no_times_make_no_needless_short() {
    let export =
        "date,symbol,side,quantity,price\n2025-05-12,KO,buy,1,70\n2025-05-13,XYZ,sell,5,11\n2025-05-13,XYZ,buy,5,10\n";
    assert_eq!(account(export, "--side short")["total"]["round_trips"], 0);
    assert_money(&account(export, "--side long")["total"]["net_profit"], 5.0);
}

#[test]
fn times_with_no_date_ask_for_one() {
    let folder = Folder::new();
    folder.write("day.csv", "Time,Symb,Side,Price,Qty\n09:31:00,XYZ,B,10,100\n09:40:00,XYZ,S,10.2,100\n");
    let (status, _, said) = command_line::run(&folder, "fills day.csv");
    assert!(status == 1 && said.contains("--date"), "{said}");
    assert!(command_line::output(&folder, "fills day.csv --date 2025-05-13").contains("2025-05-13T09:40:00"));
}

#[test]
fn a_statements_other_tables_give_its_dividends_and_splits() {
    let export = r#"Trades,Header,DataDiscriminator,Asset Category,Currency,Symbol,Date/Time,Quantity,T. Price,Proceeds,Comm/Fee,Code
Trades,Data,Order,Stocks,USD,XYZ,"2025-05-13, 10:00:00",10,100,-1000,-1,O
Trades,Data,Order,Stocks,USD,XYZ,"2025-05-20, 10:00:00",-20,51,1020,-1,C
Corporate Actions,Header,Asset Category,Currency,Report Date,Date/Time,Description,Quantity,Proceeds,Value,Realized P/L,Code
Corporate Actions,Data,Stocks,USD,2025-05-16,"2025-05-15, 20:25:00","XYZ(US1234567891) Split 2 for 1 (XYZ, XYZ INC, US1234567891)",10,0,0,0,
Dividends,Header,Currency,Date,Description,Amount
Dividends,Data,USD,2025-05-14,XYZ(US1234567891) Cash Dividend USD 0.50 per Share (Ordinary Dividend),5
Dividends,Data,Total,,,5
Withholding Tax,Header,Currency,Date,Description,Amount,Code
Withholding Tax,Data,USD,2025-05-14,XYZ(US1234567891) Cash Dividend USD 0.50 per Share - US Tax,-0.75,
"#;
    assert_money(&assert_made(export, 18.0)["total"]["income"], 4.25);
}

#[test]
fn a_day_traders_short_says_nothing_of_old_holdings() {
    let export = "time,symbol,side,quantity,price
2025-05-12 10:00,AAA,sell,5,11
2025-05-12 11:00,AAA,buy,5,10
2025-05-13 10:00,BBB,sell,7,30
2025-05-20 10:00,BBB,buy,20,31
2025-05-21 10:00,BBB,sell,20,33
";
    assert_made(export, 45.0);
    // One that is held overnight and covered exactly shows a trader who sells short.
    assert_money(&account(&export.replace("05-12 11", "05-14 11"), "")["total"]["net_profit"], 5.0 - 7.0 + 26.0);
}

#[test]
fn a_change_of_currency_is_no_trade() {
    let export = "date,symbol,side,quantity,price,fee,currency
2025-05-12,EUR.USD,sell,5000,1.11,2,USD
2025-05-13,KO,buy,10,70,1,USD
2025-05-14,KO,sell,10,71,1,USD
2025-05-15,EUR.USD,buy,3000,1.12,2,USD
";
    assert_money(&assert_made(export, 8.0)["total"]["charges"], 4.0);
}

#[test]
fn a_funding_payment_written_like_a_fill_is_a_cost() {
    let export = "Contracts,Transaction Time,Direction,Filled Type,Filled Qty,Filled Price,Fees Paid
SOLUSDT,2025-05-13 07:00:00,Open Short,Trade,10,100,0.5
SOLUSDT,2025-05-13 08:00:00,Open Short,Funding,10,101,0.25
SOLUSDT,2025-05-13 09:00:00,Close Short,Trade,10,98,0.5
";
    assert_made(export, 18.75);
}

#[test]
fn a_reversal_that_is_marked_as_closing_still_opens() {
    let export = "time,symbol,side,effect,quantity,price
2025-05-13 10:00,XYZ,buy,open,2,10
2025-05-13 11:00,XYZ,sell,close,21,12
2025-05-13 12:00,XYZ,buy,close,19,11
";
    assert_made(export, 4.0 + 19.0);
}

#[test]
fn a_redemption_in_two_rows_closes_at_its_cash() {
    let rows = "06/16/2025,Full Redemption,91282ZZZ1,BILL,-5000,,,
06/16/2025,Full Redemption Adj,91282ZZZ1,BILL,,,,$5000.00
05/14/2025,Buy,91282ZZZ1,BILL,5000,$99.50,,-$4975.00
";
    assert_eq!(assert_made(&format!("{SCHWAB}{rows}"), 25.0)["warnings"], serde_json::json!([]));
}

/// The totals of some exports together.
fn total_of(exports: &[&str]) -> serde_json::Value {
    let folder = Folder::new();
    let mut line = String::from("account");
    for (number, rows) in exports.iter().enumerate() {
        folder.write(&format!("{number}.csv"), format!("Date,Account,Action,Symbol,Quantity,Price,Amount\n{rows}"));
        line += &format!(" {number}.csv");
    }
    command_line::json(&folder, &line)["total"].take()
}

#[test]
fn like_events_count_once_in_each_account() {
    let [one, other, nameless] = ["A", "B", ""].map(|account| {
        format!(
            "2024-01-02,{account},Deposit,,,,5000
2024-01-03,{account},Sell to open,KO 03/15/2024 60.00 P,1,2,200
2024-03-01,{account},Dividend,KO,,,4.85
2024-03-15,{account},Expired,KO 03/15/2024 60.00 P,1,,
"
        )
    });
    let cases: [(&[&str], f64); 4] =
        [(&[&one, &other], 2.0), (&[&one, &one], 1.0), (&[&one, &nameless], 1.0), (&[&nameless, &one, &other], 2.0)];
    for (exports, accounts) in cases {
        let total = total_of(exports);
        for (figure, in_each) in [("deposits", 5000.0), ("income", 4.85), ("net_profit", 200.0)] {
            assert_money(&total[figure], accounts * in_each);
        }
    }
}

#[test]
fn a_split_in_two_accounts_is_one_split() {
    let one = "2024-03-04,A,Buy,XYZ,1,800,-800\n2024-06-10,A,Stock Split,XYZ,9,,\n2024-06-20,A,Sell,XYZ,10,130,1300\n";
    let bookings = [
        "2024-06-10,B,Stock Split,XYZ,18,,",
        "2024-06-12,B,Stock Split,XYZ,18,,",
        "2024-06-10,B,Stock Split,XYZ,-2,,\n2024-06-10,B,Stock Split,XYZ,20,,",
    ];
    for booking in bookings {
        let other = format!("2024-03-04,B,Buy,XYZ,2,800,-1600\n{booking}\n2024-06-20,B,Sell,XYZ,20,130,2600\n");
        let total = total_of(&[one, &other]);
        assert_money(&total["net_profit"], 1500.0);
        assert_eq!(total["open_round_trips"], 0);
    }
}

#[test]
fn a_fee_that_is_paid_back_on_a_row_of_its_own_is_no_cost() {
    let export = "Date,Order ID,Action,Symbol,Quantity,Price,Amount
2025-05-13,1,Buy,XYZ,10,10,-100
2025-05-13,1,Fee,XYZ,,,-2
2025-05-14,2,Sell,XYZ,10,11,110
2025-05-14,2,Fee,XYZ,,,-2
2025-05-14,2,Fee,XYZ,,,2
";
    assert_made(export, 8.0);
}

#[test]
fn a_dividend_follows_its_share_to_a_new_ticker() {
    let export = "Date,Action,Symbol,ISIN,Quantity,Price,Amount
2025-05-12,Buy,OLD,US0000000001,10,10,-100
2025-05-13,Dividend,OLD,US0000000001,,,3
2025-05-20,Sell,NEW,US0000000001,10,11,110
";
    assert_money(&account(export, "--symbol NEW")["total"]["income"], 3.0);
}
