//! What a students' copy of an assignment holds in place of the keys.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::fields::{Field, Fields, Read};
use crate::diagnostic::Excerpt;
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
    pub owner: Option<Excerpt>,
    /// The pictures of its texts, by their addresses.
    pub pictures: Vec<(String, Vec<u8>)>,
}

/// What the key would tell about how to read an answer, and the sheet's text around the prompt.
pub struct Form {
    pub heading: Excerpt,
    pub rules: Option<Excerpt>,
    pub symbols: Vec<String>,
    pub entries: usize,
    pub sigma: Option<Function>,
    pub has_tolerance: bool,
}

impl StudentsCopy {
    pub(super) const KEYS: &str = "format students_copy title owner variant instructions given pictures question";

    pub(super) fn read(fields: &Fields<'_>) -> Read<Self> {
        let picture = |field: &Field<'_>| {
            let content = BASE64_STANDARD.decode(field.word()?).map_err(|_| field.expected("a picture in Base64"))?;
            Ok((field.name.clone(), content))
        };
        Ok(Self {
            variant: fields.get("variant", Field::count)?.map(|variant| variant.to_string()),
            owner: fields.get("owner", Field::text)?,
            pictures: fields.get("pictures", |field| field.entries()?.iter().map(picture).collect())?.unwrap_or_default(),
        })
    }
}

impl Form {
    pub(super) const KEYS: &str = "id points heading prompt rules for where inputs names symbols entries sigma \
        has_tolerance network choices multiple unordered order steps from relation prove lemmas manual justify allow";

    pub(super) fn read(fields: &Fields<'_>) -> Read<Self> {
        let units = Function::NAMES.iter().map(|entry| (entry.0, entry.1)).collect::<Vec<_>>();
        Ok(Self {
            heading: fields.require("heading", Field::text)?,
            rules: fields.get("rules", Field::text)?,
            symbols: fields.list("symbols", Field::identifier)?,
            entries: fields.get("entries", Field::count)?.unwrap_or(1),
            sigma: fields.get("sigma", |field| field.choice(&units))?,
            has_tolerance: fields.get("has_tolerance", Field::flag)?.unwrap_or(false),
        })
    }
}
