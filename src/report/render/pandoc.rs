//! Blocks as Pandoc's own elements, in its JSON form.
//!
//! What Quarto has a node of its own for is a div of the class `pulsecheck-…` whose first block is its title or
//! caption. The Lua filter makes those nodes, since only it can.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use itertools::Itertools;
use serde_json::{Value as Data, json};

use super::latex::{WIDE, ascii_formula};
use super::mark;
use super::width::width;
use crate::report::document::{Align, Anchor, Block, Inline, Kind, Picture, Table};
use crate::solver::strategy::Verdict;

const HTML: [&str; 8] = ["html", "html4", "html5", "revealjs", "slidy", "slideous", "dzslides", "s5"];
const CHECKED: &str = "border-left: 3px solid #8888; padding-left: .8em; margin: .6em 0";

/// What the tree is for.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    /// Pandoc's name for the format.
    pub format: &'a str,
    pub is_quarto: bool,
}

pub struct PandocWriter<'a> {
    target: Target<'a>,
    /// The title of each theorem that the host does not number, by its label.
    titles: BTreeMap<String, Vec<Inline>>,
}

fn element(kind: &str, content: impl Into<Data>) -> Data {
    json!({ "t": kind, "c": content.into() })
}

fn bare(kind: &str) -> Data {
    json!({ "t": kind })
}

fn attributes(label: Option<&str>, classes: &[&str], pairs: &[(&str, &str)]) -> Data {
    json!([label.unwrap_or_default(), classes, pairs])
}

fn div(attributes: Data, body: Vec<Data>) -> Data {
    element("Div", json!([attributes, body]))
}

fn raw(kind: &str, format: &str, text: &str) -> Data {
    element(kind, json!([format, text]))
}

fn words(text: &str) -> Vec<Data> {
    let words = Itertools::intersperse(text.split(' ').map(|word| element("Str", word)), bare("Space"));
    words.filter(|word| word["c"] != "").collect()
}

/// A theorem's title, or else the name that it was given.
fn title(anchor: &Anchor, title: &[Inline]) -> Vec<Inline> {
    let name = anchor.label.as_deref().and_then(|label| label.split_once('-')).map(|(_, name)| name.replace('_', " "));
    if title.is_empty() { name.into_iter().map(Inline::Text).collect() } else { title.to_vec() }
}

fn heading(anchor: &Anchor, title: Vec<Inline>) -> Vec<Inline> {
    let name = vec![Inline::Text(anchor.kind.name.into())];
    if title.is_empty() {
        name
    } else {
        [name, vec![Inline::Text(" (".into())], title, vec![Inline::Text(")".into())]].concat()
    }
}

/// The blocks with some words before their first paragraph, or in a paragraph before all else.
fn led(lead: Vec<Inline>, body: &[Block]) -> Vec<Block> {
    let (first, rest) = match body {
        [Block::Paragraph(first), rest @ ..] => (first.clone(), rest),
        _ => (Vec::new(), body),
    };
    [&[Block::Paragraph([lead, vec![Inline::Text(" ".into())], first].concat())], rest].concat()
}

impl<'a> PandocWriter<'a> {
    /// A writer for parts of these blocks.
    pub fn new(target: Target<'a>, mut all: Vec<Block>) -> Self {
        let mut titles = BTreeMap::new();
        Block::each(&mut all, &mut |block| {
            if let Block::Statement(anchor, own, _) = block {
                titles.extend(anchor.label.clone().map(|label| (label, title(anchor, own))));
            }
        });
        Self { target, titles }
    }

    fn is_latex(&self) -> bool {
        ["latex", "beamer"].contains(&self.target.format)
    }

    fn is_html(&self) -> bool {
        HTML.contains(&self.target.format)
    }

    /// Whether the host numbers this, and resolves references to it. Quarto has no claims.
    fn is_numbered(&self, anchor: &Anchor) -> bool {
        self.target.is_quarto && anchor.kind.prefix != "clm" && anchor.label.is_some()
    }

    fn math(&self, kind: &str, tex: &str) -> Data {
        element("Math", json!([bare(kind), ascii_formula(tex)]))
    }

    fn reference(&self, anchor: &Anchor) -> Data {
        let label = anchor.label.as_deref().unwrap_or_default();
        if self.is_numbered(anchor) {
            return raw("RawInline", "pulsecheck-markdown", &format!("@{label}"));
        }
        let text = heading(anchor, self.titles.get(label).cloned().unwrap_or_default());
        element("Link", json!([attributes(None, &[], &[]), self.inlines(&text), [format!("#{label}"), ""]]))
    }

    fn inline(&self, part: &Inline) -> Vec<Data> {
        vec![match part {
            Inline::Text(text) => return words(text),
            Inline::Raw(text) => raw("RawInline", "pulsecheck-markdown", text),
            Inline::Code(code) => element("Code", json!([attributes(None, &[], &[]), code])),
            Inline::Math(math) => self.math("InlineMath", &math.tex),
            Inline::Strong(inside) => element("Strong", self.inlines(inside)),
            Inline::Emphasis(inside) => element("Emph", self.inlines(inside)),
            Inline::Struck(inside) => element("Strikeout", self.inlines(inside)),
            Inline::Link(address, inside) => {
                element("Link", json!([attributes(None, &[], &[]), self.inlines(inside), [address, ""]]))
            }
            Inline::Reference(anchor, _) => self.reference(anchor),
            Inline::Footnote(note) => element("Note", vec![element("Para", self.inlines(note))]),
            // TeX's fonts for text have neither sign.
            Inline::Mark(Verdict::Proved) if self.is_latex() => self.math("InlineMath", r"\checkmark"),
            Inline::Mark(Verdict::Refuted) if self.is_latex() => self.math("InlineMath", r"\times"),
            Inline::Mark(verdict) => element(
                "Span",
                json!([attributes(None, &["pulsecheck-mark", verdict.name()], &[]), words(mark(*verdict))]),
            ),
            Inline::Break => bare("LineBreak"),
        }]
    }

    fn inlines(&self, parts: &[Inline]) -> Vec<Data> {
        parts.iter().flat_map(|part| self.inline(part)).collect()
    }

    fn display(&self, tex: &str, anchor: Option<&Anchor>) -> Data {
        let is_wide = self.is_latex() && width(tex) > WIDE;
        let math = self.math("DisplayMath", &if is_wide { format!(r"\pulsecheckfitted{{{tex}}}") } else { tex.into() });
        let text = match anchor.and_then(|anchor| anchor.label.as_deref()) {
            Some(label) if self.target.is_quarto => [vec![math], words(&format!(" {{#{label}}}"))].concat(),
            Some(label) => vec![element("Span", json!([attributes(Some(label), &[], &[]), [math]]))],
            None => vec![math],
        };
        element("Para", text)
    }

    fn table(&self, table: &Table, caption: Vec<Data>) -> Data {
        let none = || attributes(None, &[], &[]);
        let cell =
            |text: &Vec<Inline>| json!([none(), bare("AlignDefault"), 1, 1, [element("Plain", self.inlines(text))]]);
        let rows = table.rows.iter().map(|row| json!([none(), row.iter().map(cell).collect_vec()])).collect_vec();
        let column = |align: &Align| {
            let align = match align {
                Align::Left => "AlignLeft",
                Align::Center => "AlignCenter",
                Align::Right => "AlignRight",
            };
            json!([bare(align), bare("ColWidthDefault")])
        };
        let columns = table.columns.iter().map(column).collect_vec();
        element(
            "Table",
            json!([none(), [null, caption], columns, [none(), rows[..1]], [[none(), 0, [], rows[1..]]], [none(), []]]),
        )
    }

    /// A drawing as an image that the tree holds, or for LaTeX as TikZ.
    fn picture(&self, picture: &Picture, caption: &[Inline]) -> Data {
        let Picture::Drawn(figure) = picture else { return element("Str", "") };
        if self.is_latex() {
            return raw("RawInline", "latex", &format!("\\pulsecheckshrunk{{%\n{}%\n}}", figure.tikz().trim_end()));
        }
        let address =
            format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(figure.svg(&Inline::plain(caption))));
        element("Image", json!([attributes(None, &[], &[]), [], [address, ""]]))
    }

    /// A div that the Lua filter turns into the host's own node.
    fn node(&self, class: &str, anchor: &Anchor, title: &[Inline], body: Vec<Data>) -> Data {
        let head = element("Plain", self.inlines(title));
        div(attributes(anchor.label.as_deref(), &[class], &[("kind", anchor.kind.name)]), [vec![head], body].concat())
    }

    fn statement(&self, anchor: &Anchor, own: &[Inline], body: &[Block]) -> Data {
        if self.is_numbered(anchor) || self.target.is_quarto && anchor.kind == Kind::PROOF {
            return self.node("pulsecheck-statement", anchor, own, self.blocks(body));
        }
        let head = [heading(anchor, title(anchor, own)), vec![Inline::Text(".".into())]].concat();
        let lead = if anchor.kind == Kind::PROOF { Inline::Emphasis(head) } else { Inline::Strong(head) };
        // Quarto would give a div with such a class a second heading.
        let class = format!("pulsecheck-{}", anchor.kind.class());
        div(attributes(anchor.label.as_deref(), &[&class], &[]), self.blocks(&led(vec![lead], body)))
    }

    /// How far a mark reaches has to show, also in a format without styles.
    fn checked(&self, verdict: Verdict, body: &[Block]) -> Data {
        let (classes, body) =
            (["pulsecheck-checked", verdict.name()], self.blocks(&led(vec![Inline::Mark(verdict)], body)));
        if self.is_html() {
            div(attributes(None, &classes, &[("style", CHECKED)]), body)
        } else {
            div(attributes(None, &classes, &[]), vec![element("BlockQuote", body)])
        }
    }

    fn block(&self, block: &Block) -> Vec<Data> {
        let items = |items: &[Vec<Block>]| items.iter().map(|item| self.blocks(item)).collect_vec();
        vec![match block {
            // A heading would change the host's outline, and start a slide.
            Block::Heading(_, _, text) => element("Para", vec![element("Strong", self.inlines(text))]),
            Block::Paragraph(text) => element("Para", self.inlines(text)),
            Block::Display(math, anchor) => self.display(&math.tex, anchor.as_ref()),
            Block::Quote(body) => element("BlockQuote", self.blocks(body)),
            Block::List(None, own) => element("BulletList", items(own)),
            Block::List(Some(first), own) => {
                element("OrderedList", json!([[first, bare("Decimal"), bare("Period")], items(own)]))
            }
            Block::Code(code) => element("CodeBlock", json!([attributes(None, &[], &[]), code])),
            Block::Rule => bare("HorizontalRule"),
            Block::Table(table, None) => self.table(table, Vec::new()),
            Block::Table(table, Some((anchor, text))) if self.is_numbered(anchor) => {
                self.node("pulsecheck-float", anchor, text, vec![self.table(table, Vec::new())])
            }
            Block::Table(table, Some((anchor, text))) => {
                let table = self.table(table, vec![element("Plain", self.inlines(text))]);
                div(attributes(anchor.label.as_deref(), &[], &[]), vec![table])
            }
            Block::Figure(picture, anchor, text) => {
                self.node("pulsecheck-float", anchor, text, vec![element("Plain", vec![self.picture(picture, text)])])
            }
            Block::Statement(anchor, title, body) => self.statement(anchor, title, body),
            Block::Checked(verdict, body) => self.checked(*verdict, body),
            Block::Folded(body)
                if let ([Block::Paragraph(summary), rest @ ..], true) = (body.as_slice(), self.is_html()) =>
            {
                let tag = |tag: &str| vec![raw("RawBlock", "html", tag)];
                let summary = vec![element("Plain", self.inlines(summary))];
                return [tag("<details><summary>"), summary, tag("</summary>"), self.blocks(rest), tag("</details>")]
                    .concat();
            }
            Block::Folded(body) => return self.blocks(&body[..1]),
            Block::Only { body, .. } => return self.blocks(body),
        }]
    }

    fn blocks(&self, blocks: &[Block]) -> Vec<Data> {
        blocks.iter().flat_map(|block| self.block(block)).collect()
    }

    /// All that one block of a source shows.
    pub fn piece(&self, blocks: &[Block]) -> Data {
        div(attributes(None, &["pulsecheck-output"], &[]), self.blocks(blocks))
    }
}
