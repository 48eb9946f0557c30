//! The figure or the table of a block, from its `plot` and `table` statements.

use itertools::Itertools;

use super::options::Options;
use super::plot::USAGE;
use super::runner::Runner;
use crate::budget;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::kernel::expr::Expr;
use crate::language::script::Scope;
use crate::language::syntax::{Exhibit, Query};
use crate::networks::construction::Failure;
use crate::notation::{Binder, Term};
use crate::report::document::{self, Align, Anchor, Block, Inline, Kind, Picture, Table};
use crate::report::figure::Figure;

const MOST_PANELS: usize = 3;
const MOST_ROWS: usize = 500;

pub(super) fn query(term: &Term) -> Query {
    Query { term: term.clone(), given: None, span: term.span }
}

impl Runner<'_> {
    pub(super) fn refuse(&self, span: Span, message: impl Into<String>, hint: &str) -> Failure {
        Diagnostic::new(Code::Arguments, message).hint(hint).at(self.script.source.place(span)).into()
    }

    pub(super) fn members(&mut self, binder: &Binder, scope: &Scope) -> Result<Vec<Expr>, Failure> {
        let members = self.script.members(binder, scope)?;
        if members.len() > MOST_ROWS {
            Err(self.refuse(binder.span, format!("this has more than {MOST_ROWS} members"), "take fewer"))
        } else {
            Ok(members)
        }
    }

    fn table(&mut self, exhibit: &Exhibit, options: &Options) -> Result<Table, Failure> {
        let math = |tex: String| vec![Inline::Math(tex.into())];
        let mut rows = vec![(self.script.top(), Vec::new())];
        for binder in &exhibit.over {
            for (scope, cells) in std::mem::take(&mut rows) {
                let members = self.members(binder, &scope)?;
                for member in members {
                    let cell = math(self.style(options).expr(&member));
                    rows.push((scope.clone().with_value(&binder.name, &member), [cells.clone(), vec![cell]].concat()));
                }
            }
            if rows.len() > MOST_ROWS {
                return Err(self.refuse(
                    exhibit.span,
                    format!("this table has more than {MOST_ROWS} rows"),
                    "take fewer values",
                ));
            }
        }
        let mut head = exhibit.over.iter().map(|binder| math(self.tex(&Term::name(&binder.name)))).collect_vec();
        for (column, term) in exhibit.terms.iter().enumerate() {
            head.push(match options.legend.get(column) {
                Some(typed) => self.text(typed),
                None => math(self.tex(term)),
            });
            for (scope, cells) in &mut rows {
                cells.push(math(self.value(&query(term), scope, options)?.concat()));
            }
        }
        Ok(Table {
            columns: vec![Align::Right; head.len()],
            rows: std::iter::once(head).chain(rows.into_iter().map(|row| row.1)).collect(),
        })
    }

    fn caption(&mut self, kind: Kind, options: &Options) -> Result<(Anchor, Vec<Inline>), Diagnostic> {
        let anchor = match &options.label {
            Some(label) => self.labelled(kind, label)?,
            None => kind.anchor(None, None),
        };
        Ok((anchor, options.caption.as_ref().map(|caption| self.text(caption)).unwrap_or_default()))
    }

    fn exhibit(&mut self, exhibits: &[Exhibit], options: &Options) -> Result<Block, Failure> {
        if let [table @ Exhibit { is_plot: false, .. }] = exhibits {
            let caption = Some(self.caption(Kind::TABLE, options)?)
                .filter(|(anchor, text)| anchor.label.is_some() || !text.is_empty());
            return Ok(Block::Table(self.table(table, options)?, caption));
        }
        let (mut panels, mut legend) = (Vec::new(), options.legend.iter());
        for exhibit in exhibits {
            panels.extend(self.panels(exhibit, &mut legend, options)?);
            if !exhibit.is_plot || panels.len() > MOST_PANELS {
                return Err(self.refuse(
                    exhibit.span,
                    format!("a block shows one table, or one figure of up to {MOST_PANELS} panels"),
                    "start another block",
                ));
            }
        }
        for (panel, title) in panels.iter_mut().zip(&options.titles) {
            panel.title = Some(self.typed(title)?);
        }
        let (anchor, caption) = self.caption(Kind::FIGURE, options)?;
        Ok(Block::Figure(Picture::Drawn(Figure { panels }), anchor, caption))
    }

    /// The one figure or table of a block.
    pub(super) fn exhibits(&mut self, exhibits: &[Exhibit], options: &Options) -> Result<Block, Diagnostic> {
        budget::separately(self.setting.effort.steps, || self.exhibit(exhibits, options)).0.map_err(|failure| {
            match failure {
                Failure::Input(fault) => *fault,
                Failure::Open(reason) => {
                    Diagnostic::new(Code::Limit, format!("this cannot be shown: {}", document::reason(&reason)))
                        .hint(USAGE)
                        .at(self.script.source.place(exhibits[0].span))
                }
            }
        })
    }
}
