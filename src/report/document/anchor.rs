//! Numbers and cross-references. They are settled here, so that every format has the same.

use std::collections::{BTreeMap, BTreeSet};

use super::tree::{Block, Document, Inline};
use crate::diagnostic::{Code, Diagnostic, Place};

/// A kind of thing that can be referred to, under Quarto's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kind {
    /// What its labels start with.
    pub prefix: &'static str,
    pub name: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    pub kind: Kind,
    pub label: Option<String>,
    /// `3`, or `S3` in a solution, or nothing. A section without a number is known by its title.
    pub number: String,
    pub title: String,
    pub in_solution: bool,
    /// A section that asks to have no number.
    pub is_unnumbered: bool,
    /// A statement of which the next slide has more.
    pub goes_on: bool,
    pub place: Option<Place>,
}

impl Kind {
    pub const SECTION: Self = Self::new("sec", "Section");
    pub const EQUATION: Self = Self::new("eq", "Equation");
    pub const FIGURE: Self = Self::new("fig", "Figure");
    pub const TABLE: Self = Self::new("tbl", "Table");
    pub const THEOREM: Self = Self::new("thm", "Theorem");
    pub const LEMMA: Self = Self::new("lem", "Lemma");
    pub const EXERCISE: Self = Self::new("exr", "Exercise");
    pub const PROOF: Self = Self::new("prf", "Proof");
    pub const SOLUTION: Self = Self::new("sol", "Solution");
    /// The kinds that a fenced div can be. The first six are set in italics.
    pub const STATEMENTS: [Self; 12] = [
        Self::THEOREM,
        Self::LEMMA,
        Self::new("cor", "Corollary"),
        Self::new("prp", "Proposition"),
        Self::new("cnj", "Conjecture"),
        Self::new("clm", "Claim"),
        Self::new("def", "Definition"),
        Self::new("exm", "Example"),
        Self::EXERCISE,
        Self::new("rem", "Remark"),
        Self::PROOF,
        Self::SOLUTION,
    ];

    const fn new(prefix: &'static str, name: &'static str) -> Self {
        Self { prefix, name }
    }

    pub fn of_label(label: &str) -> Option<Self> {
        let prefix = label.split_once('-')?.0;
        [Self::SECTION, Self::EQUATION, Self::FIGURE, Self::TABLE]
            .into_iter()
            .chain(Self::STATEMENTS)
            .find(|kind| kind.prefix == prefix)
    }

    /// Its name as a class, an environment and a counter.
    pub fn class(self) -> String {
        self.name.to_lowercase()
    }

    pub fn is_asserted(self) -> bool {
        Self::STATEMENTS[..6].contains(&self)
    }

    pub fn anchor(self, label: Option<String>, place: Option<Place>) -> Anchor {
        Anchor {
            kind: self,
            label,
            number: String::new(),
            title: String::new(),
            in_solution: false,
            is_unnumbered: false,
            goes_on: false,
            place,
        }
    }
}

impl Anchor {
    /// `Figure 3`, or `Proof`.
    pub fn heading(&self) -> String {
        format!("{} {}", self.kind.name, self.number).trim_end().to_string()
    }

    /// Gives a fault this anchor's place.
    pub fn blame(&self, fault: Diagnostic) -> Diagnostic {
        Diagnostic { place: self.place.clone(), ..fault }
    }

    pub fn cited(&self, named: bool) -> String {
        match (self.number.is_empty(), named) {
            (true, _) if !self.title.is_empty() => format!("“{}”", self.title),
            (false, false) => self.number.clone(),
            _ => self.heading().replace(' ', "\u{a0}"),
        }
    }
}

impl Block {
    pub(super) fn is_solution(&self) -> bool {
        matches!(self, Self::Statement(anchor, ..) if anchor.kind == Kind::SOLUTION)
    }

    pub fn anchor(&self) -> Option<&Anchor> {
        match self {
            Self::Heading(_, anchor, _)
            | Self::Display(_, Some(anchor))
            | Self::Table(_, Some((anchor, _)))
            | Self::Figure(_, anchor, _)
            | Self::Statement(anchor, ..) => Some(anchor),
            _ => None,
        }
    }

    pub fn anchor_mut(&mut self) -> Option<&mut Anchor> {
        match self {
            Self::Heading(_, anchor, _)
            | Self::Display(_, Some(anchor))
            | Self::Table(_, Some((anchor, _)))
            | Self::Figure(_, anchor, _)
            | Self::Statement(anchor, ..) => Some(anchor),
            _ => None,
        }
    }
}

/// Visits each block, telling whether it is a solution or stands in one.
fn walk(blocks: &mut [Block], hidden: bool, visit: &mut dyn FnMut(&mut Block, bool)) {
    for block in blocks {
        let hidden = hidden || block.is_solution();
        visit(block, hidden);
        block.bodies_mut().iter_mut().for_each(|body| walk(body, hidden, visit));
    }
}

fn fault(anchor: &Anchor, message: String, hint: &str) -> Diagnostic {
    anchor.blame(Diagnostic::new(Code::Markup, message).hint(hint))
}

/// The anchors by their labels in lower case.
type Labels = BTreeMap<String, Anchor>;

/// The anchor that a reference means.
fn target(cited: &Anchor, hidden: bool, labels: &Labels) -> Result<Anchor, Diagnostic> {
    let label = cited.label.as_deref().unwrap_or_default();
    let Some(anchor) = labels.get(&label.to_lowercase()) else {
        let distance = |known: &&String| strsim::levenshtein(known, label);
        let hint = match labels.keys().filter(|known| distance(known) <= 3).min_by_key(distance) {
            Some(known) => format!("did you mean `{known}`?"),
            None => "label it with {#NAME}, or with `#| label: NAME` in a block".into(),
        };
        return Err(fault(cited, format!("nothing has the label `{label}`"), &hint));
    };
    if anchor.in_solution && !hidden {
        let message = format!("`{label}` is in a solution, which students do not see");
        return Err(fault(cited, message, "refer to it from solutions only"));
    }
    Ok(anchor.clone())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sections {
    Plain,
    Numbered,
}

impl Document {
    /// Numbers all that has a number, and resolves the references.
    pub fn number(&mut self, sections: Sections) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        self.count(sections);
        let labels = self.labels(&mut faults);
        walk(&mut self.blocks, false, &mut |block, hidden| {
            let mut resolve = |part: &mut Inline| {
                let Inline::Reference(cited, _) = part else { return };
                match target(cited, hidden, &labels) {
                    Ok(anchor) => *cited = anchor,
                    Err(fault) => faults.push(fault),
                }
            };
            block.texts_mut().into_iter().for_each(|text| Inline::each(text, &mut resolve));
        });
        faults
    }

    /// The labels that it has.
    pub fn labelled(&mut self) -> BTreeSet<String> {
        let mut labels = BTreeSet::new();
        Block::each(&mut self.blocks, &mut |block| {
            labels.extend(block.anchor_mut().and_then(|anchor| anchor.label.clone()))
        });
        labels
    }

    /// The labels that its links lead to.
    pub fn linked(&mut self) -> BTreeSet<String> {
        let mut labels = BTreeSet::new();
        let mut visit = |part: &mut Inline| {
            if let Inline::Link(address, _) = part {
                labels.extend(address.strip_prefix('#').filter(|label| !label.is_empty()).map(String::from));
            }
        };
        Block::each(&mut self.blocks, &mut |block| {
            block.texts_mut().into_iter().for_each(|text| Inline::each(text, &mut visit))
        });
        labels
    }

    /// Solutions count apart, so that leaving them out changes no number.
    fn count(&mut self, sections: Sections) {
        let (mut counts, mut outline) = (BTreeMap::new(), Vec::new());
        walk(&mut self.blocks, false, &mut |block, hidden| {
            if let Block::Heading(level, anchor, title) = block {
                anchor.title = Inline::plain(title);
                if sections == Sections::Numbered && !hidden && !anchor.is_unnumbered && *level <= 3 {
                    outline.resize(*level, 0);
                    outline[*level - 1] += 1;
                    anchor.number = itertools::join(&outline, ".");
                }
            }
            let is_bare =
                matches!(block, Block::Figure(_, anchor, caption) if caption.is_empty() && anchor.label.is_none());
            let Some(anchor) = block.anchor_mut() else { return };
            anchor.in_solution = hidden;
            if !is_bare && ![Kind::SECTION, Kind::PROOF, Kind::SOLUTION].contains(&anchor.kind) {
                let count = counts.entry((anchor.kind.prefix, hidden)).and_modify(|count| *count += 1).or_insert(1);
                anchor.number = format!("{}{count}", if hidden { "S" } else { "" });
            }
        });
    }

    fn labels(&mut self, faults: &mut Vec<Diagnostic>) -> Labels {
        let mut labels = Labels::new();
        Block::each(&mut self.blocks, &mut |block| {
            if let Some(anchor) = block.anchor_mut()
                && let Some(label) = &anchor.label
                && labels.insert(label.to_lowercase(), anchor.clone()).is_some()
            {
                let message = format!("the label `{label}` is used twice");
                faults.push(fault(anchor, message, "give each thing its own label"));
            }
        });
        labels
    }
}
