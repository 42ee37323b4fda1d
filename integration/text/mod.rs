//! `dump`, `assemble` and `diff`. `cargo test --release --test integration text:: -- --ignored` runs the round trips
//! on the whole corpus and on JDK 25's `java.base`.

mod commands;
mod javap;
mod round_trip;
