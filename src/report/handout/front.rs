//! The front matter of a handout.

use std::sync::Arc;

use itertools::Itertools;

use super::cells::{self, Defaults};
use super::yaml::{self, Yaml};
use crate::diagnostic::{Code, Diagnostic, Excerpt, Source};
use crate::language::syntax;

const SETTINGS: [&str; 5] = ["params", "macros", "notation", "number-sections", "pulsecheck"];
const UNPRINTED: [&str; 8] =
    ["thanks", "institute", "keywords", "affiliation", "affiliations", "email", "toc", "bibliography"];
const FORMAT: &str = "1";

#[derive(Clone, Default)]
pub struct FrontMatter {
    pub title: Option<Excerpt>,
    pub subtitle: Option<Excerpt>,
    pub author: Option<Excerpt>,
    pub date: Option<Excerpt>,
    pub summary: Option<Excerpt>,
    pub parameters: Vec<(String, Excerpt)>,
    pub macros: Vec<(String, Excerpt)>,
    /// The TeX for some names of the language.
    pub notation: Vec<(String, Excerpt)>,
    pub numbers_sections: bool,
    pub cells: Defaults,
    /// Files from which Quarto takes more of those.
    pub included: Vec<String>,
    pub faults: Vec<Diagnostic>,
    /// The keys with text that other tools print, and this does not.
    pub unprinted: Vec<Excerpt>,
}

/// A name as text, or in the parts that Quarto knows.
fn name(author: Yaml) -> Result<Excerpt, Diagnostic> {
    let Yaml::Map(fields, _) = &author else { return author.text() };
    let field = |key: &str| fields.iter().find(|field| field.0.text == key).map(|field| name(field.1.clone()));
    let parts: Vec<Excerpt> = ["name", "literal", "given", "dropping-particle", "non-dropping-particle", "family"]
        .into_iter()
        .filter_map(field)
        .try_collect()?;
    let first = parts.first().ok_or_else(|| author.refuse("a name"))?;
    Ok(Excerpt { text: parts.iter().map(|part| &part.text).join(" "), ..first.clone() })
}

/// Several authors, each a name or with one.
fn names(value: Yaml) -> Result<Option<Excerpt>, Diagnostic> {
    let names: Vec<Excerpt> = value.list().into_iter().map(name).try_collect()?;
    Ok(names.first().map(|first| Excerpt { text: names.iter().map(|name| &name.text).join(", "), ..first.clone() }))
}

fn table(value: Yaml, name: fn(&Excerpt) -> Result<String, Diagnostic>) -> Result<Vec<(String, Excerpt)>, Diagnostic> {
    value.map()?.into_iter().map(|(key, value)| Ok((name(&key)?, value.text()?))).collect()
}

impl FrontMatter {
    fn set(&mut self, key: &Excerpt, value: Yaml) -> Result<(), Diagnostic> {
        self.included.extend(cells::included(&key.text, &value));
        let authors = if key.text == "author" { value.clone().list() } else { Vec::new() };
        let fields = authors.into_iter().filter_map(|author| author.map().ok()).flatten().map(|(field, _)| field);
        self.unprinted.extend(fields.chain([key.clone()]).filter(|own| UNPRINTED.contains(&own.text.as_str())));
        match key.text.as_str() {
            "title" => self.title = names(value)?,
            "subtitle" => self.subtitle = names(value)?,
            "author" => self.author = names(value)?,
            "date" => self.date = names(value)?,
            "abstract" => self.summary = Some(value.text()?),
            "params" => self.parameters = table(value, syntax::name)?,
            "notation" => self.notation = table(value, syntax::name)?,
            "macros" => self.macros = table(value, |name| Ok(name.text.trim_start_matches('\\').into()))?,
            "number-sections" => self.numbers_sections = value.flag()?,
            "pulsecheck" if matches!(&value, Yaml::Text(format) if format.text == FORMAT) => {}
            "pulsecheck" => return Err(value.refuse("format 1").hint("this source is for a later version")),
            // Other keys are for other tools, unless they look like a slip.
            name => {
                let is_near = |known: &&str| {
                    strsim::damerau_levenshtein(&name.to_lowercase(), known) <= 1
                        || name == "parameters" && *known == "params"
                };
                if let Some(known) = SETTINGS.into_iter().find(is_near) {
                    return Err(Diagnostic::new(Code::Markup, format!("`{name}` is not a setting"))
                        .hint(format!("did you mean `{known}`?"))
                        .at(key.whole()));
                }
            }
        }
        Ok(())
    }

    /// The front matter, and the rest of the text.
    pub fn split(source: &Arc<Source>) -> Result<(Self, Excerpt), Diagnostic> {
        let (whole, mut front) = (source.excerpt(), Self::default());
        let mut lines = whole.text.trim_start().split_inclusive('\n').peekable();
        let Some(opening) = lines
            .next()
            .filter(|line| line.trim_end() == "---" && lines.peek().is_some_and(|next| !next.trim().is_empty()))
        else {
            return Ok((front, whole));
        };
        let opening = whole.slice(opening);
        let unclosed = || {
            Diagnostic::new(Code::Markup, "the front matter is never closed")
                .hint("end it with a line of three dashes")
                .at(opening.whole())
        };
        let closing = whole.slice(lines.find(|line| ["---", "..."].contains(&line.trim_end())).ok_or_else(unclosed)?);
        for (key, value) in yaml::read(&whole.part(opening.whole().span.end..closing.start))? {
            front.cells.learn(&key.text, &value);
            let fault = front.set(&key, value).err();
            front.faults.extend(fault);
        }
        Ok((front, whole.part(closing.whole().span.end..whole.text.len())))
    }
}
