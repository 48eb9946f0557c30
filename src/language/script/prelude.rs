//! The definitions that every script starts with. Each is read when it is first used, since
//! reading them all would be half of a short run.

use std::sync::{Arc, LazyLock, OnceLock};

use crate::diagnostic::Source;
use crate::language::syntax::{self, Definition, Role, Statement, Vocabulary};
use crate::notation::Term;

pub static PRELUDE: LazyLock<Prelude> = LazyLock::new(|| {
    let mut entries: Vec<Entry> = entries_of(include_str!("../../../grammar/functions.claims")).collect();
    let functions = entries.len();
    entries.extend(entries_of(include_str!("../../../grammar/prelude.claims")));
    let mut vocabulary = Vocabulary::primitive();
    entries.iter().for_each(|entry| vocabulary.declare(entry.name, Role::Function));
    Prelude { entries, functions, vocabulary: vocabulary.sealed() }
});

pub struct Prelude {
    entries: Vec<Entry>,
    /// How many of them are ordinary functions. The networks come after those.
    functions: usize,
    pub vocabulary: Vocabulary,
}

struct Entry {
    name: &'static str,
    line: &'static str,
    read: OnceLock<Arc<Definition>>,
}

/// Each definition is a function on a line of its own.
fn entries_of(text: &'static str) -> impl Iterator<Item = Entry> {
    let entry = |line: &'static str| {
        Some(Entry { name: line.strip_prefix("let ")?.split('(').next()?, line, read: OnceLock::new() })
    };
    text.lines().filter_map(entry)
}

impl Prelude {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.name == name)
    }

    /// Whether a name is one of the networks, such as `pulse`.
    pub fn is_network(&self, name: &str) -> bool {
        self.position(name).is_some_and(|position| position >= self.functions)
    }

    /// The networks that some terms or the user's own definitions rest on. A reader cannot be expected to know them.
    pub fn networks_behind<'t>(
        &self,
        terms: impl IntoIterator<Item = &'t Term>,
        own: &'t [Definition],
    ) -> Vec<Definition> {
        let used = terms.into_iter().chain(own.iter().map(|definition| &definition.body)).flat_map(Term::names);
        let mut names: Vec<&str> = used.filter(|name| own.iter().all(|definition| definition.name != *name)).collect();
        let mut found = Vec::new();
        for position in (self.functions..self.count()).rev() {
            if names.contains(&self.entries[position].name) {
                names.extend(self.definition(position).body.names());
                found.insert(0, (**self.definition(position)).clone());
            }
        }
        found
    }

    pub fn definition(&self, position: usize) -> &Arc<Definition> {
        let entry = &self.entries[position];
        entry.read.get_or_init(|| {
            let statements = syntax::read(&Source::new("prelude", entry.line).excerpt(), &mut self.vocabulary.clone());
            match statements.ok().and_then(|mut statements| statements.pop()) {
                Some(Statement::Definition(definition)) => Arc::new(definition),
                _ => unreachable!("the prelude is well formed"),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::PRELUDE;

    #[test]
    fn every_definition_can_be_read() {
        for position in 0..PRELUDE.count() {
            assert_eq!(PRELUDE.position(&PRELUDE.definition(position).name), Some(position));
        }
    }
}
