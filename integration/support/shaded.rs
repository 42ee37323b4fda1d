//! Libraries that people shade, with a program that puts each to work.

use std::path::PathBuf;

use super::{Compiler, Jdk, maven_jars};

pub const SHADED_LIBRARIES: [&str; 10] = [
    "com.squareup.okhttp3:okhttp:4.12.0",
    "org.apache.logging.log4j:log4j-core:2.24.3",
    "org.apache.logging.log4j:log4j-layout-template-json:2.24.3",
    "org.mozilla:rhino:1.7.15",
    "com.fasterxml.jackson.core:jackson-databind:2.17.2",
    "com.h2database:h2:2.3.232",
    "com.google.guava:guava:33.0.0-jre",
    "joda-time:joda-time:2.12.7",
    "commons-codec:commons-codec:1.17.1",
    "org.yaml:snakeyaml:2.2",
];

/// Each moves to below `shaded`. Kotlin's own library stays, as it must for kotlinc.
pub const SHADED_PACKAGES: [&str; 11] = [
    "okhttp3",
    "okio",
    "org.apache.logging",
    "org.mozilla",
    "com.fasterxml",
    "org.h2",
    "com.google.common",
    "com.google.thirdparty",
    "org.joda",
    "org.apache.commons.codec",
    "org.yaml",
];

pub fn shading_rules() -> String {
    let rule =
        |package| format!("[[rule]]\nclass = '{package}.**'\nrename = 'shaded.{package}.**'\nrename-strings = true\n");
    SHADED_PACKAGES.map(rule).concat()
}

/// The classes of the program, whose main class is `app.Libraries`, and then the jars.
pub fn shaded_inputs() -> Vec<PathBuf> {
    let jars = maven_jars(&SHADED_LIBRARIES);
    let compiler = Compiler::java(Jdk::V17).project_sources("integration/programs/shading").libraries(&jars);
    [vec![compiler.options("-proc:none -Xlint:-classfile").compile()], jars].concat()
}
