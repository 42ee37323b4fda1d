//! Other people's code as the judge: their tests and programs must not notice the weaving, and their classes must link.

mod census;
mod jdk;
mod libraries;
mod programs;
mod subject;
mod sweep;
mod weaving;

const PROGRAMS: &str = "integration/programs/proof";
