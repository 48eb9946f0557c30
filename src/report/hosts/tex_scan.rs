//! Finding the blocks and values of a LaTeX document, in the order in which TeX meets them.
//!
//! No macro is expanded. A block that this misses is never judged, and the package gives it no tick.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Excerpt, Source};
use crate::language::script::Loader;
use crate::language::syntax;
use crate::notation::{argument, token};
use crate::report::handout::guest::Piece;

/// Environments whose text TeX does not run.
const VERBATIM: [&str; 8] =
    ["verbatim", "Verbatim", "BVerbatim", "lstlisting", "minted", "comment", "filecontents", "alltt"];
const THEOREMS: [&str; 4] = [r"\newtheorem", r"\spnewtheorem", r"\newmdtheoremenv", r"\newshadetheorem"];
const SOLUTIONS: [&str; 5] =
    ["solution", "solutionorbox", "solutionorlines", "solutionordottedlines", "solutionorgrid"];
const MOST_NESTED: usize = 20;
const END: &str = r"\end{pulsecheck}";

/// Where a piece stands.
pub struct Found {
    pub piece: Piece,
    /// The file, and in it the text that TeX collects for the piece.
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

#[derive(Default)]
pub struct Scan {
    pub found: Vec<Found>,
    pub notation: Vec<(String, Excerpt)>,
    /// The heading and the environment of each kind of theorem.
    pub theorems: Vec<(String, String)>,
    /// The name of each `\include` with the pieces in it, and the name of each file in one with that of the `\include`.
    pub parts: Vec<(String, Range<usize>)>,
    pub included: Vec<(String, String)>,
    pub faults: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

struct Scanner<'a> {
    loader: Loader<'a>,
    scan: Scan,
    depth: usize,
    /// The folder of the `\import` at hand, with its slash.
    folder: String,
    part: Option<String>,
    in_document: bool,
    /// Whether this is a frame that Beamer reads as the argument of a macro.
    in_plain_frame: bool,
    open_solutions: usize,
}

fn after<'a>(text: &'a str, end: &str) -> &'a str {
    text.split_once(end).map_or(&text[text.len()..], |(_, rest)| rest)
}

/// What stands in square brackets at the start of a text, and the rest.
fn option(text: &str) -> (&str, &str) {
    text.trim_start().strip_prefix('[').and_then(|rest| rest.split_once(']')).unwrap_or(("", text))
}

/// What follows the branch that an `\iffalse` skips.
fn after_false(mut rest: &str) -> &str {
    let mut depth = 0;
    while !rest.is_empty() {
        let (first, further) = token(rest);
        rest = further;
        match first {
            "%" => rest = after(rest, "\n"),
            r"\fi" | r"\else" if depth == 0 => break,
            r"\fi" => depth -= 1,
            // `\iff` is an arrow, and what takes braces, as `\ifthenelse` does, has no `\fi`.
            _ if first.starts_with(r"\if") && first != r"\iff" && !rest.starts_with('{') => depth += 1,
            _ => {}
        }
    }
    rest
}

/// The ranges of the comments in a text.
fn comments(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let (first, further) = token(rest);
        let length = if first == "%" { rest.find('\n').unwrap_or(rest.len()) } else { rest.len() - further.len() };
        let start = text.len() - rest.len();
        found.extend((first == "%").then_some(start..start + length));
        rest = &rest[length..];
    }
    found
}

impl Scanner<'_> {
    fn refuse(&mut self, text: &Excerpt, message: &str, hint: &str) {
        self.scan.faults.push(Diagnostic::new(Code::Markup, message).hint(hint).at(text.whole()));
    }

    fn push(&mut self, piece: Piece, text: &Excerpt) {
        let (source, range) = (Arc::clone(&text.source), text.whole().span.range());
        self.scan.found.push(Found { piece, source, range });
    }

    /// The text as TeX reads it, which has no comments.
    fn without_comments(&mut self, typed: &Excerpt) -> Excerpt {
        let mut text = typed.clone();
        for range in comments(&typed.text) {
            if typed.text[range.clone()].starts_with("%|") {
                let hint = r"put options in square brackets, as in \begin{pulsecheck}[steps]";
                self.refuse(&typed.part(range.clone()), "TeX takes this line for a comment", hint);
            } else if typed.text[..range.start].ends_with(|c: char| c.is_ascii_digit()) {
                let hint = "for per cent write /100, and before a comment put a space";
                self.refuse(&typed.part(range.clone()), "TeX takes the rest of this line for a comment", hint);
            }
            text.blank(range);
        }
        text
    }

    fn block(&mut self, typed: &Excerpt) {
        let text = self.without_comments(typed);
        if argument(&format!("{{{}}}", text.text)).is_none_or(|(_, rest)| !rest.is_empty()) {
            self.refuse(
                typed,
                "the braces of this block do not match, so TeX cannot read it",
                "match them, also in comments",
            );
        }
        if let Some(sign) = text.text.find('#').filter(|_| self.in_plain_frame) {
            let hint = "write comments with % and options in square brackets, or give the frame the option [fragile]";
            self.refuse(&typed.part(sign..sign + 1), "Beamer does not take # in this frame", hint);
        }
        self.push(Piece::Block(text), typed);
    }

    /// Reads a file that the document inputs, whose name TeX tries with `.tex` first.
    fn input(&mut self, name: &Excerpt) {
        let stem = name.text.trim().trim_matches('"');
        let names = [format!("{}{stem}", self.folder), stem.into()].map(|stem| [format!("{stem}.tex"), stem]);
        match names.as_flattened().iter().find_map(|name| (self.loader)(name).ok()) {
            Some(_) if self.depth == MOST_NESTED => self.refuse(name, "this file inputs itself", "leave out this line"),
            Some(file) => match file.text() {
                Ok(source) => self.file(&source),
                Err(fault) => self.scan.faults.push(fault.at(name.whole())),
            },
            // The preamble takes files from TeX's own tree, and a `#` stands in a macro that is being defined.
            None if !self.in_document || stem.contains('#') => {}
            None => {
                let fault = Diagnostic::new(Code::File, format!("`{stem}` was not read, so no block in it is judged"));
                self.scan
                    .warnings
                    .push(fault.hint("name it from the main file's folder, without macros").at(name.whole()));
            }
        }
    }

    /// Reads the author's own packages, for their theorems.
    fn packages(&mut self, names: &str, extension: &str) {
        for name in names.split(',').map(str::trim).filter(|name| *name != "pulsecheck") {
            if let Ok(source) = (self.loader)(&format!("{name}.{extension}")).and_then(|file| file.text())
                && self.depth < MOST_NESTED
            {
                self.file(&source);
            }
        }
    }

    fn begin<'t>(&mut self, whole: &Excerpt, name: &'t str, rest: &'t str) -> &'t str {
        match name {
            "pulsecheck" => {
                let hidden = comments(rest);
                let Some((end, _)) = rest.match_indices(END).find(|(at, _)| !hidden.iter().any(|own| own.contains(at)))
                else {
                    self.refuse(&whole.slice(name), "this block is never closed", &format!("end it with {END}"));
                    return rest;
                };
                self.block(&whole.slice(&rest[..end]));
                return &rest[end..];
            }
            "document" => self.in_document = true,
            "frame" => {
                let options = option(rest.strip_prefix('<').map_or(rest, |overlay| after(overlay, ">"))).0;
                self.in_plain_frame = !options.contains("fragile") && !option(option(rest).1).0.contains("fragile");
            }
            _ if SOLUTIONS.contains(&name) => {
                self.open_solutions += 1;
                self.push(Piece::Enter, &whole.slice(name));
            }
            _ if VERBATIM.contains(&name.trim_end_matches('*')) => return after(rest, &format!(r"\end{{{name}}}")),
            _ => {}
        }
        rest
    }

    fn end<'t>(&mut self, whole: &Excerpt, name: &'t str, rest: &'t str) -> &'t str {
        match name {
            "document" => return &rest[rest.len()..],
            "frame" => self.in_plain_frame = false,
            _ if SOLUTIONS.contains(&name) && self.open_solutions > 0 => {
                self.open_solutions -= 1;
                self.push(Piece::Leave, &whole.slice(name));
            }
            _ => {}
        }
        rest
    }

    /// Follows a command, and gives the text after all that it takes. None if it is no command that matters here.
    fn command<'t>(&mut self, whole: &Excerpt, command: &'t str, text: &'t str) -> Option<&'t str> {
        let braced = |text: &'t str| argument(text).filter(|_| text.trim_start().starts_with('{'));
        let (first, rest) = braced(option(text.trim_start_matches('*')).1)?;
        match command {
            r"\begin" => return Some(self.begin(whole, first, rest)),
            r"\end" => return Some(self.end(whole, first, rest)),
            r"\pulsevalue" => {
                let typed = whole.slice(first);
                let text = self.without_comments(&typed);
                self.push(Piece::Value(text), &typed);
            }
            r"\pulsechecknotation" => {
                let (tex, rest) = braced(rest)?;
                match syntax::name(&whole.slice(first)) {
                    Ok(name) => self.scan.notation.push((name, whole.slice(tex))),
                    Err(fault) => self.scan.faults.push(fault),
                }
                return Some(rest);
            }
            r"\subfile" => {
                let folder = format!("{}{}", self.folder, &first[..first.rfind('/').map_or(0, |slash| slash + 1)]);
                let outer = std::mem::replace(&mut self.folder, folder);
                self.input(&whole.slice(&first[first.rfind('/').map_or(0, |slash| slash + 1)..]));
                self.folder = outer;
            }
            r"\input" | r"\InputIfFileExists" => self.input(&whole.slice(first)),
            r"\include" => {
                let (name, start) = (first.trim().trim_end_matches(".tex"), self.scan.found.len());
                let outer = self.part.replace(name.into());
                self.input(&whole.slice(first));
                self.scan.parts.push((name.into(), start..self.scan.found.len()));
                self.part = outer;
            }
            r"\import" | r"\subimport" | r"\inputfrom" | r"\subinputfrom" => {
                let (name, rest) = braced(rest)?;
                let base = if command.starts_with(r"\sub") { &self.folder } else { "" };
                let folder = format!("{base}{}/", first.trim_end_matches('/'));
                let outer = std::mem::replace(&mut self.folder, folder);
                self.input(&whole.slice(name));
                self.folder = outer;
                return Some(rest);
            }
            r"\usepackage" | r"\RequirePackage" => self.packages(first, "sty"),
            // The preamble of a subfile is not read.
            r"\documentclass" if self.in_document => return Some(after(rest, r"\begin{document}")),
            r"\documentclass" => self.packages(first, "cls"),
            r"\url" | r"\href" => {}
            r"\declaretheorem" => self.scan.theorems.push((first.to_lowercase(), first.into())),
            _ if THEOREMS.contains(&command) && !text.starts_with('*') => {
                self.scan.theorems.push((braced(option(rest).1)?.0.to_lowercase(), first.into()));
            }
            _ => return None,
        }
        Some(rest)
    }

    fn file(&mut self, source: &Arc<Source>) {
        let whole = source.excerpt();
        let mut rest = whole.text.as_str();
        self.depth += 1;
        self.scan.included.extend(self.part.clone().map(|part| (source.name.clone(), part)));
        while !rest.is_empty() {
            let (first, further) = token(rest);
            let starts_line = || {
                whole.text[..whole.text.len() - rest.len()]
                    .rsplit('\n')
                    .next()
                    .is_none_or(|line| line.trim().is_empty())
            };
            rest = match first {
                "%" => after(further, "\n"),
                r"\endinput" if starts_line() => break,
                r"\iffalse" if starts_line() => after_false(further),
                r"\verb" | r"\lstinline" => {
                    let (sign, inside) = token(option(further.trim_start_matches('*')).1);
                    after(inside, if sign == "{" { "}" } else { sign })
                }
                r"\input"
                    if let Some(name) =
                        further.split_whitespace().next().filter(|name| !name.starts_with(['{', '\\'])) =>
                {
                    self.input(&whole.slice(name.split(['}', '%', '\\']).next().unwrap_or(name)));
                    further
                }
                _ if first.starts_with('\\') => self.command(&whole, first, further).unwrap_or(further),
                _ => further,
            };
        }
        self.depth -= 1;
    }
}

pub fn scan(source: &Arc<Source>, loader: Loader<'_>) -> Scan {
    let mut scanner = Scanner {
        loader,
        scan: Scan::default(),
        depth: 0,
        folder: String::new(),
        part: None,
        in_document: false,
        in_plain_frame: false,
        open_solutions: 0,
    };
    scanner.file(source);
    scanner.scan
}
