//! The rule files that are built into the binary, and imported as `classweave:NAME`.

pub(super) const PREFIX: &str = crate::weave::Rule::PACK_PREFIX;

macro_rules! packs {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../../rules/", $name, ".toml")))),*] };
}

/// Each pack's name and text.
pub(super) const PACKS: &[(&str, &str)] = packs![
    "click-log",
    "forbid-jdk-internals",
    "forbid-platform-defaults",
    "forbid-system-out",
    "jdbc",
    "privacy-audit",
    "spring-web",
    "startup-trace",
    "strip-android-log",
    "thread-names",
];
