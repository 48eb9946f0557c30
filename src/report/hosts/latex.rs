//! The blocks of a LaTeX document, judged for the package that typesets them.

use std::sync::Arc;

use itertools::Itertools;

pub use super::side_file::Dependency;
use super::tex_scan::{Scan, scan};
use crate::diagnostic::{Diagnostic, Source, in_order};
use crate::language::script::{Loader, Report};
use crate::report::handout::guest::{self, Shown};
use crate::report::handout::{Dialect, FrontMatter, Setting};

pub const PACKAGE: &str = include_str!("../../../templates/hosts/pulsecheck.sty");
pub const LATEXMK: &str = include_str!("../../../templates/hosts/latexmkrc");

/// A document with all that it inputs.
pub struct Notes {
    source: Arc<Source>,
    pub(super) scan: Scan,
}

impl Notes {
    pub fn read(source: &Arc<Source>, loader: Loader<'_>) -> Self {
        Self { source: Arc::clone(source), scan: scan(source, loader) }
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.scan.warnings
    }

    pub fn judge(&self, setting: Setting<'_>) -> Result<(Vec<Shown>, Report), Diagnostic> {
        let pieces = self.scan.found.iter().map(|found| found.piece.clone()).collect_vec();
        let front = FrontMatter { notation: self.scan.notation.clone(), ..FrontMatter::default() };
        let (shown, mut report) = guest::run(&self.source, &pieces, front, Dialect::Latex, setting)?;
        report.faults.splice(..0, self.scan.faults.clone());
        in_order(&mut report.faults);
        Ok((shown, report))
    }
}
