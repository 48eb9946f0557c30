//! What a course system or a spreadsheet does to an answer without leaving a trace.

/// A change that the source of a file is known to make. Marking asks whether it could have spoilt a right answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// A spreadsheet computes `-1/3`, and saves `-0.333333333`.
    Digits,
    /// It takes `1/3` for a date, which without its format is a count of days such as 46025.
    Dates,
    /// `50%` is stored as 0.5, in a workbook whose number formats cannot be read.
    PercentSigns,
    /// Outside Unicode, Excel saves the nearest character that it has: `=` for `≤`.
    Symbols,
    /// 2³ arrives as `23`.
    Superscripts,
    /// Moodle drops `<br>`, which joins two lines.
    LineBreaks,
    /// Moodle takes any `<` that no space follows for the start of a tag.
    AfterLessThan,
    /// Canvas does so where a letter follows.
    AfterLessThanLetter,
    /// One cell holds all the answers, so a cut in one takes those after it.
    LaterAnswers,
}

impl Loss {
    pub const MOODLE: [Self; 3] = [Self::Superscripts, Self::LineBreaks, Self::AfterLessThan];
    pub const CANVAS: [Self; 2] = [Self::Superscripts, Self::AfterLessThanLetter];

    pub fn cause(self) -> &'static str {
        match self {
            Self::Digits => "a spreadsheet may have computed the answer and rounded it",
            Self::Dates => "a spreadsheet may have turned a fraction into a date, and that into a number",
            Self::PercentSigns => "a spreadsheet may have divided a percentage by 100",
            Self::Symbols => "a spreadsheet may have put a similar character in place of a symbol",
            Self::Superscripts => "the export turns a superscript into plain text, as 2³ into 23",
            Self::LineBreaks => "the export may have joined two lines",
            Self::AfterLessThan | Self::AfterLessThanLetter => "the export may have cut the answer at a <",
            Self::LaterAnswers => "the export may have cut the text at a < in an earlier answer",
        }
    }
}
