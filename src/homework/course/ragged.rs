//! Rows whose cells may not stand under their headers.

use super::table::{Row, Table};

pub enum Damage {
    /// A cell has split at its separators, in this column or later, and has moved those after it.
    Split(usize),
    /// The row ends early.
    Short,
    /// This cell lies between two stray quotation marks, and holds the rows between them.
    Swallowed(usize),
}

/// What the rows of a table should look like.
pub struct Shape {
    width: usize,
    /// With the empty cells that end every row.
    length: usize,
    separator: Option<char>,
}

impl Shape {
    pub fn of(table: &Table) -> Self {
        let header = table.header.cells.len();
        let lengths: Vec<_> = table.rows.iter().map(|row| row.cells.len()).filter(|&n| n >= header).collect();
        let length = if lengths.len() > 1 { lengths.into_iter().fold(usize::MAX, usize::min) } else { header };
        Self { width: table.header.width(), length, separator: table.separator }
    }

    pub fn is_overlong(&self, row: &Row) -> bool {
        // An extra cell that is empty may be a blank last answer that was pushed along.
        row.width() > self.width || (self.separator.is_some() && row.cells.len() > self.length && row.width() > 2)
    }

    pub fn damage(&self, row: &Row) -> Option<Damage> {
        if self.is_overlong(row) {
            return Some(Damage::Split(0));
        }
        let swallowed = || row.values().enumerate().position(|(column, text)| self.holds_rows(column, text));
        let short = self.separator.is_some() && row.cells.len() < self.width;
        split_brackets(row).map(Damage::Split).or(swallowed().map(Damage::Swallowed)).or(short.then_some(Damage::Short))
    }

    /// Whether the first line of a cell would complete its row, and the next would begin another.
    fn holds_rows(&self, column: usize, text: &str) -> bool {
        let (Some(separator), Some((first, rest))) = (self.separator, text.split_once('\n')) else { return false };
        let is_id = |id: &str| !id.is_empty() && id.chars().all(|c| c.is_alphanumeric() || " -_.@'".contains(c));
        let next = rest.trim_start().lines().next().and_then(|line| line.split_once(separator));
        column + first.split(separator).count() == self.width && next.is_some_and(|(id, _)| is_id(id))
    }
}

/// The first cell that leaves a bracket open for a later one to close, as `max(x` and `y)` do. This
/// shows a split even in a row of the right length.
fn split_brackets(row: &Row) -> Option<usize> {
    let balance = |text: &str| text.matches(['(', '[', '{']).count().cmp(&text.matches([')', ']', '}']).count());
    let mut balances = row.values().map(balance);
    let open = balances.position(|balance| balance.is_gt())?;
    balances.any(|balance| balance.is_lt()).then_some(open)
}
