//! YAML in which every scalar is text with a place, so that `0.1` stays exact and faults have a line.

use itertools::Itertools;
use marked_yaml::{LoadError, LoaderOptions, Marker, Node};

use crate::diagnostic::{Code, Diagnostic, Excerpt, Place};

const QUOTES: &str = "put text with a backslash, a colon or a brace in single quotes";

#[derive(Clone, Debug)]
pub enum Yaml {
    Text(Excerpt),
    List(Vec<Yaml>, Place),
    Map(Vec<(Excerpt, Yaml)>, Place),
}

fn offset(text: &str, marker: Option<&Marker>) -> usize {
    let Some(marker) = marker else { return 0 };
    let line: usize = text.split_inclusive('\n').take(marker.line().saturating_sub(1)).map(str::len).sum();
    line + text[line..].chars().take(marker.column().saturating_sub(1)).map(char::len_utf8).sum::<usize>()
}

fn convert(node: &Node, whole: &Excerpt) -> Result<Yaml, Diagnostic> {
    let start = offset(&whole.text, node.span().start());
    let place = whole.place(start..start);
    Ok(match node {
        // In double quotes `\rho` is a carriage return and `ho`.
        Node::Scalar(text) if whole.text[start..].starts_with('"') && text.contains(char::is_control) => {
            return Err(Diagnostic::new(Code::Markup, "in double quotes, YAML takes a backslash for an escape")
                .hint(QUOTES)
                .at(place));
        }
        Node::Scalar(text) => {
            let start = start + usize::from(whole.text[start..].starts_with(['"', '\'']));
            Yaml::Text(Excerpt { text: text.to_string(), ..whole.part(start..start) })
        }
        Node::Sequence(items) => {
            Yaml::List(items.iter().map(|item| convert(item, whole)).collect::<Result<_, _>>()?, place)
        }
        Node::Mapping(entries) => {
            let entry = |(key, value): (&marked_yaml::types::MarkedScalarNode, &Node)| {
                Ok((convert(&key.clone().into(), whole)?.text()?, convert(value, whole)?))
            };
            Yaml::Map(entries.iter().map(entry).collect::<Result<_, Diagnostic>>()?, place)
        }
    })
}

/// The entries of a mapping.
pub fn read(whole: &Excerpt) -> Result<Vec<(Excerpt, Yaml)>, Diagnostic> {
    let fault = |error: LoadError| {
        let (marker, cause) = match &error {
            LoadError::ScanError(marker, error) => (Some(marker), error.info().to_string()),
            LoadError::DuplicateKey(twice) => {
                (twice.key.span().start(), format!("`{}` is given twice", twice.key.as_str()))
            }
            LoadError::TopLevelMustBeMapping(marker)
            | LoadError::TopLevelMustBeSequence(marker)
            | LoadError::UnexpectedAnchor(marker)
            | LoadError::MappingKeyMustBeScalar(marker)
            | LoadError::UnexpectedTag(marker) => (Some(marker), "plain lines of NAME: VALUE are expected".into()),
        };
        let start = offset(&whole.text, marker);
        Diagnostic::new(Code::Markup, format!("this YAML cannot be read: {cause}"))
            .hint(QUOTES)
            .at(whole.place(start..start))
    };
    // The parser would stop at a line that starts left of the first, and drop the rest in silence.
    let mut lines = whole.text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let margin = lines.next().map_or(0, indent);
    if let Some(line) = lines.find(|line| indent(line) < margin) {
        return Err(Diagnostic::new(Code::Markup, "this line is indented less than the first")
            .hint("start them alike, with ordinary spaces")
            .at(whole.slice(line.trim()).whole()));
    }
    let node =
        marked_yaml::parse_yaml_with_options(0, &whole.text, LoaderOptions::default().error_on_duplicate_keys(true))
            .map_err(fault)?;
    convert(&node, whole)?.map()
}

impl Yaml {
    pub fn refuse(&self, expected: &str) -> Diagnostic {
        let place = match self {
            Self::Text(text) => text.whole(),
            Self::List(_, place) | Self::Map(_, place) => place.clone(),
        };
        Diagnostic::new(Code::Markup, format!("{expected} is expected here")).hint(QUOTES).at(place)
    }

    pub fn text(self) -> Result<Excerpt, Diagnostic> {
        if let Self::Text(text) = self { Ok(text) } else { Err(self.refuse("one value")) }
    }

    pub fn map(self) -> Result<Vec<(Excerpt, Self)>, Diagnostic> {
        if let Self::Map(entries, _) = self {
            Ok(entries)
        } else {
            Err(self.refuse("a mapping such as { name: value }"))
        }
    }

    /// One value counts as a list of one.
    pub fn list(self) -> Vec<Self> {
        if let Self::List(items, _) = self { items } else { vec![self] }
    }

    /// What the word stands for, which has to be one of these.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Diagnostic> {
        if let Self::Text(text) = self
            && let Some((_, meaning)) = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&text.text))
        {
            return Ok(*meaning);
        }
        let words = choices.iter().map(|(word, _)| word).join(" or ");
        Err(self.refuse(&words).hint("the manual's page on handouts lists the options"))
    }

    pub fn flag(&self) -> Result<bool, Diagnostic> {
        self.choice(&[("true", true), ("false", false)])
    }
}
