//! The values of a TOML file, each with its place.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use toml::de::{DeTable, DeValue};

use super::points::Points;
use crate::diagnostic::{Code, Diagnostic, Excerpt, Place, Source, Span};
use crate::language::syntax;

pub type Read<T> = Result<T, Diagnostic>;

#[derive(Clone)]
pub struct Field<'a> {
    pub name: String,
    value: DeValue<'a>,
    pub place: Place,
}

/// A table that has no unknown key.
pub struct Fields<'a> {
    entries: Vec<Field<'a>>,
    pub place: Place,
}

pub fn refuse(place: &Place, message: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Assignment, message).hint(hint).at(place.clone())
}

fn place(source: &Arc<Source>, range: Range<usize>) -> Place {
    source.place(Span { start: range.start, end: range.end })
}

impl<'a> Field<'a> {
    pub fn root(source: &'a Arc<Source>) -> Read<Self> {
        let table = DeTable::parse(&source.text).map_err(|error| {
            let hint = r"text with a backslash goes between single quotes, as in prompt = '$\gamma$'";
            let message = format!("this is not TOML: {}", error.message());
            let hint = if message.contains("escape") { hint } else { "`pulsecheck new assignment` writes an example" };
            refuse(&place(source, error.span().unwrap_or_default()), message, hint)
        })?;
        Ok(Self { name: "an assignment".into(), value: DeValue::Table(table.into_inner()), place: place(source, 0..0) })
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        refuse(&self.place, format!("`{}` must be {what}", self.name), "the manual's page on homework lists the keys")
    }

    fn inner(&self, name: &str, value: &toml::Spanned<DeValue<'a>>) -> Self {
        Self { name: name.into(), value: value.get_ref().clone(), place: place(&self.place.source, value.span()) }
    }

    /// A number keeps its digits, so `0.1` is exact with or without quotes.
    pub fn text(&self) -> Read<Excerpt> {
        let (written, start) = (self.place.text(), self.place.span.start);
        let (skipped, text) = match &self.value {
            DeValue::String(text) if written.starts_with("'''") || written.starts_with("\"\"\"") => {
                (3 + usize::from(written[3..].starts_with('\n')), text.to_string())
            }
            DeValue::String(text) => (1, text.to_string()),
            DeValue::Integer(_) | DeValue::Float(_) | DeValue::Boolean(_) => (0, written.replace('_', "")),
            DeValue::Array(_) if self.name == "key" => {
                (0, format!("({})", self.each(Self::text)?.iter().map(|entry| &entry.text).join(", ")))
            }
            _ => return Err(self.expected("text or a number")),
        };
        Ok(Excerpt { source: Arc::clone(&self.place.source), start: start + skipped, text })
    }

    pub fn word(&self) -> Read<String> {
        Ok(self.text()?.text.trim().to_string())
    }

    /// A name of the language, in its one spelling.
    pub fn identifier(&self) -> Read<String> {
        syntax::name(&self.text()?)
    }

    /// The key of this field, as a name of the language.
    pub fn key_name(&self) -> Read<String> {
        syntax::name(&Excerpt { text: self.name.clone(), ..self.place.source.excerpt() })
            .map_err(|fault| Diagnostic { place: Some(self.place.clone()), ..fault })
    }

    pub fn flag(&self) -> Read<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn count(&self) -> Read<usize> {
        self.word()?.parse().ok().filter(|count| *count > 0).ok_or_else(|| self.expected("a positive whole number"))
    }

    pub fn points(&self) -> Read<Points> {
        Points::parse(&self.word()?).ok_or_else(|| self.expected(Points::FORM))
    }

    pub fn choice<T: Copy>(&self, names: &[(&str, T)]) -> Read<T> {
        let word = self.word()?;
        let found = names.iter().find(|entry| entry.0.eq_ignore_ascii_case(&word));
        found
            .map(|entry| entry.1)
            .ok_or_else(|| self.expected(&format!("one of {}", names.iter().map(|entry| entry.0).join(", "))))
    }

    /// The members of a list. Anything else is a list of one.
    pub fn each<T>(&self, mut read: impl FnMut(&Self) -> Read<T>) -> Read<Vec<T>> {
        match &self.value {
            DeValue::Array(members) => members.iter().map(|member| read(&self.inner(&self.name, member))).collect(),
            _ => Ok(vec![read(self)?]),
        }
    }

    /// The fields of a table, whatever their keys.
    pub fn entries(&self) -> Read<Vec<Self>> {
        let table = self.value.as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(table.iter().map(|(key, value)| self.inner(key.get_ref(), value)).collect())
    }

    /// `known` is the keys, separated by spaces.
    pub fn table(&self, known: &str) -> Read<Fields<'a>> {
        let entries = self.entries()?;
        let Some(unknown) = entries.iter().find(|entry| known.split(' ').all(|key| key != entry.name)) else {
            return Ok(Fields { entries, place: self.place.clone() });
        };
        let near = known.split(' ').find(|key| strsim::damerau_levenshtein(key, &unknown.name.to_lowercase()) <= 1);
        let hint = near.map_or_else(
            || format!("the keys here are {}", known.replace(' ', ", ")),
            |key| format!("did you mean `{key}`?"),
        );
        Err(refuse(&unknown.place, format!("unknown key `{}`", unknown.name), hint))
    }
}

impl<'a> Fields<'a> {
    pub fn field(&self, key: &str) -> Option<&Field<'a>> {
        self.entries.iter().find(|entry| entry.name == key)
    }

    pub fn get<T>(&self, key: &str, read: impl FnOnce(&Field<'a>) -> Read<T>) -> Read<Option<T>> {
        self.field(key).map(read).transpose()
    }

    pub fn list<T>(&self, key: &str, read: impl FnMut(&Field<'a>) -> Read<T>) -> Read<Vec<T>> {
        Ok(self.get(key, |field| field.each(read))?.unwrap_or_default())
    }

    pub fn require<T>(&self, key: &str, read: impl FnOnce(&Field<'a>) -> Read<T>) -> Read<T> {
        self.get(key, read)?
            .ok_or_else(|| refuse(&self.place, format!("`{key}` is missing"), format!("add a line {key} = …")))
    }

    /// Refuses keys that would have no effect. They are separated by spaces.
    pub fn without(&self, keys: &str, context: &str) -> Read<()> {
        match keys.split(' ').find_map(|key| self.field(key)) {
            Some(field) => Err(refuse(&field.place, format!("`{}` has no effect {context}", field.name), "remove it")),
            None => Ok(()),
        }
    }
}
