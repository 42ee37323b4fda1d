//! Tests that run the binary and judge its output on a real JVM.

pub mod support;

mod access;
mod archives;
mod baseline;
mod build_tools;
mod check;
mod command_line;
mod constructors;
mod frames;
mod hooks;
mod incremental;
mod jdk_images;
mod library;
mod linking;
mod manual;
mod nesting;
mod patching;
mod paths;
mod person;
mod probes;
mod proof;
mod rule_files;
mod rule_mistakes;
mod selectors;
mod sites;
mod slips;
mod text;
mod verify;
