//! The size of an OpenDocument workbook. A few bytes can repeat a cell a billion times, and calamine holds every one.

use std::sync::LazyLock;

use regex::bytes::Regex;

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?-u)<table:(table|table-row|table-cell|covered-table-cell)[\s>/]|-repeated="(\d+)"|value-type="#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// The most cells that a sheet spans, from its corner to its last value.
pub fn cells_spanned(content: &[u8]) -> f64 {
    // Of rows and of columns: how many have begun, and how many it takes to reach the last value.
    let (mut begun, mut filled, mut axis, mut most) = ([0.0; 2], [0.0; 2], 0, 0.0f64);
    for found in MARKUP.captures_iter(content) {
        match (found.get(1).map(|name| name.as_bytes()), found.get(2)) {
            (Some(b"table"), _) => (begun, filled) = Default::default(),
            (Some(b"table-row"), _) => (axis, begun) = (0, [begun[0] + 1.0, 0.0]),
            (Some(_), _) => (axis, begun[1]) = (1, begun[1] + 1.0),
            (None, Some(count)) => begun[axis] += fast_float2::parse(count.as_bytes()).unwrap_or(1.0) - 1.0,
            (None, None) => filled = [begun[0], f64::max(begun[1], filled[1])],
        }
        most = most.max(filled[0] * filled[1]);
    }
    most
}
