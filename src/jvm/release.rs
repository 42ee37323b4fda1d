//! The versions of a class in a multi-release jar. The hierarchy knows each by its path there, without `.class`.

const VERSIONS: &str = "META-INF/versions/";

/// The first Java release that reads versioned classes.
pub(super) const FIRST_RELEASE: u8 = 9;

pub(super) fn versioned(release: u8, name: &[u8]) -> Vec<u8> {
    [format!("{VERSIONS}{release}/").as_bytes(), name].concat()
}

/// The release that a versioned path is for, and the rest of the path.
pub(super) fn release_of(path: &[u8]) -> Option<(u8, &[u8])> {
    let rest = path.strip_prefix(VERSIONS.as_bytes())?;
    let slash = rest.iter().position(|&byte| byte == b'/')?;
    Some((str::from_utf8(&rest[..slash]).ok()?.parse().ok()?, &rest[slash + 1..]))
}

/// The internal name of the class that the hierarchy knows as `name`.
pub(super) fn unversioned(name: &[u8]) -> &[u8] {
    release_of(name).map_or(name, |(_, name)| name)
}
