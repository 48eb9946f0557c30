//! TeX for what a lecturer says in words: counts, constructions, and a function on its domain.

use itertools::Itertools;

use super::symbols::yielding;
use super::tex::{fenced, list, name};
use super::{Binder, Level, Set, Shape, Term};

/// The number of some things.
fn count(things: &str) -> String {
    format!(r"\#{}", fenced(r"\lbrace", things, r"\rbrace"))
}

/// A member of a construction in the lecture's notation, with its owner as a subscript.
pub(super) fn member(owner: &str, member: &str) -> String {
    let short = |letter: &str| yielding(&format!("{}_{{{owner}}}", name(letter)));
    let counted = |things: &str| count(&format!(r"\text{{{things} of }} {owner}"));
    let pattern = match member {
        "f" | "g" | "h" | "eps" | "rho" | "gamma" => return short(member),
        "cells" => return short("k"),
        "dim" => return short("d"),
        "alpha_sum" => return short("A"),
        "bump_l1" => return short("B"),
        "neurons" => return counted("hidden units"),
        "hidden_layers" => return counted("hidden layers"),
        "parameters" => return counted("weights and biases"),
        "grid_sup" => r"\lVert g_@ - h_@ \rVert_\infty",
        "total_sup" => r"\lVert f_@ - g_@ \rVert_\infty",
        "grid_l1" => r"\lVert h_@ - g_@ \rVert_1",
        "network_l1" => r"\lVert f_@ - h_@ \rVert_1",
        "total_l1" => r"\lVert f_@ - g_@ \rVert_1",
        "lipschitz" => r"\text{the hypothesis for } @",
        "pulse" => r"\text{the pulse's lemma for } @",
        "grid" => r"\text{Claim 1 for } @",
        "bump" | "steps" => r"\text{Claim 2 for } @",
        "triangle" => r"\text{Claim 3 for } @",
        "theorem" => r"\text{the conclusion for } @",
        _ => return format!("{}({owner})", name(member)),
    };
    let pattern = ["f", "g", "h"]
        .iter()
        .fold(pattern.to_string(), |tex, letter| tex.replace(&format!("{letter}_@"), &short(letter)));
    pattern.replace('@', owner)
}

pub(super) fn file(name: &str) -> String {
    let safe = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-/".contains(c), " ");
    format!(r"\text{{in {}}}", safe.replace('_', r"\_"))
}

pub(super) fn construction(target: &Term, options: &[Term]) -> String {
    let option = |option: &Term| {
        let Shape::Chain(key, links) = &option.shape else { return option.tex() };
        let value = &links[0].1;
        match (key.head().unwrap_or_default(), value.head().unwrap_or_default()) {
            ("cells", _) => format!(r"{} \text{{ cells a side}}", value.tex_factor()),
            ("dim", _) => format!(r"\text{{dimension }} {}", value.tex()),
            ("sample", "center") => r"\text{heights at the centres}".into(),
            ("sample", "corner") => r"\text{heights at the corners}".into(),
            ("pulse", kind @ ("outer" | "shifted")) => format!(r"\text{{{kind} pulses}}"),
            ("activation", kind @ ("threshold" | "relu")) => {
                format!(r"\text{{{} units}}", kind.replace("relu", "ReLU"))
            }
            (own, same) if own == same && value.parts().is_empty() => format!(r"\text{{this }} {}", key.tex()),
            _ => option.tex(),
        }
    };
    let with = if options.is_empty() { "" } else { r" \text{ with } " };
    format!(r"\text{{the construction for }} {}{with}{}", target.tex(), options.iter().map(option).join(r",\ "))
}

fn variables(binders: &[Binder]) -> Vec<Term> {
    binders.iter().map(|binder| Term::name(&binder.name)).collect()
}

/// The regions, and what else is asked of their points.
pub(super) fn restricted(binders: &[Binder], conditions: &[Term]) -> String {
    let conditions = conditions.iter().map(|condition| condition.tex_at(Level::And));
    binders.iter().map(Binder::tex).chain(conditions).join(r",\ ")
}

/// `[0, 1]^2`, unless the regions are no product.
fn domain(binders: &[Binder], conditions: &[Term]) -> String {
    let mut ends = binders.iter().flat_map(|binder| binder.set.parts()).flat_map(Term::names);
    if !conditions.is_empty() || ends.any(|end| binders.iter().any(|binder| binder.name == end)) {
        return fenced(r"\lbrace", &restricted(binders, conditions), r"\rbrace");
    }
    let sides = binders.iter().map(|binder| binder.set.tex()).collect_vec();
    match &binders[0].set {
        Set::Interval(_) | Set::Reals if sides.len() > 1 && sides.iter().all_equal() => {
            format!("{}^{{{}}}", sides[0], sides.len())
        }
        _ => sides.join(r" \times "),
    }
}

/// `g` for `g(x, y)`, and else `x ↦ …`.
fn function(body: &Term, binders: &[Binder]) -> String {
    let (tex, inputs) = (body.tex(), list(&variables(binders)));
    let is_call = matches!(&body.shape, Shape::Call(_, _, inner) if inner.is_empty());
    let uses = body.names().filter(|used| binders.iter().any(|binder| binder.name == *used)).count();
    match tex.strip_suffix(&format!("({inputs})")) {
        Some(head)
            if (is_call || matches!(body.shape, Shape::Member(..)))
                && uses == binders.len()
                && body.head() != Some("diff") =>
        {
            head.into()
        }
        _ if binders.len() == 1 => format!(r"{inputs} \mapsto {tex}"),
        _ => format!(r"({inputs}) \mapsto {tex}"),
    }
}

/// A quantity of a whole function, if `operator` is one.
pub(super) fn of_function(operator: &str, body: &Term, conditions: &[Term], binders: &[Binder]) -> Option<String> {
    let on = || format!(r"{} \text{{ on }} {}", function(body, binders), domain(binders, conditions));
    match operator {
        "lipschitz" => Some(format!(r"\operatorname{{Lip}}{}", fenced("(", &on(), ")"))),
        "pieces" => Some(count(&format!(r"\text{{pieces of }} {}", on()))),
        _ => None,
    }
}

impl Binder {
    /// `n ≥ 1`, if this is a range without an end.
    pub fn tex_from_first(&self) -> Option<String> {
        match &self.set {
            Set::Range([first, last]) if last.is_name("oo") => {
                Some(format!(r"{} \ge {}", name(&self.name), first.tex()))
            }
            _ => None,
        }
    }

    /// Regions as they follow "for all".
    pub fn tex_in_sentence(binders: &[Self]) -> String {
        let mut follows_integers = false;
        let one = |binder: &Self| match (binder.tex_from_first(), &binder.set) {
            (Some(from), _) => {
                follows_integers = true;
                format!(r"\text{{integers }} {from}")
            }
            (None, Set::Interval(_) | Set::Power(..)) if follows_integers => {
                format!(r"\text{{ and all }} {}", binder.tex())
            }
            _ => binder.tex(),
        };
        binders.iter().map(one).join(", ").replace(r", \text{ and all }", r" \text{ and all }")
    }
}

impl Term {
    /// The term with `Lip(g)` for the Lipschitz constant of `function` on all of its `domain`.
    pub fn with_whole_lipschitz(&self, function: &str, domain: &[Binder]) -> Self {
        let sets = |binders: &[Binder]| binders.iter().map(|binder| binder.set.tex()).collect_vec();
        match &self.shape {
            Shape::Call(operator, parts, binders)
                if operator == "lipschitz"
                    && let [body] = parts.as_slice()
                    && body.to_string() == Self::call(function, variables(binders)).to_string()
                    && sets(binders) == sets(domain) =>
            {
                Self::call(r"\operatorname{Lip}", vec![Self::name(function)])
            }
            _ => self.map(&|part| part.with_whole_lipschitz(function, domain)),
        }
    }
}
