//! The Java classes that woven code calls, compiled from `java/` by `build.sh`.

/// The runtime's package, in internal form.
pub const PACKAGE: &str = "dev/classweave/runtime";

/// The name of `classweave-runtime.jar` on a module path.
pub const MODULE: &str = "dev.classweave.runtime";

macro_rules! classes {
    ($($name:literal,)*) => {
        &[$((concat!("dev/classweave/runtime/", $name, ".class"), include_bytes!(concat!($name, ".class"))),)*]
    };
}

/// Each class file, with its path in a jar.
pub const CLASSES: &[(&str, &[u8])] = include!("classes/list.rs");

/// Whether this is one of the runtime's own classes, which no rule may touch.
pub(crate) fn is_runtime_class(name: &[u8]) -> bool {
    matches!(name.strip_prefix(PACKAGE.as_bytes()), Some([b'/', ..]))
}
