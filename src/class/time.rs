//! Dates: as the trace of a mangled answer, and as the time of an attempt.

use super::labels::words;

const MONTHS: [&str; 12] = [
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
];

/// The number of the month that a lower-case word names or abbreviates.
pub fn month(word: &str) -> Option<u32> {
    let is_named = |names: &str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(word));
    (1..).zip(MONTHS).find_map(|(number, names)| is_named(names).then_some(number))
}

/// Whether this is a date as a spreadsheet writes one: `8-Jan`, `08/01/2026`, `2026-01-08`, `1月8日`.
pub fn is_date(text: &str) -> bool {
    let date = if text.contains(':') { text.split([' ', 'T']).next().unwrap_or(text) } else { text };
    if date.len() > 24 {
        return false;
    }
    let is_number = |part: &str| part.parse::<u16>().is_ok();
    let is_month = |part: &str| part.starts_with(char::is_alphabetic) && month(&part.to_lowercase()).is_some();
    let parts: Vec<_> =
        date.split(['-', '/', '.', ' ', ',', '年', '月', '日']).filter(|part| !part.is_empty()).collect();
    if parts.iter().any(|part| is_month(part)) || date.contains('月') {
        return matches!(parts.len(), 2 | 3) && parts.iter().all(|part| is_number(part) || is_month(part));
    }
    let is_day_and_month = |a: &str, b: &str| {
        matches!((a.parse::<u8>(), b.parse::<u8>()), (Ok(1..=12), Ok(1..=31)) | (Ok(1..=31), Ok(1..=12)))
    };
    let is_year = |part: &str| matches!(part.parse::<u16>(), Ok(1900..=2199));
    ['-', '/', '.'].into_iter().any(|mark| match date.split(mark).collect::<Vec<_>>()[..] {
        [year, a, b] if is_year(year) => is_day_and_month(a, b),
        // `1-2-10` is more likely a sum.
        [a, b, year] => {
            is_day_and_month(a, b) && (is_year(year) || (mark != '-' && year.len() == 2 && is_number(year)))
        }
        _ => false,
    })
}

/// How to read `1/8/2026`.
#[derive(Clone, Copy)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

/// Year, month, day, hour, minute and second. The zone is left out, since one export has one.
pub fn instant(text: &str, order: Order) -> Option<[u32; 6]> {
    let words: Vec<_> = words(text).map(|(word, _)| word).take_while(|word| word != "gmt" && word != "utc").collect();
    let numbers: Vec<u32> = words.iter().filter_map(|word| word.parse().ok()).collect();
    // The last, because a weekday comes first and may look like a month: `mar.` is Tuesday in French.
    let named = words.iter().rev().find_map(|word| month(word));
    let (year, month, day, clock) = match (named, &numbers[..], order) {
        (Some(month), &[day, year, ref clock @ ..], _) => (year, month, day, clock),
        (None, &[year @ 1900..=9999, month, day, ref clock @ ..], _)
        | (None, &[day, month, year, ref clock @ ..], Order::DayFirst)
        | (None, &[month, day, year, ref clock @ ..], Order::MonthFirst) => (year, month, day, clock),
        _ => return None,
    };
    let [hour, minute, second] = [0, 1, 2].map(|place| clock.get(place).copied().unwrap_or(0));
    let half = words.iter().find_map(|word| [("am", 0), ("pm", 12)].into_iter().find(|half| word == half.0));
    let hour = half.map_or(hour, |(_, start)| hour % 12 + start);
    (month <= 12 && day <= 31).then_some([year, month, day, hour, minute, second])
}
