//! Numbers as traders read them.

/// What stands for a figure that is undefined.
pub const DASH: &str = "–";

/// With thousands marks and a true minus sign. What rounds to zero has no sign.
pub fn grouped(value: f64, decimals: usize) -> String {
    if !value.is_finite() {
        return DASH.into();
    } else if value.abs() >= 1e15 {
        return format!("{value:.2e}").replace('-', "−");
    }
    // Half a cent goes away from zero, as on a statement, even where the float lies a hair below it.
    let digits = format!("{:.decimals$}", value.abs() * (1.0 + 4.0 * f64::EPSILON));
    let whole = digits.find('.').unwrap_or(digits.len());
    let is_negative = value < 0.0 && digits.bytes().any(|digit| digit > b'0');
    let mut text = String::from(if is_negative { "−" } else { "" });
    for (at, digit) in digits.char_indices() {
        if at > 0 && at < whole && (whole - at) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Adds a plus sign to a figure that is above zero as written.
pub fn signed(text: String) -> String {
    if text.starts_with('−') || !text.bytes().any(|digit| (b'1'..=b'9').contains(&digit)) {
        text
    } else {
        format!("+{text}")
    }
}

/// The decimals that show `digits` significant digits of a value.
pub fn decimals_for(value: f64, digits: i32) -> usize {
    if value == 0.0 { 0 } else { (f64::from(digits - 1) - value.abs().log10().floor()).clamp(0.0, 14.0) as usize }
}

/// To `digits` significant digits, without trailing zeros.
pub fn significant(value: f64, digits: i32) -> String {
    let text = grouped(value, decimals_for(value, digits));
    if text.contains('.') && !text.contains('e') {
        text.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        text
    }
}

/// The value itself, rounded to `digits` significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value)
}

/// To the cent, or to three digits for amounts such as 0.00042 BTC.
pub fn money(value: f64) -> String {
    let is_small = (1e-9..0.1).contains(&value.abs()) && ((value * 100.0).round() - value * 100.0).abs() > 1e-7;
    grouped(value, if is_small { decimals_for(value, 3) } else { 2 })
}

/// With the currency's code, where it is known.
pub fn money_in(value: f64, currency: Option<super::Currency>) -> String {
    match currency {
        Some(currency) if value.is_finite() => {
            // A hundredth of a bitcoin is real money.
            let is_dear_coin = !currency.is_national() && !currency.code().contains("USD");
            let amount = if is_dear_coin && value != 0.0 { significant(value, 6) } else { money(value) };
            format!("{amount} {currency}")
        }
        _ => money(value),
    }
}

pub fn quantity(value: f64) -> String {
    significant(value, 8)
}

/// The decimals that show every multiple of a tick, and at least two.
pub fn tick_decimals(tick: f64) -> usize {
    tick.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len()).max(2)
}

/// The decimals that some prices are quoted to or, where adjusting has left them with many, that suit their size.
pub fn price_decimals(prices: &[f64]) -> usize {
    let suited = match prices.last().copied().unwrap_or(1.0) {
        20.0.. => 2,
        2.0.. => 3,
        typical => decimals_for(typical.min(0.5), 5),
    };
    let holds = |decimals: &usize| {
        let ticks = prices.iter().map(|price| price * 10f64.powi(*decimals as i32));
        // The odd close between two ticks is no reason for more decimals everywhere.
        ticks.filter(|ticks| (ticks - ticks.round()).abs() > 2e-7 * ticks).count() * 8 <= prices.len()
    };
    (2..=suited + 2).find(holds).unwrap_or(suited)
}

pub fn percent(rate: f64) -> String {
    let points = rate * 100.0;
    match points.abs() {
        1e6.. => format!("{points:.1e}%").replace('-', "−"),
        1000.0.. => grouped(points, 0) + "%",
        0.995.. | 0.0 => grouped(points, 1) + "%",
        0.01.. => grouped(points, 2) + "%",
        _ => grouped(points, 3) + "%",
    }
}

/// A share of a whole, in whole percent.
pub fn share(rate: f64) -> String {
    if rate != 0.0 && rate.abs() < 0.01 { percent(rate) } else { grouped(rate * 100.0, 0) + "%" }
}

/// 1.2K, 3.4M and so on.
pub fn compact(value: f64) -> String {
    let units = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K")];
    let (size, unit) = units.into_iter().find(|(size, _)| value.abs() >= *size).unwrap_or((1.0, ""));
    significant(value / size, 3) + unit
}

/// "1 bar", "2 bars".
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) if !stem.ends_with('a') => format!("{} {stem}ies", grouped(count as f64, 0)),
        _ => format!("{} {noun}s", grouped(count as f64, 0)),
    }
}

/// Text from a file, cut short and made safe to show on one line.
pub fn excerpt(text: &str, most: usize) -> String {
    let mut kept: String = text.chars().take(most).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(most).is_some() {
        kept.push('…');
    }
    kept
}

/// A price as someone typed it. A comma may mark thousands or decimals, and the reading nearest to `near` is taken.
pub fn typed_price(text: &str, near: f64) -> Option<f64> {
    let text = text.replace([' ', '\''], "").replace('−', "-");
    let with_point = text.replace(',', "");
    let with_comma = text.contains(',').then(|| text.replace('.', "").replace(',', "."));
    let readings = [with_point].into_iter().chain(with_comma).filter_map(|text| text.parse::<f64>().ok());
    let distance = |price: &f64| (price / near).abs().ln().abs();
    readings.filter(|price| price.is_finite()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
