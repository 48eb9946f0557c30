//! Dates: as the trace of a mangled answer, and as the time of an attempt.

use calamine::{ExcelDateTime, ExcelDateTimeType};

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

const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday
    montag dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche
    lunes martes miércoles jueves viernes sábado domingo";
const MORNING: &str = "am 오전 午前 上午";
const AFTERNOON: &str = "pm 오후 午後 下午";
/// Words that only join the parts of a date and a time.
const FILLERS: &str = "t z at um de uhr 年 月 日";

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

/// The day and the month, in either order, of a spreadsheet's count of days in this century.
pub fn days_and_months(text: &str) -> Vec<(u8, u8)> {
    let Ok(days @ 36_526..=73_050) = text.parse::<u32>() else { return Vec::new() };
    let (_, month, day, ..) = ExcelDateTime::new(days.into(), ExcelDateTimeType::DateTime, false).to_ymd_hms_milli();
    vec![(day, month), (month, day)]
}

/// How to read `1/8/2026`.
#[derive(Clone, Copy)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant {
    /// Year, month, day, hour, minute and second.
    fields: [u32; 6],
    /// As it is written. Instants can be compared only if this is the same.
    pub zone: String,
}

/// A time and its zone: `GMT+9`, `+02:00`, or an abbreviation such as `CEST`.
fn split_zone(text: &str) -> (&str, &str) {
    let clock = text.find(':').unwrap_or(text.len());
    let is_zone = |word: &str| word.len() >= 3 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let named = text[clock..].split(|sign: char| !sign.is_ascii_alphabetic()).find(|word| is_zone(word));
    let starts = [named.and_then(|zone| text[clock..].find(zone)), text[clock..].find(['+', '-'])];
    text.split_at(starts.into_iter().flatten().min().map_or(text.len(), |start| clock + start))
}

/// There is none unless every word is understood, since an unknown one may mean "afternoon".
pub fn instant(text: &str, order: Order) -> Option<Instant> {
    let (text, zone) = split_zone(text);
    let text = text.to_lowercase().replace("a.m.", "am").replace("p.m.", "pm");
    let (mut numbers, mut named, mut half) = (Vec::new(), None, None);
    for (word, _) in words(&text) {
        let is_among = |list: &str| list.split(' ').any(|known| known == word);
        let is_weekday = word.len() >= 3 && WEEKDAYS.split_whitespace().any(|day| day.starts_with(&word));
        if let Ok(number) = word.parse::<u32>() {
            numbers.push(number);
        } else if let Some(month) = month(&word) {
            // The last counts, because a weekday comes first and may look like a month: `mar.` is Tuesday in French.
            named = Some(month);
        } else if is_among(MORNING) {
            half = Some(0);
        } else if is_among(AFTERNOON) {
            half = Some(12);
        } else if !is_weekday && !is_among(FILLERS) {
            return None;
        }
    }
    let (year, month, day, clock) = match (named, &numbers[..], order) {
        (Some(month), &[year @ 1900..=9999, day, ref clock @ ..], _)
        | (Some(month), &[day, year, ref clock @ ..], _)
        | (None, &[year @ 1900..=9999, month, day, ref clock @ ..], _)
        | (None, &[day, month, year, ref clock @ ..], Order::DayFirst)
        | (None, &[month, day, year, ref clock @ ..], Order::MonthFirst) => (year, month, day, clock),
        _ => return None,
    };
    let [hour, minute, second] = [0, 1, 2].map(|place| clock.get(place).copied().unwrap_or(0));
    let hour = half.map_or(hour, |start| hour % 12 + start);
    (month <= 12 && day <= 31).then(|| Instant { fields: [year, month, day, hour, minute, second], zone: zone.into() })
}
