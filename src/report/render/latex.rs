//! LaTeX that a person can edit, with real counters, labels and environments.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde_json::json;

use super::assets::Assets;
use super::width::width;
use super::{portable, slides};
use crate::diagnostic::{Code, Diagnostic};
use crate::notation::{command, escaped};
use crate::report::document::{Anchor, Block, Document, Inline, Kind, Math, Medium, Picture, Templates};

/// A displayed formula with more signs than this is shrunk if need be.
pub(super) const WIDE: usize = 34;
/// With more than this it would get too small, and is broken into lines.
const VERY_WIDE: usize = 150;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    #[default]
    Article,
    Fragment,
    Slides,
}

#[derive(Default)]
pub(super) struct Writer {
    assets: Assets,
    layout: Layout,
    /// In another's document, its environments for theorems by their headings. There TeX alone counts.
    host: Option<Vec<(String, String)>>,
    /// The labels that links lead to.
    linked: BTreeSet<String>,

    /// The labels that this output has, and the value of each of TeX's counters.
    labels: BTreeSet<String>,
    counters: BTreeMap<String, usize>,
    /// A footnote would be lost in a box or a title.
    is_boxed: bool,
    fault: Option<Diagnostic>,
}

impl Layout {
    pub const NAMES: [(&'static str, Self); 3] =
        [("article", Self::Article), ("fragment", Self::Fragment), ("slides", Self::Slides)];

    fn template(self) -> &'static str {
        match self {
            Self::Article => "article.tex",
            Self::Fragment => "fragment.tex",
            Self::Slides => "slides.tex",
        }
    }
}

/// A formula without blank lines, and with commands for the signs that have one.
pub fn ascii_formula(tex: &str) -> String {
    let lines = tex.lines().map(str::trim).filter(|line| !line.is_empty()).join("\n");
    let portable = |c: char| if c.is_ascii() { c.into() } else { command(c).unwrap_or_else(|| c.into()) };
    lines.chars().map(portable).collect()
}

fn label(anchor: &Anchor) -> String {
    anchor.label.iter().map(|label| format!(r"\label{{{label}}}")).collect()
}

pub(super) fn environment(name: &str, options: &str, body: &str) -> String {
    format!("\\begin{{{name}}}{options}\n{body}\n\\end{{{name}}}")
}

fn address(address: &str) -> String {
    let byte = |byte: u8| match byte {
        b'#' | b'%' | b'&' => format!(r"\{}", byte as char),
        _ if byte.is_ascii_alphanumeric() || b"-._/:?=@+,;()".contains(&byte) => (byte as char).into(),
        _ => format!(r"\%{byte:02X}"),
    };
    address.bytes().map(byte).collect()
}

impl Writer {
    /// The name of one of the commands that the output brings along. A host may have its own of the same name.
    pub fn own(&self, name: &str) -> String {
        if self.host.is_some() { format!("pulsecheck{name}") } else { name.into() }
    }

    fn formula(&self, math: &Math) -> String {
        // The document around a fragment gives its own meaning to commands.
        if self.layout == Layout::Fragment { ascii_formula(&math.tex) } else { portable::for_latex(&math.tex) }
    }

    fn inline(&mut self, part: &Inline) -> String {
        match part {
            Inline::Text(text) => escaped(text),
            Inline::Raw(text) => text.clone(),
            Inline::Link(to, inside)
                if let Some(label) = to.strip_prefix('#')
                    && self.labels.contains(label) =>
            {
                format!(r"\hyperlink{{{label}}}{{{}}}", self.inlines(inside))
            }
            Inline::Code(code) => format!(r"\texttt{{{}}}", escaped(code)),
            Inline::Math(math) => format!("${}$", self.formula(math)),
            Inline::Mark(verdict) => format!(r"\{}{{}}", self.own(verdict.name())),
            Inline::Strong(inside) => format!(r"\textbf{{{}}}", self.inlines(inside)),
            Inline::Emphasis(inside) => format!(r"\emph{{{}}}", self.inlines(inside)),
            Inline::Struck(inside) => format!(r"\struck{{{}}}", self.inlines(inside)),
            Inline::Link(to, inside) => format!(r"\href{{{}}}{{{}}}", address(to), self.inlines(inside)),
            Inline::Reference(anchor, named) => {
                match anchor.label.as_ref().filter(|label| self.labels.contains(*label) && !anchor.number.is_empty()) {
                    Some(label) if *named => format!(r"{}~\ref{{{label}}}", anchor.kind.name),
                    Some(label) => format!(r"\ref{{{label}}}"),
                    None => escaped(&anchor.cited(*named)),
                }
            }
            Inline::Footnote(note) if self.is_boxed => format!(" ({})", self.inlines(note)),
            Inline::Footnote(note) => format!(r"\footnote{{{}}}", self.inlines(note)),
            Inline::Break => r"\leavevmode\newline ".into(),
        }
    }

    fn inlines(&mut self, parts: &[Inline]) -> String {
        parts.iter().map(|part| self.inline(part)).collect()
    }

    pub fn boxed(&mut self, parts: &[Inline]) -> String {
        self.is_boxed = true;
        let text = self.inlines(parts);
        self.is_boxed = false;
        text.trim().to_string()
    }

    /// What makes TeX's counter give the anchor's number, where it would not by itself.
    fn counted(&mut self, anchor: &Anchor, text: String) -> String {
        if anchor.number.is_empty() || self.host.is_some() {
            return text;
        }
        let name = anchor.kind.class();
        let Ok(number) = anchor.number.parse::<usize>() else {
            return format!(
                "{{\\def\\the{name}{{{0}}}\\def\\theH{name}{{{0}}}%\n{text}\\addtocounter{{{name}}}{{-1}}}}",
                anchor.number
            );
        };
        let last = self.counters.insert(name.clone(), number).unwrap_or(0);
        if last + 1 == number { text } else { format!("\\setcounter{{{name}}}{{{}}}\n{text}", number - 1) }
    }

    /// A figure or a table, which stays where it is written.
    pub fn placed(&mut self, anchor: &Anchor, caption: &[Inline], content: &str) -> String {
        let caption = if anchor.number.is_empty() {
            String::new()
        } else {
            format!(r"\caption{{{}}}{}", self.boxed(caption), label(anchor))
        };
        let parts = if anchor.kind == Kind::TABLE { [&caption, content] } else { [content, &caption] };
        self.counted(
            anchor,
            environment(&self.own("placed"), &format!("{{{}}}", anchor.kind.class()), parts.join("\n").trim()),
        )
    }

    fn display(&mut self, math: &Math, anchor: Option<&Anchor>) -> String {
        // A line cannot break inside an environment, even one with a single row.
        let (tex, has_rows) = (self.formula(math), math.tex.contains(r"\\") || math.tex.contains(r"\begin{"));
        let fitted = if width(&tex) > WIDE {
            format!(r"\{}{}{{$\displaystyle {tex}$}}", self.own("fitted"), if anchor.is_some() { "[.9]" } else { "" })
        } else {
            tex.clone()
        };
        match anchor {
            Some(anchor) => self.counted(anchor, environment("equation", &label(anchor), &fitted)),
            None if width(&tex) > VERY_WIDE && !has_rows && !tex.contains(r"\left") => {
                environment("center", "", &format!(r"$\displaystyle {}$", tex.replace(", ", r",\allowbreak ")))
            }
            None => format!(r"\[ {fitted} \]"),
        }
    }

    fn picture(&mut self, picture: &Picture, anchor: &Anchor) -> String {
        match picture {
            Picture::Drawn(figure) => format!("\\{}{{%\n{}%\n}}", self.own("fitted"), figure.tikz().trim_end()),
            Picture::File(extension, content) => {
                if *extension == "svg" {
                    let fault =
                        Diagnostic::new(Code::Markup, "LaTeX cannot show an SVG file").hint("save the picture as PNG");
                    self.fault.get_or_insert(anchor.blame(fault));
                }
                let address = self.assets.add(anchor, extension, content.to_vec());
                format!(r"\includegraphics[width=.8\linewidth,height=.5\textheight,keepaspectratio]{{{address}}}")
            }
        }
    }

    fn statement(&mut self, anchor: &Anchor, title: &[Inline], body: &[Block]) -> String {
        let title = match self.boxed(title) {
            title if title.is_empty() => title,
            title if anchor.kind == Kind::PROOF => format!("[{{Proof ({title})}}]"),
            title => format!("[{{{title}}}]"),
        };
        // Otherwise a list would start on the line of the heading.
        let start = if matches!(body.first(), Some(Block::Paragraph(_))) || self.layout == Layout::Slides {
            ""
        } else {
            r"\leavevmode"
        };
        let (class, options, mut body) =
            (anchor.kind.class(), format!("{title}{}{start}", label(anchor)), self.blocks(body));
        if anchor.goes_on && anchor.kind == Kind::PROOF {
            body += r"\renewcommand{\qedsymbol}{}";
        }
        let Some(theorems) = &self.host else { return self.counted(anchor, environment(&class, &options, &body)) };
        let own = theorems.iter().filter(|(heading, _)| *heading == class).map(|(_, name)| name.as_str());
        let names = own.chain([class.as_str(), anchor.kind.prefix]).unique().join(",");
        environment("pulsecheckstatement", &format!("{{{names}}}{{{}}}{options}", anchor.kind.name), &body)
    }

    fn block(&mut self, block: &Block) -> String {
        match block {
            Block::Heading(level, _, title) if *level > 3 || self.layout == Layout::Slides => {
                format!(r"\textbf{{{}}}", self.boxed(title))
            }
            Block::Heading(level, anchor, title) => {
                let (star, label) = if anchor.number.is_empty() { ("*", String::new()) } else { ("", label(anchor)) };
                format!(r"\{}section{star}{{{}}}{label}", "sub".repeat(level - 1), self.boxed(title))
            }
            Block::Paragraph(text) => self.inlines(text).trim().to_string(),
            Block::Display(math, anchor) => self.display(math, anchor.as_ref()),
            Block::Quote(inside) => environment("quote", "", &self.blocks(inside)),
            Block::List(first, items) => {
                let mark = |index: u64| match first {
                    None | Some(1) => String::new(),
                    Some(first) => format!("[{}.]", first + index),
                };
                let item = |(item, index): (&Vec<Block>, u64)| format!(r"  \item{} {}", mark(index), self.blocks(item));
                let items = items.iter().zip(0..).map(item).join("\n");
                environment(if first.is_some() { "enumerate" } else { "itemize" }, "", &items)
            }
            Block::Code(code) => {
                let line = |line: &str| {
                    let indent = "~".repeat(line.len() - line.trim_start().len());
                    format!(r"\mbox{{}}{indent}{}\par", escaped(line.trim()).replace("  ", " ~"))
                };
                environment(&self.own("typed"), "", &code.trim_end().lines().map(line).join("\n"))
            }
            Block::Rule => r"\noindent\hrulefill".into(),
            Block::Table(table, caption) => self.table(table, caption.as_ref()),
            Block::Figure(picture, anchor, caption) => {
                let picture = self.picture(picture, anchor);
                self.placed(anchor, caption, &picture)
            }
            Block::Statement(anchor, title, body) => self.statement(anchor, title, body),
            Block::Checked(verdict, body) => {
                environment(&self.own("checked"), &format!(r"{{\{}}}", self.own(verdict.name())), &self.blocks(body))
            }
            Block::Folded(body) => self.blocks(&body[..1]),
            Block::Only { body, .. } => self.blocks(body),
        }
    }

    /// A blank line before a display would add space that does not belong there.
    fn blocks(&mut self, blocks: &[Block]) -> String {
        let spaced = |block: &Block| {
            let linked =
                block.anchor().and_then(|anchor| anchor.label.as_ref()).filter(|label| self.linked.contains(*label));
            let target: String = linked.iter().map(|label| format!(r"\hypertarget{{{label}}}{{}}")).collect();
            format!("{}{target}{}", if matches!(block, Block::Display(..)) { "\n" } else { "\n\n" }, self.block(block))
        };
        blocks.iter().map(spaced).collect::<String>().trim_start().to_string()
    }

    fn frame(&mut self, frame: &slides::Frame) -> String {
        let title = format!("{{{}}}", self.boxed(&frame.title));
        environment("frame", &title, &environment("slide", "", &self.blocks(&frame.body)))
    }
}

/// Writes parts of a document that is another's.
pub struct HostedLatex(Writer);

impl HostedLatex {
    /// A writer for parts of these blocks, with the host's environments by their headings.
    pub fn new(blocks: Vec<Block>, theorems: &[(String, String)]) -> Self {
        let labels = Document { blocks, ..Document::default() }.labelled();
        Self(Writer { layout: Layout::Fragment, host: Some(theorems.to_vec()), labels, ..Writer::default() })
    }

    pub fn blocks(&mut self, blocks: &[Block]) -> String {
        self.0.blocks(blocks)
    }
}

pub fn latex(
    document: &Document,
    layout: Layout,
    assets: &mut Assets,
    templates: &Templates,
) -> Result<String, Diagnostic> {
    let mut document = document.for_medium(if layout == Layout::Slides { Medium::Slides } else { Medium::Pages });
    let (mut labels, mut kinds) = (BTreeSet::new(), Vec::new());
    Block::each(&mut document.blocks, &mut |block| {
        let anchor = block.anchor_mut().filter(|anchor| layout != Layout::Slides || anchor.kind != Kind::SECTION);
        kinds.extend(anchor.as_ref().map(|anchor| anchor.kind));
        labels.extend(anchor.and_then(|anchor| anchor.label.clone()));
    });
    let mut writer =
        Writer { assets: std::mem::take(assets), layout, labels, linked: document.linked(), ..Writer::default() };
    let body = match layout {
        Layout::Slides => slides::frames(&document).iter().map(|frame| writer.frame(frame)).join("\n\n"),
        _ => writer.blocks(&document.blocks),
    };
    let [title, subtitle, author, date] =
        [&document.title, &document.subtitle, &document.author, &document.date].map(|line| writer.boxed(line));
    let is_latin = |text: &&String| text.chars().all(|c| c < '\u{180}' || "‘’“”–—…".contains(c));
    let statement = |kind: Kind| {
        json!({
            "environment": kind.class(),
            "name": kind.name,
            "asserted": kind.is_asserted(),
            "numbered": kind != Kind::SOLUTION,
        })
    };
    let statements = Kind::STATEMENTS.into_iter().filter(|kind| kinds.contains(kind) && *kind != Kind::PROOF);
    let data = json!({
        "statements": statements.map(statement).collect_vec(),
        "latin": ( [&title, &subtitle, &author, &date, &body].iter().all(is_latin)),
        "title": title,
        "subtitle": subtitle,
        "author": author,
        "date": date,
        "body": body,
    });
    *assets = writer.assets;
    writer.fault.map_or_else(|| templates.fill(layout.template(), &data), Err)
}
