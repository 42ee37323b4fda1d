//! What the tests share: tools, compilers, a scratch folder, and readers for what classweave writes.

mod boot;
mod cases;
mod compile;
mod files;
pub mod greeter;
mod json;
mod launcher;
mod link_check;
mod process;
mod quick;
mod sandbox;
pub mod shaded;
mod tools;

pub use boot::{boot_jar, shop_jar};
pub use cases::Case;
pub use compile::{Compiler, cached, java, person_classes, runtime_jar};
pub use files::{Entries, entries, write_jar};
pub use json::{Profile, ProfiledMethod, read_json};
pub use link_check::{link_check, linked_classes};
pub use process::{Output, Process};
pub use sandbox::{NO_RULES, Sandbox};
pub use tools::{
    Jdk, asm, class_path, corpus, corpus_jar, corpus_jars, kotlin_library, maven_jar, maven_jars, project_path,
    scala_jars, tool,
};
