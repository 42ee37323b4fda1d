//! The names of the methods and classes that classweave makes, by which a later run knows them.

use memchr::memmem;

use crate::classfile::ClassView;

const MARK: &[u8] = b"$classweave$";
/// Frameworks find methods by how their names start: JUnit 3 fails a class with a private `test…` method.
const LEAD: &[u8] = b"_";
/// The purpose of the method that `around` moves code to.
pub const BODY: &str = "body";

/// Whether classweave made the method or class of this name.
pub fn is_made(name: &[u8]) -> bool {
    let mut dollars = memchr::memchr_iter(b'$', name);
    dollars.any(|at| name[at..].starts_with(MARK))
}

/// The name of a method that does part of the work of the one with this name and descriptor, its host.
pub fn method_name(host: &[u8], descriptor: &[u8], purpose: &[u8]) -> Vec<u8> {
    let stem: &[u8] = match host {
        _ if is_made(host) => return [host, b"$", purpose].concat(),
        b"<init>" => b"new",
        b"<clinit>" => b"static",
        _ => host,
    };
    [LEAD, stem, MARK, digest(&[host, descriptor]).as_bytes(), b"$", purpose].concat()
}

/// The name of a class that serves the made method `method` of the class `host`.
pub fn class_name(host: &[u8], method: &[u8]) -> Vec<u8> {
    [host, MARK, digest(&[method]).as_bytes()].concat()
}

/// The class that a made class serves.
pub fn host_class(name: &[u8]) -> Option<&[u8]> {
    Some(&name[..memmem::rfind(name, MARK)?])
}

/// A few characters that tell these parts from others.
pub fn digest(parts: &[&[u8]]) -> String {
    let [a, b, c, d, ..] = *blake3::hash(&parts.join(&0)).as_bytes();
    format!("{:08x}", u32::from_be_bytes([a, b, c, d]))
}

/// What follows the host's part of a made method's name.
pub fn purpose(name: &[u8]) -> Option<&[u8]> {
    let rest = &name[memmem::find(name, MARK)? + MARK.len()..];
    Some(&rest[memchr::memchr(b'$', rest)? + 1..])
}

/// Whether `name` is that of a method that holds the moved code of the one called `host`.
pub fn is_body_of(name: &[u8], host: &[u8], descriptor: &[u8]) -> bool {
    let first = method_name(host, descriptor, BODY.as_bytes());
    name.starts_with(&first)
        && name[first.len()..].split(|&byte| byte == b'$').all(|step| step.is_empty() || step == BODY.as_bytes())
}

/// The position of the host of the made method with this name.
pub(super) fn host(class: &ClassView<'_>, name: &[u8]) -> Option<usize> {
    let prefix = name.strip_suffix(purpose(name)?)?;
    let stem = name.strip_prefix(LEAD)?;
    class.methods.iter().position(|method| {
        (stem.starts_with(method.name) || method.name.starts_with(b"<"))
            && method_name(method.name, method.descriptor, b"") == prefix
    })
}
