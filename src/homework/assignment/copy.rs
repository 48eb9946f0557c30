//! What a students' copy of an assignment holds in place of the keys.

use super::fields::{Field, Fields, Read};
use crate::kernel::expr::Function;

/// Whose file an assignment is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edition {
    Teachers,
    Students,
}

pub struct StudentsCopy {
    /// The variant that a hand-in has to state, unless the student's id tells it.
    pub variant: Option<String>,
    /// Whose sheet it is.
    pub owner: Option<String>,
    /// The top of the sheet.
    pub html: String,
}

/// What the key would tell about how to read an answer, and the question as the sheet shows it.
pub struct Form {
    pub html: String,
    pub symbols: Vec<String>,
    pub entries: usize,
    pub sigma: Option<Function>,
    pub has_tolerance: bool,
}

impl StudentsCopy {
    pub(super) const KEYS: &str = "format students_copy title owner variant given html question";

    pub(super) fn read(fields: &Fields<'_>) -> Read<Self> {
        Ok(Self {
            variant: fields.get("variant", Field::count)?.map(|variant| variant.to_string()),
            owner: fields.get("owner", Field::word)?,
            html: fields.require("html", Field::word)?,
        })
    }
}

impl Form {
    pub(super) const KEYS: &str = "id points prompt html for where inputs names symbols entries sigma \
        has_tolerance network choices multiple unordered order steps from relation prove lemmas manual justify allow";

    pub(super) fn read(fields: &Fields<'_>) -> Read<Self> {
        Ok(Self {
            html: fields.require("html", Field::word)?,
            symbols: fields.list("symbols", Field::identifier)?,
            entries: fields.get("entries", Field::count)?.unwrap_or(1),
            sigma: fields.get("sigma", |field| field.choice(&[("sigmoid", Function::Sigmoid)]))?,
            has_tolerance: fields.get("has_tolerance", Field::flag)?.unwrap_or(false),
        })
    }
}
