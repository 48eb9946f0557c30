//! Cutting a document into slides. A heading, a rule or an exercise starts one, and so does a full slide.

use itertools::Itertools;

use super::width::length;
use crate::report::document::{Anchor, Block, Document, Inline, Kind, Picture, Table};

/// The lines on a slide, and the characters on a line. A slide that still runs over is shrunk.
const LINES: f64 = 18.5;
const LINE: f64 = 94.0;
const MOST_ROWS: usize = 9;

pub struct Frame {
    pub title: Vec<Inline>,
    pub body: Vec<Block>,
}

fn lines(text: &[Inline]) -> f64 {
    let room = |part: &Inline| if matches!(part, Inline::Math(_)) { length(part) * 5 / 4 } else { length(part) };
    (text.iter().map(room).sum::<usize>() as f64 / LINE).ceil()
}

fn height(block: &Block) -> f64 {
    let all = |blocks: &[Block]| blocks.iter().map(height).sum::<f64>();
    match block {
        Block::Heading(_, _, text) | Block::Paragraph(text) => lines(text) + 0.4,
        Block::Display(math, _) => {
            let is_tall = [r"\frac", r"\int", r"\sum", r"\sup"].iter().any(|tall| math.tex.contains(tall));
            0.5 + math.tex.split(r"\\").count() as f64 * if is_tall { 1.8 } else { 1.1 }
        }
        Block::Folded(body) => all(&body[..1]),
        Block::Quote(body) | Block::Checked(_, body) | Block::Only { body, .. } => all(body) + 0.3,
        Block::Statement(_, _, body) => all(body) + 1.6,
        Block::List(_, items) => items.iter().map(|item| all(item)).sum(),
        Block::Code(code) => code.lines().count() as f64 + 0.5,
        Block::Rule => 1.0,
        Block::Table(table, caption) => {
            1.3 * table.rows.len() as f64 + 1.5 + caption.as_ref().map_or(0.0, |caption| lines(&caption.1) + 0.5)
        }
        Block::Figure(Picture::Drawn(figure), _, caption) if figure.panels.len() > 1 => 10.0 + lines(caption),
        Block::Figure(_, _, caption) => 15.0 + lines(caption),
    }
}

/// A sentence stays with what it leads to, and a statement with its proof.
fn leads_to(last: &[Block], next: &[Block]) -> bool {
    match next.first() {
        Some(Block::Statement(anchor, ..)) => anchor.kind == Kind::PROOF,
        Some(Block::Display(..) | Block::List(..) | Block::Table(_, None) | Block::Checked(..)) => {
            matches!(last.last(), Some(Block::Paragraph(_)))
        }
        _ => false,
    }
}

fn joined(runs: Vec<Vec<Block>>, when: impl Fn(&[Block], &[Block]) -> bool) -> Vec<Vec<Block>> {
    runs.into_iter()
        .coalesce(|last, next| if when(&last, &next) { Ok([last, next].concat()) } else { Err((last, next)) })
        .collect()
}

/// Groups blocks into runs that fit.
fn fitting(blocks: Vec<Block>, room: f64) -> Vec<Vec<Block>> {
    let units = joined(blocks.into_iter().flat_map(divided).map(|block| vec![block]).collect(), leads_to);
    let within =
        |room: f64| joined(units.clone(), |last, next| last.iter().chain(next).map(height).sum::<f64>() <= room);
    // The least room that needs no more slides, so that the last is not left nearly empty.
    let fullest = within(room);
    let tighter = (1..room as u8).map(|less| within(room - f64::from(less)));
    tighter.take_while(|runs| runs.len() == fullest.len()).last().unwrap_or(fullest)
}

/// A block that no slide can hold, as several.
fn divided(block: Block) -> Vec<Block> {
    match block {
        _ if height(&block) <= LINES + 2.0 => vec![block],
        Block::Statement(anchor, title, body) => {
            let runs = fitting(body, LINES - 2.0);
            let last = runs.len() - 1;
            let part = |(position, run): (usize, Vec<Block>)| {
                let anchor = Anchor { goes_on: position < last || anchor.goes_on, ..anchor.clone() };
                if position == 0 {
                    Block::Statement(anchor, title.clone(), run)
                } else {
                    Block::Statement(Anchor { label: None, ..anchor }, vec![Inline::Text("continued".into())], run)
                }
            };
            runs.into_iter().enumerate().map(part).collect()
        }
        Block::Checked(verdict, body) => {
            fitting(body, LINES - 1.0).into_iter().map(|run| Block::Checked(verdict, run)).collect()
        }
        Block::Quote(body) => fitting(body, LINES - 1.0).into_iter().map(Block::Quote).collect(),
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
    let cut = |Frame { title, body }: Frame| {
        fitting(body, LINES).into_iter().map(move |body| Frame { title: title.clone(), body })
    };
    sections.into_iter().flat_map(cut).collect()
}
