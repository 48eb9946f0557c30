//! Pairing brackets, and telling which bars of absolute values open and which close.

use crate::diagnostic::{Code, Diagnostic, Span};

pub const DEEPEST: usize = 200;

pub type Fault = (Diagnostic, Span);

pub struct Open {
    pub sign: char,
    pub span: Span,
    /// Braces that only hold a LaTeX command's text, and leave no trace.
    pub silent: bool,
}

#[derive(Default)]
pub struct Brackets {
    open: Vec<Open>,
    /// A bar that was taken to close, though an operand follows it, and its depth.
    doubtful: Option<(Span, usize)>,
}

fn shown(sign: char) -> char {
    if matches!(sign, '⟦' | '⟧') { '|' } else { sign }
}

fn closer(open: char) -> char {
    "()[]{}⟦⟧⌊⌋⌈⌉||".chars().skip_while(|sign| *sign != open).nth(1).unwrap_or(open)
}

impl Brackets {
    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn open(&mut self, open: Open) -> Result<(), Fault> {
        if self.open.len() == DEEPEST {
            let fault = Diagnostic::new(Code::Limit, format!("brackets are nested more than {DEEPEST} deep"));
            return Err((fault.hint("name the inner parts with `let`"), open.span));
        }
        self.open.push(open);
        Ok(())
    }

    /// Round and square brackets close one another, as they do in `[0, 1)`.
    pub fn close(&mut self, sign: char, span: Span) -> Result<Open, Fault> {
        let fits = |open: &Open| closer(open.sign) == sign || "([".contains(open.sign) && ")]".contains(sign);
        match self.open.pop() {
            Some(open) if fits(&open) => Ok(open),
            Some(open) => Err(unclosed(&open)),
            None => Err((
                Diagnostic::new(Code::Syntax, format!("this `{}` closes no bracket", shown(sign)))
                    .hint("remove it, or add the bracket that opens it"),
                span,
            )),
        }
    }

    /// A bar closes if it follows an operand and a bar is open. Tells whether this one opens.
    pub fn bar(&mut self, span: Span, after_operand: bool, before_operand: bool) -> Result<bool, Fault> {
        if after_operand && self.open.last().is_some_and(|open| open.sign == '|') {
            self.open.pop();
            self.doubtful = before_operand.then_some((span, self.open.len()));
            return Ok(false);
        }
        if let Some((earlier, _)) = self.doubtful.filter(|(_, depth)| after_operand && *depth == self.open.len()) {
            let fault = Diagnostic::new(
                Code::Ambiguous,
                "these bars have two readings: |a|b|c| may be abs(a)*b*abs(c) or abs(a*abs(b)*c)",
            );
            return Err((fault.hint("write abs(…), or put * between the factors"), earlier.to(span)));
        }
        self.open(Open { sign: '|', span, silent: false }).map(|()| true)
    }

    /// At the end of a statement every bracket must be closed.
    pub fn finish(&mut self) -> Result<(), Fault> {
        self.doubtful = None;
        match self.open.last() {
            Some(open) => Err(unclosed(open)),
            None => Ok(()),
        }
    }
}

fn unclosed(open: &Open) -> Fault {
    let fault = Diagnostic::new(Code::Syntax, format!("this bracket `{}` is never closed", shown(open.sign)));
    (fault.hint(format!("add a `{}` where it should end", shown(closer(open.sign)))), open.span)
}
