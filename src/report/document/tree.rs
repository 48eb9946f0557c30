//! The document: what is said, in no format.

use std::sync::Arc;

use super::anchor::Anchor;
use crate::diagnostic::Place;
use crate::report::figure::Figure;
use crate::solver::strategy::Verdict;

/// A formula in TeX.
#[derive(Clone, Debug, PartialEq)]
pub struct Math {
    pub tex: String,
    /// Where it was typed, unless it was computed.
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Inline {
    Text(String),
    Code(String),
    Math(Math),
    Strong(Vec<Inline>),
    Emphasis(Vec<Inline>),
    Struck(Vec<Inline>),
    Link(String, Vec<Inline>),
    /// A copy of the anchor that is referred to, and whether its kind is named before its number.
    Reference(Anchor, bool),
    Footnote(Vec<Inline>),
    /// The tick or the cross of a verdict.
    Mark(Verdict),
    /// What a lecturer typed, for the program that reads the document around it.
    Raw(String),
    Break,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Center,
    Right,
}

/// The alignment of each column, and the rows, the head first.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub columns: Vec<Align>,
    pub rows: Vec<Vec<Vec<Inline>>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    Drawn(Figure),
    /// A user's own image: the extension of its file, and the content.
    File(&'static str, Arc<[u8]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Medium {
    Pages,
    Slides,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    /// Sections have level 1.
    Heading(usize, Anchor, Vec<Inline>),
    Paragraph(Vec<Inline>),
    Display(Math, Option<Anchor>),
    Quote(Vec<Block>),
    /// The first number, unless it has bullets.
    List(Option<u64>, Vec<Vec<Block>>),
    Code(String),
    Rule,
    Table(Table, Option<(Anchor, Vec<Inline>)>),
    Figure(Picture, Anchor, Vec<Inline>),
    /// A theorem, a proof, an exercise or the like, with its title.
    Statement(Anchor, Vec<Inline>, Vec<Block>),
    /// What the checker found. No Markdown reads as this, so typed mathematics never stands in one.
    Checked(Verdict, Vec<Block>),
    /// A sentence, and then what it stands for, which only a page that can open it shows.
    Folded(Vec<Block>),
    /// What is for the slides alone, or for all but them.
    Only {
        medium: Medium,
        body: Vec<Block>,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub title: Vec<Inline>,
    /// The lines below the title.
    pub subtitle: Vec<Inline>,
    pub author: Vec<Inline>,
    pub date: Vec<Inline>,
    pub blocks: Vec<Block>,
}

impl From<String> for Math {
    fn from(tex: String) -> Self {
        Self { tex, place: None }
    }
}

impl Inline {
    fn inner_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Strong(inner)
            | Self::Emphasis(inner)
            | Self::Struck(inner)
            | Self::Link(_, inner)
            | Self::Footnote(inner) => inner,
            _ => &mut [],
        }
    }

    /// Visits these and all inside them.
    pub fn each(parts: &mut [Self], visit: &mut dyn FnMut(&mut Self)) {
        for part in parts {
            visit(part);
            Self::each(part.inner_mut(), visit);
        }
    }

    /// The text without any markup. A formula stays as it is written.
    pub fn plain(parts: &[Self]) -> String {
        let one = |part: &Self| match part {
            Self::Text(text) | Self::Code(text) | Self::Raw(text) | Self::Math(Math { tex: text, .. }) => text.clone(),
            Self::Strong(inner) | Self::Emphasis(inner) | Self::Struck(inner) | Self::Link(_, inner) => {
                Self::plain(inner)
            }
            Self::Reference(anchor, named) => anchor.cited(*named),
            Self::Footnote(_) | Self::Mark(_) => String::new(),
            Self::Break => " ".into(),
        };
        parts.iter().map(one).collect()
    }
}

impl Block {
    /// The sequences of blocks directly inside this one.
    pub fn bodies_mut(&mut self) -> &mut [Vec<Self>] {
        match self {
            Self::Quote(body)
            | Self::Statement(_, _, body)
            | Self::Checked(_, body)
            | Self::Folded(body)
            | Self::Only { body, .. } => std::slice::from_mut(body),
            Self::List(_, items) => items,
            _ => &mut [],
        }
    }

    /// The runs of text that are this block's own.
    pub fn texts_mut(&mut self) -> Vec<&mut Vec<Inline>> {
        match self {
            Self::Heading(_, _, text)
            | Self::Paragraph(text)
            | Self::Figure(_, _, text)
            | Self::Statement(_, text, _) => vec![text],
            Self::Table(table, caption) => {
                table.rows.iter_mut().flatten().chain(caption.iter_mut().map(|caption| &mut caption.1)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Visits these and all inside them, in the order of reading.
    pub fn each(blocks: &mut [Self], visit: &mut dyn FnMut(&mut Self)) {
        for block in blocks {
            visit(block);
            block.bodies_mut().iter_mut().for_each(|body| Self::each(body, visit));
        }
    }

    pub fn each_formula(blocks: &mut [Self], visit: &mut dyn FnMut(&mut Math)) {
        Self::each(blocks, &mut |block| {
            if let Self::Display(math, _) = block {
                visit(math);
            }
            for text in block.texts_mut() {
                Inline::each(text, &mut |part| {
                    if let Inline::Math(math) = part {
                        visit(math)
                    }
                });
            }
        });
    }

    /// Puts what `replace` gives in the place of each block, at any depth.
    fn rewrite(blocks: &mut Vec<Self>, replace: &dyn Fn(Self) -> Vec<Self>) {
        for mut block in std::mem::take(blocks) {
            block.bodies_mut().iter_mut().for_each(|body| Self::rewrite(body, replace));
            blocks.extend(replace(block));
        }
    }
}

impl Document {
    /// The document as it is on slides, or as it is on pages, with a symbol of its own for each thing in it.
    pub fn for_medium(&self, medium: Medium) -> Self {
        let mut document = self.clone();
        Block::rewrite(&mut document.blocks, &|block| match block {
            Block::Only { medium: own, body } if own == medium => body,
            Block::Only { .. } => Vec::new(),
            other => vec![other],
        });
        document.settle_symbols();
        document
    }

    /// Takes a lone first heading for the title if there is none, and gives sections level 1.
    pub fn settle_headings(&mut self) {
        let level = |block: &Block| if let Block::Heading(level, ..) = block { Some(*level) } else { None };
        if let [Block::Heading(1, _, title), rest @ ..] = self.blocks.as_slice()
            && self.title.is_empty()
            && rest.iter().all(|block| level(block) != Some(1))
        {
            self.title = title.clone();
            self.blocks.remove(0);
        }
        let top = self.blocks.iter().filter_map(level).min().unwrap_or(1);
        Block::each(&mut self.blocks, &mut |block| {
            if let Block::Heading(level, ..) = block {
                *level = (*level + 1).saturating_sub(top).max(1)
            }
        });
    }

    pub fn drop_solutions(&mut self) {
        Block::rewrite(&mut self.blocks, &|block| if block.is_solution() { Vec::new() } else { vec![block] });
    }
}
