//! The Rust library and its examples. `cargo test --release --test integration library:: -- --ignored` reads and writes
//! the whole corpus, and builds a crate that depends on the library.

mod building;
mod examples;
mod rewriting;
mod transforms;
