//! The table of names. An entry is a text, or is put together from earlier entries.

use foldhash::HashMap;

use super::numbers::{read_integer, read_natural, read_sized, write_integer, write_natural, write_sized};
use super::spelling::{for_jvm, for_source};
use crate::classfile::{Cursor, mutf8};
use crate::weave::Program;
use crate::weave::rename::literals::{StringUse, new_string};
use crate::{Error, Result};

const TEXT: u8 = 1;
const QUALIFIED: u8 = 2;
const EXPANDED: u8 = 3;
const EXPANDED_PREFIX: u8 = 4;
const DEFAULT_GETTER: u8 = 11;
const SUPER_ACCESSOR: u8 = 20;
const INLINE_ACCESSOR: u8 = 21;
const BODY_RETAINER: u8 = 22;
const OBJECT_CLASS: u8 = 23;
const TARGET_SIGNED: u8 = 62;
const SIGNED: u8 = 63;

/// A longer text is a string, and no class's name.
const MOST_NAME_BYTES: usize = 1024;
const EMPTY_PACKAGE: &str = "<empty>";

/// What is known of one of the file's own entries.
struct Name {
    /// As the JVM has it, with slashes in a package. It is empty for a kind of name that no class has.
    text: String,
    /// The object's name, if this is that of its class.
    object: Option<usize>,
    /// The names of a class and of its member, if this is the two joined.
    expansion: Option<(usize, usize)>,
    /// The entry that replaces it as the name of a member.
    as_member: usize,
    /// The entry that replaces it as the full name of a class in a signature.
    as_class: usize,
}

/// Where a class goes that is nested in no other.
pub struct NewPlace {
    /// With slashes.
    pub package: String,
    /// The entry of its simple name.
    pub name: usize,
}

pub struct Names<'n> {
    program: &'n Program<'n>,
    own: Vec<Name>,
    /// Each entry's tag and data.
    entries: Vec<(u8, Vec<u8>)>,
    numbers: HashMap<(u8, Vec<u8>), usize>,
    /// Whether the file names anything that is renamed.
    pub has_changes: bool,
}

impl<'n> Names<'n> {
    pub fn read(program: &'n Program<'n>, table: &[u8]) -> Result<Self> {
        let (cursor, mut entries) = (&mut Cursor::new(table), Vec::new());
        while !cursor.rest().is_empty() {
            entries.push((cursor.u8()?, read_sized(cursor)?.to_vec()));
        }
        let numbers = entries.iter().cloned().zip(0..).collect();
        let mut names = Self { program, own: Vec::new(), entries: entries.clone(), numbers, has_changes: false };
        for (tag, data) in entries {
            let mut name = names.study(tag, &data)?;
            if name.text.len() > MOST_NAME_BYTES {
                name.text.clear();
            }
            names.own.push(name);
            if tag == TEXT {
                names.place_in_signature("", names.own.len() - 1)?;
            } else if tag == QUALIFIED {
                names.qualify_in_signature(&data)?;
            }
        }
        Ok(names)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        for (tag, data) in &self.entries {
            out.push(*tag);
            write_sized(&mut out, data);
        }
        out
    }

    fn get(&self, number: usize) -> Result<&Name> {
        self.own.get(number).ok_or_else(|| Error::malformed("it refers to a name that is not there"))
    }

    pub fn text(&self, number: usize) -> Result<&str> {
        Ok(&self.get(number)?.text)
    }

    pub fn as_member(&self, number: usize) -> Result<usize> {
        Ok(self.get(number)?.as_member)
    }

    /// The entry that replaces one as a string constant. The class files decide whether a doubtful string is an error.
    pub fn string(&mut self, number: usize) -> Result<usize> {
        self.get(number)?;
        let (TEXT, text) = &self.entries[number] else { return Ok(number) };
        let old = mutf8::encode(&String::from_utf8_lossy(text)).into_owned();
        let Some(new) = new_string(self.program, &old, StringUse::Unknown)?.text else { return Ok(number) };
        self.has_changes = true;
        Ok(self.add(TEXT, mutf8::text(&new).as_bytes().to_vec()))
    }

    /// The package with this name, with slashes. The root and the empty package have no name on the JVM.
    pub fn package(&self, number: usize) -> Result<&str> {
        let text = self.text(number)?;
        Ok(if text == "_root_" || text.starts_with("$less") { "" } else { text })
    }

    /// The new name of a package, if all its classes move to one other.
    pub fn new_package(&mut self, package: &str) -> Result<Option<String>> {
        let moved = self.program.relocation()?.package(package).filter(|it| !it.stays && it.new.len() == 1);
        self.has_changes |= moved.is_some();
        Ok(moved.map(|it| it.new[0].replace('.', "/")))
    }

    /// Whether this is known to be a package, because some of its classes move.
    pub fn is_moving_package(&self, path: &str) -> Result<bool> {
        Ok(self.program.relocation()?.package(path).is_some())
    }

    /// Where the class or object goes that has this simple name in the package; `None` if it is not renamed.
    pub fn new_place(&mut self, package: &str, simple: usize) -> Result<Option<NewPlace>> {
        let object = self.get(simple)?.object;
        let text = self.text(object.unwrap_or(simple))?.to_owned();
        let (class, brackets) = text.split_at(text.find('[').unwrap_or(text.len()));
        let old = if package.is_empty() { class.to_owned() } else { format!("{package}/{class}") };
        let Some(new) = self.program.new_name(&mutf8::encode(&old))?.filter(|_| !class.is_empty()) else {
            return Ok(None);
        };
        self.has_changes = true;
        let new = mutf8::text(&new);
        let (package, new_class) = new.rsplit_once('/').unwrap_or(("", &new));
        let mut name = simple;
        if new_class != class {
            name = self.add_text(&format!("{new_class}{brackets}"));
            if object.is_some() {
                name = self.add_parts(OBJECT_CLASS, &[name]);
            }
        }
        Ok(Some(NewPlace { package: package.to_owned(), name }))
    }

    /// The entry for a package that has slashes in its name.
    pub fn add_package(&mut self, package: &str) -> usize {
        let parts = if package.is_empty() { EMPTY_PACKAGE } else { package }.split('/');
        let parts = Vec::from_iter(parts.map(|part| self.add_text(part)));
        parts.into_iter().reduce(|outer, part| self.add_parts(QUALIFIED, &[outer, part])).unwrap_or_default()
    }

    fn add_text(&mut self, jvm_name: &str) -> usize {
        self.add(TEXT, for_source(jvm_name).into_bytes())
    }

    fn add_parts(&mut self, tag: u8, parts: &[usize]) -> usize {
        let mut data = Vec::new();
        parts.iter().for_each(|&part| write_natural(&mut data, part));
        self.add(tag, data)
    }

    fn add(&mut self, tag: u8, data: Vec<u8>) -> usize {
        *self.numbers.entry((tag, data)).or_insert_with_key(|entry| {
            self.entries.push(entry.clone());
            self.entries.len() - 1
        })
    }

    /// Reads the next of the file's own entries.
    fn study(&mut self, tag: u8, data: &[u8]) -> Result<Name> {
        let (cursor, own) = (&mut Cursor::new(data), self.own.len());
        let mut name = Name { text: String::new(), object: None, expansion: None, as_member: own, as_class: own };
        match tag {
            TEXT => name.text = for_jvm(&String::from_utf8_lossy(data)),
            QUALIFIED | EXPANDED_PREFIX => {
                let separator = if tag == QUALIFIED { "/" } else { "$" };
                name.text = [self.text(read_natural(cursor)?)?, self.text(read_natural(cursor)?)?].join(separator);
            }
            EXPANDED => {
                let (prefix, member) = (read_natural(cursor)?, read_natural(cursor)?);
                name.expansion = Some((prefix, member));
                name.as_member = self.expand(prefix, "", member)?.unwrap_or(own);
            }
            INLINE_ACCESSOR => {
                if let Some((prefix, member)) = self.get(read_natural(cursor)?)?.expansion
                    && let Some(new) = self.expand(prefix, "inline$", member)?
                {
                    name.as_member = self.add_parts(tag, &[new]);
                }
            }
            OBJECT_CLASS => {
                let object = read_natural(cursor)?;
                name.text = format!("{}$", self.text(object)?);
                name.object = Some(object);
                name.as_class = self.add_parts(tag, &[self.get(object)?.as_class]);
            }
            DEFAULT_GETTER | SUPER_ACCESSOR | BODY_RETAINER => {
                let mut new = Vec::new();
                write_natural(&mut new, self.as_member(read_natural(cursor)?)?);
                name.as_member = self.add(tag, [&new, cursor.rest()].concat());
            }
            SIGNED | TARGET_SIGNED => name.as_member = self.sign(tag, cursor)?,
            _ => {}
        }
        Ok(name)
    }

    /// A member that is named after its class gets the name that it has in the class files, where `infix` stands
    /// before its own name.
    fn expand(&mut self, prefix: usize, infix: &str, member: usize) -> Result<Option<usize>> {
        let tail = format!("$${infix}{}", self.text(member)?);
        let old = format!("{}{tail}", self.text(prefix)?);
        let Some(new) = self.program.expanded(&mutf8::encode(&old))?.map(|it| it.new_name()) else { return Ok(None) };
        let new = mutf8::text(&new);
        let Some(prefix) = new.strip_suffix(&tail) else { return Ok(None) };
        self.has_changes = true;
        let prefix = self.add(TEXT, prefix.into());
        Ok(Some(self.add_parts(EXPANDED, &[prefix, member])))
    }

    /// A method's name, with the classes of its result and of its parameters.
    fn sign(&mut self, tag: u8, cursor: &mut Cursor<'_>) -> Result<usize> {
        let mut new = Vec::new();
        for _ in 0..if tag == TARGET_SIGNED { 2 } else { 1 } {
            write_natural(&mut new, self.as_member(read_natural(cursor)?)?);
        }
        write_natural(&mut new, self.get(read_natural(cursor)?)?.as_class);
        while !cursor.rest().is_empty() {
            // A negative number counts type parameters.
            let number = read_integer(cursor)?;
            let class = usize::try_from(number).ok().map(|class| self.get(class)).transpose()?;
            write_integer(&mut new, class.map_or(number, |class| class.as_class as i64));
        }
        Ok(self.add(tag, new))
    }

    /// Works out `as_class` of the last entry, which is qualified by a class or by a package.
    fn qualify_in_signature(&mut self, data: &[u8]) -> Result<()> {
        let cursor = &mut Cursor::new(data);
        let (owner, simple) = (read_natural(cursor)?, read_natural(cursor)?);
        let new_owner = self.get(owner)?.as_class;
        if new_owner == owner {
            let package = self.text(owner)?.to_owned();
            return self.place_in_signature(&package, simple);
        }
        let new = self.add_parts(QUALIFIED, &[new_owner, simple]);
        self.set_last_as_class(new);
        Ok(())
    }

    fn place_in_signature(&mut self, package: &str, simple: usize) -> Result<()> {
        if let Some(NewPlace { package, mut name }) = self.new_place(package, simple)? {
            if !package.is_empty() {
                let package = self.add_package(&package);
                name = self.add_parts(QUALIFIED, &[package, name]);
            }
            self.set_last_as_class(name);
        }
        Ok(())
    }

    fn set_last_as_class(&mut self, new: usize) {
        if let Some(last) = self.own.last_mut() {
            last.as_class = new;
        }
    }
}
