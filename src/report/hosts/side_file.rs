//! The file that the LaTeX package typesets from.
//!
//! Each entry holds the text that was judged, and how many defining blocks came before it. The package counts those
//! as it meets them unchanged, so an entry is found only if neither it nor any definition before it has changed.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use md5::{Digest, Md5};

use super::latex::Notes;
use super::tex_scan::Found;
use crate::report::handout::guest::{Piece, Shown};
use crate::report::handout::inserted_with;
use crate::report::render::{self, HostedLatex};

const HEAD: &str = "% Written by pulsecheck. Keep it with the document, so that others can typeset that. Do not edit it.\n\\pulsecheckformat{1}\n";
/// What the output may use, and the package that has it.
const NEEDS: [(&str, &str); 3] = [("tikzpicture", "tikz"), (r"\toprule", "booktabs"), (r"\arraybackslash", "array")];

/// A file that the verdicts rest on, and that TeX may not read.
pub struct Dependency {
    /// From the document's folder.
    pub name: String,
    pub content: Vec<u8>,
    /// The `\include` that reads it, if any does.
    pub part: Option<String>,
}

impl Dependency {
    fn line(&self) -> String {
        let sum = Md5::digest(&self.content).iter().map(|byte| format!("{byte:02X}")).join("");
        format!("\\pulsecheckneedsfile{{{}}}{{{sum}}}", self.name)
    }
}

/// A value as it is set in a formula, and in text.
fn value(found: &Found, shown: &Shown) -> [String; 2] {
    let [value, proviso] = shown.formulas().map(render::ascii_formula).collect_array().unwrap_or_default();
    let (before, after) = (&found.source.text[..found.range.start], &found.source.text[found.range.end + 1..]);
    let before = before.rsplit_once(r"\pulsevalue").map_or(before, |(before, _)| before);
    [inserted_with(before, [&value, &proviso], after), format!("${value}{proviso}$")]
}

impl Notes {
    /// Whether the package has anything to typeset.
    pub fn has_pieces(&self) -> bool {
        self.scan.found.iter().any(|found| matches!(found.piece, Piece::Block(_) | Piece::Value(_)))
    }

    /// Each included file, and its `\include`. Under `\includeonly`, TeX does not read it.
    pub fn parts(&self) -> &[(String, String)] {
        &self.scan.included
    }

    /// The count of defining blocks before each piece, and after the last.
    fn states(&self, shown: &[Shown]) -> Vec<usize> {
        let (mut states, mut count, mut outside) = (vec![0], 0, Vec::new());
        for (found, shown) in self.scan.found.iter().zip(shown) {
            let state = states[states.len() - 1];
            count += usize::from(shown.defines);
            states.push(match found.piece {
                Piece::Enter => {
                    outside.push(state);
                    state
                }
                Piece::Leave => outside.pop().unwrap_or(state),
                _ if shown.defines => count,
                _ => state,
            });
        }
        states
    }

    /// What TeX is to check of the files that it may not read.
    fn checks(&self, states: &[usize], dependencies: &[Dependency]) -> String {
        let of = |part: Option<&String>| {
            dependencies.iter().filter(|file| file.part.as_ref() == part).map(Dependency::line).join("")
        };
        let part = |(name, pieces): &(String, Range<usize>)| {
            format!(
                "\\pulsecheckpart{{{name}}}{{{}}}{{{}}}{{{}}}\n",
                states[pieces.start],
                states[pieces.end],
                of(Some(name))
            )
        };
        format!("{}%\n{}", of(None), self.scan.parts.iter().map(part).join(""))
    }

    pub fn side_file(&self, shown: &[Shown], dependencies: &[Dependency]) -> String {
        let mut writer =
            HostedLatex::new(shown.iter().flat_map(|shown| shown.blocks.clone()).collect(), &self.scan.theorems);
        let states = self.states(shown);
        let (mut blocks, mut values) = (String::new(), BTreeMap::<_, [String; 2]>::new());
        for ((found, shown), (&state, next)) in self.scan.found.iter().zip(shown).zip(states.iter().tuple_windows()) {
            let typed = &found.source.text[found.range.clone()];
            match &found.piece {
                Piece::Enter | Piece::Leave => {}
                Piece::Block(_) => {
                    let output = writer.blocks(&shown.blocks);
                    blocks += &format!("\n\\pulsecheckblock{{{state}}}{{{next}}}{{{typed}}}{{%\n{output}%\n}}\n");
                    blocks += &format!("\\pulsechecklines{{{state}}}{{{typed}}}\n");
                }
                Piece::Value(expression) | Piece::Formula(expression) => {
                    // TeX cannot tell the places of one value apart, so it has brackets at all if it needs them at one.
                    let own = value(found, shown);
                    let kept = values.entry((state, expression.text.split_whitespace().join(" "))).or_default();
                    if own[0].len() > kept[0].len() {
                        *kept = own;
                    }
                }
            }
        }
        let entry = |((state, typed), [formula, text]): (&(usize, String), &[String; 2])| {
            format!("\\pulsecheckvalue{{{state}}}{{{typed}}}{{{formula}}}{{{text}}}\n")
        };
        let needs = NEEDS
            .iter()
            .filter(|(used, _)| blocks.contains(used))
            .map(|(_, package)| format!("\\pulsecheckneeds{{{package}}}\n"));
        let head: String = needs.chain([self.checks(&states, dependencies)]).collect();
        [HEAD, &head, &values.iter().map(entry).join(""), &blocks].concat()
    }
}
