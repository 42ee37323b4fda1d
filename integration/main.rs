//! Tests that run the binary and judge its output on a real JVM.

pub mod support;

mod access;
mod archives;
mod baseline;
mod build_tools;
mod check;
mod command_line;
mod constructors;
mod exec;
mod frames;
mod frameworks;
mod hooks;
mod incremental;
mod jdk_images;
mod languages;
mod library;
mod linking;
mod manual;
mod nesting;
mod overlay;
mod patching;
mod paths;
mod person;
mod probes;
mod proof;
mod rule_files;
mod rule_mistakes;
mod selectors;
mod shading;
mod sites;
mod slips;
#[cfg(unix)]
mod terminal;
mod text;
mod verify;
mod version;
