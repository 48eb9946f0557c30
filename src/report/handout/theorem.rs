//! A theorem of a block, as a numbered statement and its proof.

use serde_json::{Value as Data, json};

use super::dialect::Dialect;
use super::options::Options;
use super::runner::{Purpose, Runner};
use crate::diagnostic::Diagnostic;
use crate::language::script::{Checked, Written};
use crate::language::syntax::{Line, Theorem};
use crate::report::document::{Anchor, Block, Inline, Kind, TheoremWriter};

impl Runner<'_> {
    /// A block's label is for its first theorem, and says what that is called. The others are labelled by their names.
    fn anchor(&mut self, theorem: &Theorem, options: &mut Options) -> Result<Anchor, Diagnostic> {
        let own = if theorem.is_lemma { Kind::LEMMA } else { Kind::THEOREM };
        // In LaTeX a label need not say what it is for.
        let unsaid = (self.dialect == Dialect::Latex).then_some(own);
        let kind = options.label.as_ref().and_then(|label| self.dialect.kind_of(&label.text).or(unsaid));
        match kind.filter(|kind| kind.is_asserted()).and_then(|kind| Some((kind, options.label.take()?))) {
            Some((kind, label)) => self.labelled(kind, &label),
            None => {
                Ok(own
                    .anchor(Some(format!("{}-{}", own.prefix, theorem.name)), Some(theorem.source.place(theorem.span))))
            }
        }
    }

    /// The statement after its mark, and the lines of the proof.
    fn shown_theorem(
        &mut self,
        checked: &Checked,
        written: &Written,
        options: &Options,
    ) -> Result<[Vec<Block>; 2], Diagnostic> {
        let (apart, labels) = (self.apart(), self.labels.clone());
        let label_of = &|name: &str| labels.get(name).cloned();
        let writer = TheoremWriter {
            style: self.style(options),
            written,
            names: &checked.names,
            apart: &apart,
            label_of,
            uses_names: false,
        };
        let mut statement =
            self.show("parts/theorem.md", json!({ "theorem": writer.statement() }), &[], &[], options)?;
        let mark = vec![Inline::Mark(checked.fact.verdict()), Inline::Text(" ".into())];
        match statement.first_mut() {
            Some(Block::Paragraph(text)) => drop(text.splice(0..0, mark)),
            _ => statement.insert(0, Block::Paragraph(mark)),
        }
        let mut proof = Vec::new();
        for (line, source) in writer.lines() {
            let data: Data = json!({ "line": line, "tex": true });
            proof.extend(match source {
                Some(Line::Prose(text)) => self.blocks(text),
                _ => self.show("parts/theorem-line.md", data, &[], &[], options)?,
            });
        }
        Ok([statement, proof])
    }

    pub(super) fn theorem(&mut self, theorem: &Theorem, options: &mut Options) -> Result<Vec<Block>, Diagnostic> {
        let checked = self.script.theorem(theorem, &[])?;
        let (anchor, mut shown) = (self.anchor(theorem, options)?, Vec::new());
        if let Some(written) = checked.written.as_ref().filter(|_| self.setting.purpose == Purpose::Show) {
            let [statement, proof] = self.shown_theorem(&checked, written, options)?;
            let title = theorem.title.as_ref().map(|title| self.text(title)).unwrap_or_default();
            let is_shown = !options.hidden && !options.hides_output;
            self.labels.extend(anchor.label.clone().filter(|_| is_shown).map(|label| (theorem.name.clone(), label)));
            shown = vec![
                Block::Statement(anchor, title, statement),
                Block::Statement(Kind::PROOF.anchor(None, None), Vec::new(), proof),
            ];
        }
        self.report.claims.push(checked);
        Ok(shown)
    }
}
