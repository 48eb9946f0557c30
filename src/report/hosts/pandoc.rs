//! A filter on Pandoc's syntax tree, in its JSON form.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use serde_json::{Value as Data, json};

use crate::diagnostic::{Code, Diagnostic, Excerpt, Source};
use crate::language::script::{Loader, Report};
use crate::language::syntax;
use crate::notation::{GREEK, split_index};
use crate::report::handout::guest::{self, Piece};
use crate::report::handout::{Dialect, FrontMatter, Macros, Setting};
use crate::report::render::{PandocWriter, Target};

pub const FILTER: &str = include_str!("../../../templates/hosts/pulsecheck.lua");
const VALUE: &str = "{pulsecheck}";
/// With this, Quarto marks where a file starts in a book that it has joined into one document.
const CHAPTER: &str = "<!-- quarto-file-metadata: ";

/// The files that the tree was read from. The tree has no lines, so each piece is looked up there.
struct Origins<'a> {
    loader: Loader<'a>,
    sources: Vec<Arc<Source>>,
    /// The file and the offset after the last piece that was found.
    last: (usize, usize),
}

impl Origins<'_> {
    fn add(&mut self, source: Arc<Source>) {
        if self.sources.contains(&source) {
            return;
        }
        self.sources.push(Arc::clone(&source));
        let included = source.text.split("{{< include ").skip(1).filter_map(|rest| rest.split(">}}").next());
        included
            .filter_map(|name| (self.loader)(name.trim().trim_matches('"')).ok()?.text().ok())
            .collect_vec()
            .into_iter()
            .for_each(|own| self.add(own));
    }

    /// The text where it stands. One that was indented there, or that a program made, is a source of its own.
    fn locate(&mut self, text: &str) -> Excerpt {
        let anywhere = (0..self.sources.len()).rev().map(|file| (file, 0));
        let find = |(file, from): (usize, usize)| Some((file, from + self.sources.get(file)?.text[from..].find(text)?));
        let Some((file, start)) = std::iter::once(self.last).chain(anywhere).find_map(find) else {
            let name = self.sources.last().map_or("the document", |source| &source.name);
            return Source::new(format!("a block of {name}"), text).excerpt();
        };
        self.last = (file, start + text.len());
        Excerpt { source: Arc::clone(&self.sources[file]), start, text: text.into() }
    }
}

fn has_class(attributes: &Data, is_wanted: impl Fn(&str) -> bool) -> bool {
    attributes[1].as_array().into_iter().flatten().filter_map(Data::as_str).any(is_wanted)
}

fn text(data: &Data) -> &str {
    data.as_str().unwrap_or_default()
}

/// The file whose chapter starts at this element.
fn chapter(element: &Data) -> Option<String> {
    let encoded = text(&element["c"][1]).strip_prefix(CHAPTER)?.split(' ').next()?;
    let facts: Data = serde_json::from_slice(&BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    facts["bookItemFile"].as_str().map(String::from)
}

/// Finds the pieces of a tree, and the place of each in it.
struct Finder<'a> {
    origins: Origins<'a>,
    /// Each with its JSON pointer.
    pieces: Vec<(Piece, String)>,
    faults: Vec<Diagnostic>,
}

impl Finder<'_> {
    fn block(&mut self, attributes: &Data, script: &str, pointer: &str) {
        let block = self.origins.locate(script);
        let is_own = |class: &str| class.trim_matches(['{', '}']).eq_ignore_ascii_case("pulsecheck");
        let refuse =
            |message: &str, hint: &str| Diagnostic::new(Code::Markup, message).hint(hint).at(block.place(0..0));
        if !has_class(attributes, is_own) {
            self.faults.push(refuse("this block would be shown and not checked", "did you mean `pulsecheck`?"));
        } else if !text(&attributes[0]).is_empty() || attributes[2].as_array().is_some_and(|pairs| !pairs.is_empty()) {
            self.faults.push(refuse(
                "this block has options in its braces",
                "write each on a line such as `#| label: eq-name`",
            ));
        }
        self.pieces.push((Piece::Block(block), pointer.into()));
    }

    fn visit(&mut self, node: &Data, pointer: &str) {
        let content = &node["c"];
        let is_near = |class: &str| {
            strsim::damerau_levenshtein(&class.trim_matches(['{', '}']).to_lowercase(), "pulsecheck") <= 2
        };
        match text(&node["t"]) {
            "CodeBlock" if has_class(&content[0], is_near) => self.block(&content[0], text(&content[1]), pointer),
            "Code" if let Some(expression) = text(&content[1]).strip_prefix(VALUE) => {
                let found = self.origins.locate(text(&content[1]));
                self.pieces
                    .push((Piece::Value(found.part(VALUE.len()..VALUE.len() + expression.len())), pointer.into()));
            }
            "Math" if text(&content[1]).contains(&format!("`{VALUE}")) => {
                self.pieces.push((Piece::Formula(self.origins.locate(text(&content[1]))), pointer.into()));
            }
            "Div" if has_class(&content[0], |class| class == "pulsecheck-solution") => {
                self.pieces.push((Piece::Enter, String::new()));
                self.visit(content, &format!("{pointer}/c"));
                self.pieces.push((Piece::Leave, String::new()));
            }
            // A chapter that is rendered by itself knows no other, and a book has to mean the same in every format.
            "RawBlock" | "RawInline" if let Some(file) = chapter(node) => {
                self.pieces.extend([Piece::Leave, Piece::Enter].map(|piece| (piece, String::new())));
                if let Ok(source) = (self.origins.loader)(&file).and_then(|file| file.text()) {
                    self.origins.add(source);
                }
            }
            _ => {
                for (position, item) in node.as_array().into_iter().flatten().enumerate() {
                    self.visit(item, &format!("{pointer}/{position}"));
                }
                for (key, value) in node.as_object().into_iter().flatten() {
                    self.visit(value, &format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1")));
                }
            }
        }
    }

    /// The entries of a table in the front matter that are wanted.
    fn table(&mut self, table: &Data, is_wanted: impl Fn(&str, &Data) -> bool) -> Vec<(Excerpt, Excerpt)> {
        let entries = table["c"].as_object().into_iter().flatten().filter(|(key, value)| is_wanted(key, value));
        let entry = |(key, value): (&String, &Data)| {
            let typed = as_typed(value);
            let [key, value] = [key, typed.as_ref().unwrap_or(key)].map(|text| self.origins.locate(text));
            if typed.is_none() {
                let fault =
                    Diagnostic::new(Code::Markup, format!("Pandoc has read the value of `{}` as Markdown", key.text));
                self.faults
                    .push(fault.hint("put it between dollar signs, or between backticks in quotes").at(key.whole()));
            }
            typed.map(|_| (key, value))
        };
        entries.filter_map(entry).collect()
    }

    /// Other tools use `params` and `macros` too, so only those count that a piece names or that are plain text.
    fn front(&mut self, meta: &Data) -> FrontMatter {
        let mut texts = self.pieces.iter().filter_map(|(piece, _)| match piece {
            Piece::Block(own) | Piece::Value(own) | Piece::Formula(own) => Some(&own.text),
            Piece::Enter | Piece::Leave => None,
        });
        let used = texts.join("\n");
        let is_used = |key: &str, _: &Data| {
            let letter = GREEK.iter().find(|letter| letter.0 == split_index(key).0);
            used.contains(split_index(key).0)
                || letter.is_some_and(|letter| used.contains(letter.1) || used.contains(letter.2))
        };
        let is_number = |key: &str, value: &Data| is_used(key, value) && !is_prose(value);
        let [parameters, notation] =
            [self.table(&meta["params"], is_number), self.table(&meta["notation"], |_, _| !used.is_empty())].map(
                |entries| {
                    entries.into_iter().filter_map(|(key, value)| Some((syntax::name(&key).ok()?, value))).collect()
                },
            );
        let macros = self.table(&meta["macros"], |_, value| as_typed(value).is_some());
        let macros = macros.into_iter().map(|(key, value)| (key.text.trim_start_matches('\\').into(), value)).collect();
        FrontMatter { parameters, notation, macros, ..FrontMatter::default() }
    }
}

/// A value of the front matter as it was typed, unless Pandoc has taken some of it for markup.
fn as_typed(node: &Data) -> Option<String> {
    let content = &node["c"];
    match text(&node["t"]) {
        "MetaInlines" | "MetaBlocks" | "Para" | "Plain" => content.as_array()?.iter().map(as_typed).collect(),
        "MetaString" | "Str" => Some(text(content).replace('’', "'")).filter(|text| !text.contains(['–', '—', '…'])),
        "Space" | "SoftBreak" => Some(" ".into()),
        "RawInline" | "RawBlock" | "Math" | "Code" => Some(text(&content[1]).into()),
        _ => None,
    }
}

/// Whether a parameter is a word, a flag or a list, which is no number by any reading.
fn is_prose(value: &Data) -> bool {
    let is_word =
        |typed: String| !typed.contains(|c: char| c.is_ascii_digit()) && !typed.contains("pi") && typed != "e";
    !["MetaInlines", "MetaString"].contains(&text(&value["t"])) || as_typed(value).is_some_and(is_word)
}

fn expand_macros(node: &mut Data, macros: &Macros) {
    if node["t"] == "Math" {
        node["c"][1] = macros.put_into(text(&node["c"][1])).into();
    } else if let Some(items) = node.as_array_mut() {
        items.iter_mut().for_each(|item| expand_macros(item, macros));
    } else if let Some(fields) = node.as_object_mut() {
        fields.values_mut().for_each(|field| expand_macros(field, macros));
    }
}

/// Judges the blocks and values of a tree, and puts what they show in their places.
pub fn filter(
    tree: &mut Data,
    sources: Vec<Arc<Source>>,
    target: Target,
    setting: Setting<'_>,
) -> Result<Report, Diagnostic> {
    let source = sources.first().cloned().unwrap_or_else(|| Source::new("the document", ""));
    let mut origins = Origins { loader: setting.loader, sources: Vec::new(), last: (0, 0) };
    sources.into_iter().for_each(|source| origins.add(source));
    let mut finder = Finder { origins, pieces: vec![(Piece::Enter, String::new())], faults: Vec::new() };
    finder.visit(&tree["blocks"], "/blocks");
    finder.visit(&tree["meta"], "/meta");
    let front = finder.front(&tree["meta"]);
    let mut macros = Macros::default();
    front.macros.iter().for_each(|(name, body)| macros.define(name, &body.text));
    let has_macros = !front.macros.is_empty();
    let (pieces, pointers): (Vec<Piece>, Vec<String>) = finder.pieces.into_iter().unzip();
    let (shown, mut report) = guest::run(&source, &pieces, front, Dialect::Pandoc, setting)?;
    report.faults.splice(..0, finder.faults);
    let writer = PandocWriter::new(target, shown.iter().flat_map(|shown| shown.blocks.clone()).collect());
    for ((piece, pointer), shown) in pieces.iter().zip(&pointers).zip(&shown) {
        let Some(node) = tree.pointer_mut(pointer) else { continue };
        match piece {
            Piece::Block(_) => *node = writer.piece(&shown.blocks),
            Piece::Value(_) => *node = json!({ "t": "Math", "c": [{ "t": "InlineMath" }, shown.formulas().join("")] }),
            Piece::Formula(_) => node["c"][1] = shown.formulas().join("").into(),
            Piece::Enter | Piece::Leave => {}
        }
    }
    if has_macros {
        expand_macros(tree, &macros);
    }
    Ok(report)
}
