//! Tests that run the binary and judge its output on a real JVM.

pub mod support;

mod access;
mod archives;
mod baseline;
mod library;
mod person;
mod text;
mod build_tools;
mod command_line;
mod hooks;
mod incremental;
mod person;
mod probes;
mod sites;
mod command_line;
mod incremental;
mod rule_files;
mod rule_mistakes;
mod selectors;
