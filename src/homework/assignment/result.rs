//! The five results that an answer can have.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Grade {
    Correct,
    Partial,
    Incorrect,
    Blank,
    Review,
}

impl Grade {
    pub const NAMES: [(&'static str, Self); 5] = [
        ("correct", Self::Correct),
        ("partial", Self::Partial),
        ("incorrect", Self::Incorrect),
        ("blank", Self::Blank),
        ("review", Self::Review),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}
