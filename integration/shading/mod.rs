//! `rename` as a replacement for Maven Shade: all that names a class or lies beside one follows it.

mod embedded;
mod kotlin;
mod libraries;
mod listings;
mod resources;
mod scala;
mod strings;

/// Moves the package `lib`. `more` holds further keys of the rule.
const METHODS: &str = "rename-methods = true";

fn shade(more: &str) -> String {
    format!("[[rule]]\nclass = 'lib.**'\nrename = 'shaded.lib.**'\n{more}")
}
