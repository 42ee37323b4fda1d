//! Tests that run the binary and judge its output on a real JVM.

pub mod support;

mod access;
mod baseline;
mod person;
mod build_tools;
mod probes;
