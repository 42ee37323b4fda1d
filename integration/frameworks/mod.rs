//! Frameworks that load classes their own way. An output must start as its input did, and give its probes' output.

mod containers;
mod osgi;
mod quarkus;
