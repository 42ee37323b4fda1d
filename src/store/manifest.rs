//! Reading and editing `META-INF/MANIFEST.MF` (JAR File Specification), leaving other attributes byte for byte.

use std::fmt::Write;

pub const MANIFEST: &str = "META-INF/MANIFEST.MF";
const LINE_BYTES: usize = 72;

/// An attribute with its continuation lines and line ends.
struct ManifestHeader(Vec<u8>);

impl ManifestHeader {
    fn new(name: &str, value: &[u8]) -> Self {
        let whole = [name.as_bytes(), b": ", value].concat();
        let (mut lines, mut rest) = (Vec::new(), &whole[..]);
        loop {
            // A line holds at most 72 bytes with its line end, and no character may be cut.
            let mut length = rest.len().min(LINE_BYTES - 3);
            while length > 1 && rest.get(length).is_some_and(|byte| byte & 0xC0 == 0x80) {
                length -= 1;
            }
            lines.extend(&rest[..length]);
            lines.extend(b"\r\n");
            rest = &rest[length..];
            if rest.is_empty() {
                return Self(lines);
            }
            lines.push(b' ');
        }
    }

    fn name(&self) -> &[u8] {
        self.0.split(|&byte| byte == b':').next().unwrap_or_default()
    }

    fn is(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name.as_bytes())
    }

    fn value(&self) -> Vec<u8> {
        let joined = lines(&self.0).flat_map(|line| without_end(line.strip_prefix(b" ").unwrap_or(line)));
        joined.skip(self.name().len() + 1).copied().collect::<Vec<u8>>().trim_ascii().to_vec()
    }
}

pub struct Manifest {
    main: Vec<ManifestHeader>,
    sections: Vec<Vec<ManifestHeader>>,
}

impl Default for Manifest {
    fn default() -> Self {
        Self { main: vec![ManifestHeader::new("Manifest-Version", b"1.0")], sections: Vec::new() }
    }
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Self {
        let (mut sections, mut current) = (Vec::new(), Vec::<ManifestHeader>::new());
        // The JVM ignores a last line that has no line end, so an edit must not bring it to life.
        for line in lines(bytes).filter(|line| without_end(line) != *line) {
            match current.last_mut() {
                _ if without_end(line).is_empty() => sections.push(std::mem::take(&mut current)),
                Some(attribute) if line.starts_with(b" ") => attribute.0.extend(line),
                _ => current.push(ManifestHeader(line.to_vec())),
            }
        }
        sections.push(current);
        let main = sections.remove(0);
        sections.retain(|section| !section.is_empty());
        Self { main, sections }
    }

    /// A main attribute. Where it is repeated, the JVM takes the last.
    pub fn get(&self, name: &str) -> Option<String> {
        let attribute = self.main.iter().rfind(|attribute| attribute.is(name))?;
        Some(String::from_utf8_lossy(&attribute.value()).into_owned())
    }

    pub fn set(&mut self, name: &str, value: &str) {
        let attribute = ManifestHeader::new(name, value.as_bytes());
        match self.main.iter_mut().rfind(|attribute| attribute.is(name)) {
            Some(old) => *old = attribute,
            None => self.main.push(attribute),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.main.retain(|attribute| !attribute.is(name));
    }

    /// Gives the sections on single files and packages the names that `new_name` has for theirs.
    pub fn rename_sections(&mut self, new_name: impl Fn(&str) -> Option<String>) {
        for attribute in self.sections.iter_mut().flatten().filter(|attribute| attribute.is("Name")) {
            if let Some(new) = new_name(&String::from_utf8_lossy(&attribute.value())) {
                *attribute = ManifestHeader::new("Name", new.as_bytes());
            }
        }
    }

    pub fn is_multi_release(&self) -> bool {
        self.get("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// The relative paths that `Class-Path` names.
    pub fn class_path(&self) -> Vec<String> {
        self.get("Class-Path").unwrap_or_default().split_ascii_whitespace().map(percent_decoded).collect()
    }

    /// `url` goes last, so that it hides nothing.
    pub fn extend_class_path(&mut self, url: &str) {
        let mut value = self.get("Class-Path").unwrap_or_default();
        if !value.split_ascii_whitespace().any(|present| present == url) {
            let _ = write!(value, " {url}");
            self.set("Class-Path", value.trim_start());
        }
    }

    /// Drops what signing added: each entry's digests, and the sections that held nothing else.
    pub fn remove_digests(&mut self) {
        for section in &mut self.sections {
            section.retain(|attribute| !attribute.name().to_ascii_lowercase().ends_with(b"-digest"));
        }
        self.sections.retain(|section| section.iter().any(|attribute| !attribute.is("Name")));
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for section in std::iter::once(&self.main).chain(&self.sections) {
            section.iter().for_each(|attribute| bytes.extend(&attribute.0));
            bytes.extend(b"\r\n");
        }
        bytes
    }
}

/// Whether `path` is a signature file or block, which lie directly in `META-INF` and may be in any letter case.
pub fn is_signature(path: &[u8]) -> bool {
    let Some((directory, name)) = path.split_at_checked("META-INF/".len()) else { return false };
    directory.eq_ignore_ascii_case(b"META-INF/")
        && !name.contains(&b'/')
        && (name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"SIG-"))
            || ["SF", "RSA", "DSA", "EC"].iter().any(|extension| super::has_extension(name, extension)))
}

pub fn is_manifest(path: &[u8]) -> bool {
    path.eq_ignore_ascii_case(MANIFEST.as_bytes())
}

/// Lines with their ends, which may be CR LF, LF or CR.
fn lines(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = bytes.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
        let length = end.map_or(bytes.len(), |end| end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 });
        bytes.split_off(..length).filter(|line| !line.is_empty())
    })
}

fn without_end(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

fn percent_decoded(url: &str) -> String {
    percent_encoding::percent_decode_str(url).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_class_path_is_wrapped_between_characters() {
        for end in ["\r\n", "\n", "\r"] {
            let text = ["Manifest-Version: 1.0", "class-path: a%20b.jar li", " b/c.jar", "", ""].join(end);
            let mut manifest = Manifest::parse(text.as_bytes());
            let long = "é".repeat(90);
            manifest.extend_class_path(&long);
            manifest.extend_class_path(&long);
            let bytes = manifest.to_bytes();
            assert!(lines(&bytes).all(|line| line.len() <= LINE_BYTES && str::from_utf8(line).is_ok()));
            assert_eq!(Manifest::parse(&bytes).class_path(), ["a b.jar", "lib/c.jar", &long]);
        }
    }

    #[test]
    fn digests_go_and_other_attributes_stay() {
        let text = "A: 1\r\n\r\nName: a/B.class\r\nSHA-256-Digest: xx\r\n x\r\n\r\n\
                    Name: a/\r\nSealed: true\r\nSHA1-Digest: y\r\n\r\n";
        let mut manifest = Manifest::parse(text.as_bytes());
        manifest.remove_digests();
        assert_eq!(manifest.to_bytes(), b"A: 1\r\n\r\nName: a/\r\nSealed: true\r\n\r\n");
    }

    #[test]
    fn an_unfinished_last_line_stays_ignored() {
        assert_eq!(Manifest::parse(b"A: 1\nSealed: true").to_bytes(), b"A: 1\n\r\n");
    }
}
