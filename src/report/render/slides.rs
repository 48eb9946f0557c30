//! Cutting a document into slides. A heading, a rule or an exercise starts one. Between those, the cuts are
//! chosen as TeX chooses line breaks: by the least total of penalties.

use std::rc::Rc;

use itertools::Itertools;

use super::width::length;
use crate::report::document::{Anchor, Block, Document, Inline, Kind, Picture, Table};

/// The lines on a slide, and the characters on a line. A slide that runs over is shrunk.
const LINES: f64 = 17.5;
const LINE: f64 = 94.0;
const MOST_ROWS: usize = 9;
/// A slide with fewer lines than this, such as a lone tick, is worse than one that is shrunk a little.
const FEWEST_LINES: f64 = 5.0;

/// The penalties. That of a slide which is not full is the square of its empty lines.
const SLIDE: f64 = 150.0;
const NEARLY_EMPTY: f64 = 1500.0;
const SQUARED_LINE_TOO_MANY: f64 = 40.0;
const CUT_AFTER_LEAD: f64 = 3000.0;
const CUT_IN_VERDICT: f64 = 1500.0;
const CUT_IN_BOX: f64 = 300.0;
const CUT_BEFORE_STATEMENT: f64 = 80.0;
const CUT_BEFORE_PROOF: f64 = 40.0;

pub struct Frame {
    pub title: Vec<Inline>,
    pub body: Vec<Block>,
}

/// A block that is never cut, and the boxes around it, the outermost first. Each box is without its body.
struct Atom {
    boxes: Vec<Rc<Block>>,
    block: Block,
}

fn lines(text: &[Inline]) -> f64 {
    let room = |part: &Inline| if matches!(part, Inline::Math(_)) { length(part) * 5 / 4 } else { length(part) };
    (text.iter().map(room).sum::<usize>() as f64 / LINE).ceil()
}

fn row_height(tex: &str) -> f64 {
    match tex {
        _ if tex.contains(r"\sum") || tex.contains(r"\prod") => 3.0,
        _ if tex.contains(r"\int") || tex.contains(r"\frac") => 2.3,
        _ if tex.contains(r"\sup") => 1.8,
        _ => 1.2,
    }
}

fn height(block: &Block) -> f64 {
    let all = |blocks: &[Block]| blocks.iter().map(height).sum::<f64>();
    match block {
        Block::Heading(_, _, text) | Block::Paragraph(text) => lines(text) + 0.25,
        Block::Display(math, _) => 0.7 + math.tex.split(r"\\").map(row_height).sum::<f64>(),
        Block::Folded(body) => all(&body[..1]),
        Block::Quote(body) | Block::Checked(_, body) | Block::Only { body, .. } => all(body) + 0.4,
        Block::Statement(_, _, body) => all(body) + 2.4,
        Block::List(_, items) => items.iter().map(|item| all(item)).sum(),
        Block::Code(code) => code.lines().count() as f64 + 0.5,
        Block::Rule => 1.0,
        Block::Table(table, caption) => {
            1.3 * table.rows.len() as f64 + 1.5 + caption.as_ref().map_or(0.0, |caption| lines(&caption.1) + 0.5)
        }
        Block::Figure(Picture::Drawn(figure), _, caption) if figure.panels.len() > 1 => 11.0 + lines(caption),
        Block::Figure(_, _, caption) => 16.0 + lines(caption),
    }
}

/// A list, a table or code that no slide can hold, as several.
fn divided(block: Block) -> Vec<Block> {
    match block {
        _ if height(&block) <= LINES => vec![block],
        Block::List(first, items) => items
            .into_iter()
            .zip(0..)
            .map(|(item, index)| Block::List(first.map(|first| first + index), vec![item]))
            .collect(),
        Block::Code(code) => {
            code.lines().chunks(LINES as usize - 1).into_iter().map(|mut lines| Block::Code(lines.join("\n"))).collect()
        }
        Block::Table(table, mut caption) => {
            let part = |rows: &[Vec<Vec<Inline>>]| {
                Block::Table(
                    Table { columns: table.columns.clone(), rows: [&table.rows[..1], rows].concat() },
                    caption.take(),
                )
            };
            table.rows[1..].chunks(MOST_ROWS).map(part).collect()
        }
        other => vec![other],
    }
}

fn atoms(mut block: Block, boxes: &[Rc<Block>]) -> Vec<Atom> {
    match &mut block {
        Block::Statement(_, _, body) | Block::Checked(_, body) | Block::Quote(body) if !body.is_empty() => {
            let body = std::mem::take(body);
            let boxes = [boxes, &[Rc::new(block)]].concat();
            body.into_iter().flat_map(|inner| atoms(inner, &boxes)).collect()
        }
        _ => divided(block).into_iter().map(|block| Atom { boxes: boxes.to_vec(), block }).collect(),
    }
}

impl Atom {
    fn is_in(&self, around: &Rc<Block>) -> bool {
        self.boxes.iter().any(|own| Rc::ptr_eq(own, around))
    }

    /// The penalty for a cut between this and the next.
    fn cut(&self, next: &Self) -> f64 {
        let through = |around: &Rc<Block>| match &**around {
            Block::Checked(..) => CUT_IN_VERDICT,
            Block::Statement(anchor, ..) if anchor.kind.is_asserted() => CUT_IN_VERDICT,
            _ => CUT_IN_BOX,
        };
        let opened = next.boxes.iter().find(|around| !self.is_in(around)).map_or(&next.block, |around| around);
        let follows_prose = matches!(self.block, Block::Paragraph(_)) && self.boxes.iter().all(|own| next.is_in(own));
        let between = match opened {
            Block::Statement(anchor, ..) if anchor.kind == Kind::PROOF => CUT_BEFORE_PROOF,
            Block::Display(..) | Block::List(..) | Block::Table(_, None) | Block::Checked(..) if follows_prose => {
                CUT_AFTER_LEAD
            }
            Block::Statement(..) if follows_prose => CUT_BEFORE_STATEMENT,
            _ => 0.0,
        };
        between + self.boxes.iter().filter(|around| next.is_in(around)).map(through).sum::<f64>()
    }
}

fn badness(slide: &[Atom]) -> f64 {
    let boxes = slide.iter().flat_map(|atom| &atom.boxes).unique_by(|around| Rc::as_ptr(around));
    let used: f64 = slide.iter().map(|atom| &atom.block).chain(boxes.map(|around| &**around)).map(height).sum();
    let weight = if used > LINES { SQUARED_LINE_TOO_MANY } else { 1.0 };
    SLIDE + weight * (LINES - used).powi(2) + if used < FEWEST_LINES { NEARLY_EMPTY } else { 0.0 }
}

/// Where each slide starts, and where the last one ends.
fn cuts(atoms: &[Atom]) -> Vec<usize> {
    // For each end, the least penalty up to there, and where the slide starts that ends there.
    let mut best = vec![(0.0, 0)];
    for end in 1..=atoms.len() {
        let total = |start: usize| {
            let cut = start.checked_sub(1).map_or(0.0, |last| atoms[last].cut(&atoms[start]));
            (best[start].0 + cut + badness(&atoms[start..end]), start)
        };
        let starts = end.saturating_sub(2 * LINES as usize)..end;
        best.extend(starts.map(total).min_by(|one, other| one.0.total_cmp(&other.0)));
    }
    std::iter::successors(Some(atoms.len()), |end| (*end > 0).then(|| best[*end].1)).sorted().collect()
}

/// The atoms of a slide in their boxes from `depth` on. `before` and `after` are its neighbours on other slides.
fn boxed(slide: &[Atom], depth: usize, [before, after]: [Option<&Atom>; 2]) -> Vec<Block> {
    let shares_box = |one: &Atom, next: &Atom| one.boxes.get(depth).is_some_and(|around| next.is_in(around));
    let rebuilt = |run: &[Atom]| {
        let Some(around) = run[0].boxes.get(depth) else { return run[0].block.clone() };
        let [is_continued, goes_on] = [before, after].map(|other| other.is_some_and(|other| other.is_in(around)));
        let mut block = Block::clone(around);
        if let Block::Statement(anchor, title, _) = &mut block {
            *anchor = Anchor { goes_on, label: anchor.label.take().filter(|_| !is_continued), ..anchor.clone() };
            if is_continued {
                *title = vec![Inline::Text("continued".into())];
            }
        }
        block.bodies_mut()[0] = boxed(run, depth + 1, [before, after]);
        block
    };
    slide.chunk_by(shares_box).map(rebuilt).collect()
}

fn slides(Frame { title, body }: Frame) -> Vec<Frame> {
    let atoms = body.into_iter().flat_map(|block| atoms(block, &[])).collect_vec();
    let slide = |(start, end): (usize, usize)| Frame {
        title: title.clone(),
        body: boxed(&atoms[start..end], 0, [atoms[..start].last(), atoms.get(end)]),
    };
    cuts(&atoms).into_iter().tuple_windows().map(slide).collect()
}

pub fn frames(document: &Document) -> Vec<Frame> {
    let mut sections = vec![Frame { title: document.title.clone(), body: Vec::new() }];
    for block in &document.blocks {
        let last = sections.last_mut().expect("there is a first section");
        let next = match block {
            Block::Heading(_, anchor, title) => {
                let number = (!anchor.number.is_empty()).then(|| Inline::Text(format!("{} ", anchor.number)));
                Frame { title: number.into_iter().chain(title.iter().cloned()).collect(), body: Vec::new() }
            }
            Block::Rule => Frame { title: last.title.clone(), body: Vec::new() },
            Block::Statement(anchor, ..) if anchor.kind == Kind::EXERCISE && !last.body.is_empty() => {
                Frame { title: last.title.clone(), body: vec![block.clone()] }
            }
            other => {
                last.body.push(other.clone());
                continue;
            }
        };
        sections.push(next);
    }
    sections.into_iter().flat_map(slides).collect()
}
