//! Tests that run the binary and judge its output on a real JVM.

pub mod support;

mod access;
mod archives;
mod baseline;
mod build_tools;
mod hooks;
mod person;
mod probes;
mod command_line;
mod incremental;
mod person;
mod probes;
mod sites;
