//! What becomes of a string that may name a class, a package or a resource.

use super::methods::Expanded;
use super::names::swap;
use crate::Result;
use crate::classfile::mutf8;
use crate::store::split_path;
use crate::weave::Program;

/// What is known of a string's use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StringUse {
    Unknown,
    /// A class, a bundle or a resource is looked up by it.
    Lookup,
    /// The same, after more text has been added to it.
    StartOfLookup,
    /// It is the key of a system property, or the start of one.
    PropertyKey,
    /// A method is looked up by it.
    MethodName,
    /// A field is looked up by it.
    FieldName,
}

#[derive(Default)]
pub(super) struct NewString {
    /// `None` if it stays.
    pub text: Option<Vec<u8>>,
    /// A rule that leaves a name in it only because it does not say `rename-strings`.
    pub undecided_by: Option<usize>,
}

/// A new form for a text, and how sure it is that the text means what moves.
struct Reading {
    new: Vec<u8>,
    names: Named,
    rule: usize,
    strings: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Named {
    Resource,
    Class,
    Package,
    /// A method that scalac has named after a class. A field may have the same name and keeps it, so the string
    /// follows only where it is certain to name the method.
    Method,
}

impl Reading {
    fn follows(&self, usage: StringUse) -> bool {
        match (usage, self.names) {
            (StringUse::Lookup | StringUse::StartOfLookup, _) => true,
            (StringUse::MethodName, names) => names == Named::Method,
            (_, Named::Method) => false,
            (StringUse::FieldName, _) | (StringUse::PropertyKey, Named::Package | Named::Resource) => false,
            (_, Named::Resource) => self.strings != Some(false),
            (_, Named::Class | Named::Package) => self.strings == Some(true),
        }
    }
}

/// The recipe of a concatenation has one of these for each value. Its other parts count as they would apart.
fn is_placeholder(byte: &u8) -> bool {
    matches!(byte, 1 | 2)
}

pub(super) fn new_string(program: &Program<'_>, old: &[u8], mut usage: StringUse) -> Result<NewString> {
    // A hash is too long to be there by chance.
    let rehashed = program.rehashed(old)?;
    let text = rehashed.as_deref().unwrap_or(old);
    let (mut new, mut undecided_by) = (Vec::with_capacity(text.len()), None);
    for part in text.split_inclusive(is_placeholder) {
        let (part, placeholder) = part.split_at(part.len() - usize::from(part.last().is_some_and(is_placeholder)));
        let mut choose = |reading: Option<Reading>, old: &[u8]| match reading {
            Some(reading) if reading.follows(usage) => new.extend(reading.new),
            Some(Reading { strings: None, rule, .. }) if usage == StringUse::Unknown => {
                undecided_by = Some(rule);
                new.extend(old);
            }
            _ => new.extend(old),
        };
        if part.len() < text.len() && !part.iter().any(|byte| b"./".contains(byte)) {
            choose(None, part);
        } else if let Some(whole) = read(program, part, usage)? {
            choose(Some(whole), part);
        } else {
            for piece in part.split_inclusive(|byte| b";<".contains(byte)) {
                choose(read_type(program, piece)?, piece);
            }
        }
        new.extend(placeholder);
        usage = StringUse::Unknown;
    }
    Ok(NewString { text: (new != old).then_some(new), undecided_by })
}

/// Reads a text that is a name as a whole.
fn read(program: &Program<'_>, text: &[u8], usage: StringUse) -> Result<Option<Reading>> {
    if text.contains(&b'/') {
        return read_path(program, text, usage);
    }
    if let Some(method) = read_method(program, text)? {
        return Ok(Some(method));
    }
    let slashed = swap(text, b'.', b'/');
    let reading = match read_bundle(program, &mutf8::text(&slashed))? {
        Some(bundle) => Some(bundle),
        None => match read_class(program, b"", &slashed, b"")? {
            Some(class) => Some(class),
            None => read_package(program, &mutf8::text(&slashed), usage)?,
        },
    };
    Ok(reading.map(|reading| Reading { new: swap(&reading.new, b'/', b'.'), ..reading }))
}

fn read_method(program: &Program<'_>, text: &[u8]) -> Result<Option<Reading>> {
    let Some(Expanded { class, renamed, .. }) = program.expanded(text)? else { return Ok(None) };
    if !program.before.members(&class)?.is_some_and(|members| members.methods.iter().any(|it| *it.name == *text)) {
        return Ok(None);
    }
    let new = program.new_method_name(text)?;
    Ok(new.map(|new| Reading { new, names: Named::Method, rule: renamed.rule, strings: Some(false) }))
}

fn read_class(program: &Program<'_>, before: &[u8], name: &[u8], after: &[u8]) -> Result<Option<Reading>> {
    Ok(program.renamed(name)?.map(|renamed| Reading {
        new: [before, &renamed.name, after].concat(),
        names: Named::Class,
        rule: renamed.rule,
        strings: renamed.strings,
    }))
}

/// Reads a text that ends in `Lname;`, or in `Lname<` as a generic signature has it.
fn read_type(program: &Program<'_>, text: &[u8]) -> Result<Option<Reading>> {
    let Some((b';' | b'<', before_end)) = text.split_last() else { return Ok(None) };
    let is_of_name = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_$./-".contains(byte);
    let word = before_end.iter().rposition(|byte| !is_of_name(byte)).map_or(0, |at| at + 1);
    // Only the letters of primitive types come between another type and the `L`.
    let primitives = before_end[word..].iter().take_while(|byte| b"BCDFIJSZ".contains(byte)).count();
    let Some(name) = before_end[word + primitives..].strip_prefix(b"L") else { return Ok(None) };
    let (before, after) = (&text[..before_end.len() - name.len()], &text[before_end.len()..]);
    if name.contains(&b'/') {
        return read_class(program, before, name, after);
    }
    let reading = read_class(program, b"", &swap(name, b'.', b'/'), b"")?;
    // An array's name has dots, and a class with no package may move to either kind of name.
    let separator = if name.contains(&b'.') || text.starts_with(b"[") { b'.' } else { b'/' };
    Ok(reading.map(|it| Reading { new: [before, &swap(&it.new, b'/', separator), after].concat(), ..it }))
}

/// `name` with a new `folder`, if all of that moves.
fn in_new_folder(program: &Program<'_>, name: &str, folder: &str, names: Named) -> Result<Option<Reading>> {
    let relocation = program.relocation()?;
    Ok(relocation.whole_folder(folder).map(|(new, moved)| {
        // A folder may be named with or without its closing slash.
        let new = name.strip_prefix(folder).map_or(new.trim_end_matches('/').to_owned(), |rest| format!("{new}{rest}"));
        Reading { new: mutf8::encode(&new).into_owned(), names, rule: moved.rule, strings: moved.strings }
    }))
}

fn read_bundle(program: &Program<'_>, name: &str) -> Result<Option<Reading>> {
    let is_of_bundle = |file: &str| {
        file[name.len()..].strip_suffix(".properties").is_some_and(|it| it.is_empty() || it.starts_with('_'))
    };
    if !name.contains('/') || !program.relocation()?.resources_from(name).any(is_of_bundle) {
        return Ok(None);
    }
    in_new_folder(program, name, split_path(name).0, Named::Resource)
}

/// One word alone is too often just a word.
fn read_package(program: &Program<'_>, name: &str, usage: StringUse) -> Result<Option<Reading>> {
    if !name.contains('/') {
        return Ok(None);
    }
    if usage == StringUse::StartOfLookup || name.ends_with('/') || starts_class_name(program, name)? {
        return in_new_folder(program, name, split_path(name).0, Named::Package);
    }
    in_new_folder(program, name, &format!("{name}/"), Named::Package)
}

/// As in `"lib.Fast" + kind + "Codec"`. A property key goes on in lower case.
fn starts_class_name(program: &Program<'_>, name: &str) -> Result<bool> {
    let (relocation, (folder, start)) = (program.relocation()?, split_path(name));
    let Some((_, moved)) = relocation.whole_folder(folder) else { return Ok(false) };
    let next = moved.classes.range(start.to_owned()..).next();
    Ok(!start.starts_with(char::is_lowercase) && next.is_some_and(|class| class.starts_with(start)))
}

fn read_path(program: &Program<'_>, text: &[u8], usage: StringUse) -> Result<Option<Reading>> {
    let whole = mutf8::text(text);
    let unmarked = ["classpath:", "classpath*:"].iter().find_map(|scheme| whole.strip_prefix(scheme)).unwrap_or(&whole);
    let path = unmarked.strip_prefix('/').unwrap_or(unmarked);
    let before = &text[..whole.len() - path.len()];
    let prefixed = |reading: Reading| Reading { new: [before, &reading.new].concat(), ..reading };
    let relocation = program.relocation()?;
    // A pattern or a format names what begins with its fixed part.
    let fixed = path.split(['*', '?', '%', '{']).next().unwrap_or_default().trim_end_matches('$');
    let folder = match format!("{path}/") {
        folder if path.contains('/') && relocation.new_folder(&folder).is_some() => folder,
        _ => split_path(fixed).0.to_owned(),
    };
    let names_folder = fixed.len() <= folder.len();
    if relocation.resources_from(if names_folder { &folder } else { fixed }).next().is_some()
        && let Some(reading) = in_new_folder(program, path, &folder, Named::Resource)?
    {
        return Ok(Some(prefixed(reading)));
    }
    if let Some(class) = path.strip_suffix(".class")
        && let Some(reading) = read_class(program, before, &mutf8::encode(class), b".class")?
    {
        return Ok(Some(reading));
    }
    if let Some(reading) = read_class(program, before, &mutf8::encode(path), b"")? {
        return Ok(Some(reading));
    }
    if !names_folder && usage != StringUse::StartOfLookup {
        return Ok(None);
    }
    // With only classes in it, and one word or a slash in front, it may as well be the path of a URL or a file.
    let names = if before == b"/" || folder.matches('/').count() == 1 { Named::Package } else { Named::Resource };
    Ok(in_new_folder(program, path, &folder, names)?.map(prefixed))
}
