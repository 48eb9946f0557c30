//! Blocks and values in a document that LaTeX or Pandoc reads.

use std::sync::Arc;

use itertools::Itertools;

use super::dialect::Dialect;
use super::front::FrontMatter;
use super::runner::{Purpose, Runner, Setting};
use super::{define_parameters, with_distinct_symbols};
use crate::diagnostic::{Diagnostic, Excerpt, Source};
use crate::language::script::{Report, Script};
use crate::report::document::{Block, Document, Host, Inline, Math, Medium, Sections};

/// What a host's document asks for, in the order of reading.
#[derive(Clone, Debug)]
pub enum Piece {
    Block(Excerpt),
    /// An expression. It shows two formulas: its value, and the condition under which that is its value.
    Value(Excerpt),
    /// A typed formula with values in it.
    Formula(Excerpt),
    /// What is defined from here to the matching `Leave`, as in a solution, stays there.
    Enter,
    Leave,
}

/// What one piece came to.
pub struct Shown {
    pub blocks: Vec<Block>,
    /// Whether later pieces may rest on it.
    pub defines: bool,
}

impl Shown {
    pub fn formulas(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter_map(|block| if let Block::Display(math, _) = block { Some(&*math.tex) } else { None })
    }
}

impl Runner<'_> {
    fn piece(&mut self, piece: &Piece) -> Vec<Block> {
        let formulas = match piece {
            Piece::Block(block) => return self.script(block.clone()),
            Piece::Value(expression) => {
                self.typed_value(expression).map(Vec::from).map_err(|own| own.at(expression.whole()))
            }
            Piece::Formula(typed) => self.with_values(typed).map(|tex| vec![tex]).map_err(|own| own.at(typed.whole())),
            Piece::Enter => {
                self.begin_solution();
                return Vec::new();
            }
            Piece::Leave => {
                self.end_solution();
                return Vec::new();
            }
        };
        let formulas = formulas.map_err(|fault| self.report.faults.push(fault)).unwrap_or_default();
        formulas.into_iter().map(|tex| Block::Display(Math::from(tex), None)).collect()
    }

    /// How much later statements can use.
    fn known(&self) -> usize {
        self.script.own_definitions().count() + self.script.lemmas.len()
    }

    /// Gives back to each anchor and reference the label that LaTeX knows it by.
    fn restore_labels(&self, blocks: &mut [Block]) {
        let restore = |label: &mut Option<String>| {
            if let Some(typed) = label.as_ref().and_then(|own| self.typed_labels.get(own)) {
                *label = Some(typed.clone());
            }
        };
        Block::each(blocks, &mut |block| {
            block.anchor_mut().into_iter().for_each(|anchor| restore(&mut anchor.label));
            for text in block.texts_mut() {
                Inline::each(text, &mut |part| {
                    if let Inline::Reference(anchor, _) = part {
                        restore(&mut anchor.label);
                    }
                });
            }
        });
    }
}

/// Runs the pieces, and gives what each shows.
pub fn run(
    source: &Arc<Source>,
    pieces: &[Piece],
    front: FrontMatter,
    dialect: Dialect,
    setting: Setting<'_>,
) -> Result<(Vec<Shown>, Report), Diagnostic> {
    let ((mut document, defines), mut runner) = with_distinct_symbols(front, |front| {
        let mut runner = Runner::new(Script::new(source, setting.effort, setting.loader), setting);
        runner.dialect = dialect;
        define_parameters(&mut runner, front, &[])?;
        let blocks =
            pieces.iter().filter_map(|piece| if let Piece::Block(own) = piece { Some(&own.text) } else { None });
        front.macros.iter().for_each(|(name, body)| runner.macros.define(name, &body.text));
        runner.learn_notation(front, &blocks.format("\n").to_string());
        let one = |piece: &Piece| {
            let known = runner.known();
            // A quotation only keeps the blocks of one piece together.
            (Block::Quote(runner.piece(piece)), runner.known() > known)
        };
        let (blocks, defines): (Vec<Block>, Vec<bool>) = pieces.iter().map(one).unzip();
        Ok(((Document { blocks, ..Document::default() }, defines), runner))
    })?;
    if setting.purpose == Purpose::Show {
        runner.note(document.number(Sections::Plain));
    }
    runner.restore_labels(&mut document.blocks);
    let shown = |(mut block, defines): (Block, bool)| Shown { blocks: block.bodies_mut().concat(), defines };
    Ok((document.for_medium(Medium::Pages).blocks.into_iter().zip(defines).map(shown).collect(), runner.finish()))
}
