//! The headers of an OSGi bundle's manifest (OSGi Core, 1.3.2): clauses between commas, each with its paths and then
//! its parameters between semicolons.

use super::manifest::Manifest;

/// The parts of `text` between the separators that are outside quotes, less the space around them.
pub fn split_unquoted(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let separates = move |character| {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        character == separator && !is_quoted
    };
    text.split(separates).map(str::trim).filter(|part| !part.is_empty())
}

impl Manifest {
    pub fn is_bundle(&self) -> bool {
        self.get("Bundle-SymbolicName").is_some()
    }

    /// Adds a clause at the end of a header, in place of any that begins with the same path.
    pub fn set_clause(&mut self, header: &str, clause: &str) {
        let old = self.get(header).unwrap_or_default();
        let is_other = |other: &&str| split_unquoted(other, ';').next() != split_unquoted(clause, ';').next();
        self.set(header, &Vec::from_iter(split_unquoted(&old, ',').filter(is_other).chain([clause])).join(","));
    }
}
