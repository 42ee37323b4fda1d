//! Copies the syntax trees, with new names in them.
//!
//! One node for a package is shared by classes that may not move together. So each use of a package gets a node of its
//! own, for the package that the class in question goes to. Trees can be very deep, so the copy does not recurse.

use foldhash::HashMap;

use super::names::Names;
use super::numbers::{SLOT_BYTES, add_slot, fill_slot, read_digits, read_natural, read_sized, write_natural};
use crate::classfile::Cursor;
use crate::source::MAX_NESTING;
use crate::{Error, Result};

// A node with a tag from here on has a number.
const FIRST_WITH_NUMBER: u8 = 60;
const SHARED_TERM: u8 = 60;
const SHARED_TYPE: u8 = 61;
const TERM_DIRECT: u8 = 62;
const TYPE_DIRECT: u8 = 63;
const TERM_PACKAGE: u8 = 64;
const TYPE_PACKAGE: u8 = 65;
const RECURSIVE_THIS: u8 = 66;
const STRING: u8 = 74;
// From here on it has one child.
const FIRST_WITH_CHILD: u8 = 90;
const THIS: u8 = 90;
// From here on it has a number and one child.
const FIRST_WITH_BOTH: u8 = 110;
const SELECT: u8 = 112;
const SELECT_TYPE: u8 = 113;
const TERM_SYMBOL: u8 = 114;
const TERM_REFERENCE: u8 = 115;
const TYPE_SYMBOL: u8 = 116;
const TYPE_REFERENCE: u8 = 117;
// From here on it has a length.
const FIRST_WITH_LENGTH: u8 = 128;
const PACKAGE: u8 = 128;
const VALUE: u8 = 129;
const METHOD: u8 = 130;
const TYPE: u8 = 131;
const TYPE_PARAMETER: u8 = 133;
const PARAMETER: u8 = 134;
const RETURN: u8 = 144;
const SELECT_OUTER: u8 = 148;
const BIND: u8 = 150;
const REFINED_TYPE: u8 = 159;
const POLYMORPHIC_TYPE: u8 = 169;
const TYPE_LAMBDA: u8 = 170;
const PARAMETER_TYPE: u8 = 172;
const TERM_IN: u8 = 174;
const TYPE_IN: u8 = 175;
const SELECT_IN: u8 = 176;
const METHOD_TYPE: u8 = 180;
const HOLE: u8 = 255;

/// The new address of each node, by its old one.
pub type Moves = HashMap<usize, usize>;

/// A node that stands for a package.
struct Package {
    /// With slashes.
    path: String,
    /// The entry of its name, if it has one. Only that tells the root from the empty package.
    name: Option<usize>,
    /// The tags that come before its name in a node of the same kind.
    tags: &'static [u8],
    end: usize,
}

/// A node with a length, of which some children are still to be copied.
struct Open {
    tag: u8,
    end: usize,
    length_slot: usize,
    children: usize,
    /// The name of what it selects from a package, or defines in one.
    member: Option<usize>,
    /// The old name of the package, if it is a package clause.
    package: Option<String>,
    /// Whether the name of a parameter follows the child that is being copied.
    name_follows: bool,
}

struct Copier<'c, 'n> {
    trees: &'c [u8],
    cursor: Cursor<'c>,
    names: &'c mut Names<'n>,
    out: Vec<u8>,
    moves: Moves,
    /// The slots for addresses, each with the old address.
    references: Vec<(usize, usize)>,
    /// The innermost is the last.
    open: Vec<Open>,
}

pub fn copy(trees: &[u8], names: &mut Names<'_>) -> Result<(Vec<u8>, Moves)> {
    let (out, moves, references, open) = Default::default();
    let mut copier = Copier { trees, cursor: Cursor::new(trees), names, out, moves, references, open };
    while !copier.cursor.rest().is_empty() {
        copier.next_tree()?;
        copier.close_finished()?;
    }
    let Copier { mut out, moves, references, open, .. } = copier;
    if !open.is_empty() {
        return Err(Error::malformed("a tree has the wrong length"));
    }
    for (slot, old) in references {
        let new = moves.get(&old).ok_or_else(|| Error::malformed("it refers to a tree that is not there"))?;
        fill_slot(&mut out, slot, *new)?;
    }
    Ok((out, moves))
}

impl<'c> Copier<'c, '_> {
    /// Copies up to the end of a tree, or up to the first child of a node with a length.
    fn next_tree(&mut self) -> Result<()> {
        let mut member = None;
        if let Some(parent) = self.open.last_mut() {
            // A method's type has its result, then the type and the name of each parameter, and then modifiers.
            let is_modifier = matches!(self.cursor.rest(), [6..FIRST_WITH_NUMBER, ..]);
            let has_names = matches!(parent.tag, METHOD_TYPE | POLYMORPHIC_TYPE | TYPE_LAMBDA);
            parent.name_follows = has_names && parent.children > 0 && !is_modifier;
            parent.children += 1;
            member = parent.member;
        }
        loop {
            let address = self.cursor.position();
            self.moves.insert(address, self.out.len());
            if let Some(package) = self.package_at(address, 0)? {
                return self.replace_package(&package, member);
            }
            let tag = self.cursor.u8()?;
            self.out.push(tag);
            member = match tag {
                ..FIRST_WITH_NUMBER => return Ok(()),
                SHARED_TERM | SHARED_TYPE | TERM_DIRECT | TYPE_DIRECT | RECURSIVE_THIS => {
                    return self.copy_address().map(drop);
                }
                STRING => return self.copy_string(),
                FIRST_WITH_NUMBER..FIRST_WITH_CHILD => return self.copy_number(),
                FIRST_WITH_CHILD..FIRST_WITH_BOTH => None,
                TERM_SYMBOL | TYPE_SYMBOL => {
                    let definition = self.copy_address()?;
                    self.name_defined_at(definition)?
                }
                SELECT | SELECT_TYPE | TERM_REFERENCE | TYPE_REFERENCE => Some(self.copy_selected_name()?),
                FIRST_WITH_BOTH..FIRST_WITH_LENGTH => self.copy_name(None).map(|_| None)?,
                FIRST_WITH_LENGTH.. => return self.open_node(tag),
            };
        }
    }

    fn open_node(&mut self, tag: u8) -> Result<()> {
        let end = read_natural(&mut self.cursor)? + self.cursor.position();
        let length_slot = add_slot(&mut self.out);
        let (mut member, mut package) = (None, None);
        match tag {
            PACKAGE => {
                if let Some(found) = self.package_at(self.cursor.position(), 0)? {
                    member = self.first_definition(found.end, end)?;
                    package = Some(found.path);
                }
            }
            VALUE | TYPE => {
                let package = self.open.last().and_then(|parent| parent.package.clone());
                self.copy_name(package)?;
            }
            METHOD | TYPE_PARAMETER | PARAMETER | BIND | REFINED_TYPE => drop(self.copy_name(None)?),
            TERM_IN | TYPE_IN | SELECT_IN => member = Some(self.copy_selected_name()?),
            RETURN => drop(self.copy_address()?),
            PARAMETER_TYPE => self.copy_address().and_then(|_| self.copy_number())?,
            SELECT_OUTER | HOLE => self.copy_number()?,
            _ => {}
        }
        self.open.push(Open { tag, end, length_slot, children: 0, member, package, name_follows: false });
        Ok(())
    }

    fn close_finished(&mut self) -> Result<()> {
        while let Some(node) = self.open.last_mut() {
            let (end, slot) = (node.end, node.length_slot);
            if std::mem::take(&mut node.name_follows) {
                self.copy_name(None)?;
            }
            if self.cursor.position() != end {
                break;
            }
            let length = self.out.len() - slot - SLOT_BYTES;
            fill_slot(&mut self.out, slot, length)?;
            self.open.pop();
        }
        Ok(())
    }

    fn copy_number(&mut self) -> Result<()> {
        self.out.extend(read_digits(&mut self.cursor)?);
        Ok(())
    }

    fn copy_string(&mut self) -> Result<()> {
        let new = self.names.string(read_natural(&mut self.cursor)?)?;
        write_natural(&mut self.out, new);
        Ok(())
    }

    /// Returns the old address.
    fn copy_address(&mut self) -> Result<usize> {
        let old = read_natural(&mut self.cursor)?;
        self.references.push((add_slot(&mut self.out), old));
        Ok(old)
    }

    /// Returns the old name. `package` is given for the name of one of its members.
    fn copy_name(&mut self, package: Option<String>) -> Result<usize> {
        let old = read_natural(&mut self.cursor)?;
        let place = package.map(|package| self.names.new_place(&package, old)).transpose()?.flatten();
        write_natural(&mut self.out, place.map_or(self.names.as_member(old)?, |place| place.name));
        Ok(old)
    }

    /// For a name that is followed by the tree that it is selected from.
    fn copy_selected_name(&mut self) -> Result<usize> {
        let mut ahead = self.at(self.cursor.position())?;
        read_digits(&mut ahead)?;
        let package = self.package_at(ahead.position(), 0)?;
        self.copy_name(package.map(|package| package.path))
    }

    /// A package from which something is selected follows that. Any other goes where all its classes go.
    fn replace_package(&mut self, package: &Package, member: Option<usize>) -> Result<()> {
        let new = match member {
            Some(member) => self.names.new_place(&package.path, member)?.map(|place| place.package),
            None => self.names.new_package(&package.path)?,
        };
        let name = match (new, package.name) {
            (Some(new), _) => self.names.add_package(&new),
            (None, Some(old)) => old,
            (None, None) => self.names.add_package(&package.path),
        };
        self.out.extend(package.tags);
        write_natural(&mut self.out, name);
        self.cursor = self.at(package.end)?;
        Ok(())
    }

    fn at(&self, address: usize) -> Result<Cursor<'c>> {
        let mut cursor = Cursor::new(self.trees);
        cursor.take(address)?;
        Ok(cursor)
    }

    fn package_at(&self, address: usize, depth: usize) -> Result<Option<Package>> {
        if depth > MAX_NESTING {
            return Ok(None);
        }
        let cursor = &mut self.at(address)?;
        Ok(match cursor.u8()? {
            tag @ (TERM_PACKAGE | TYPE_PACKAGE) => {
                let name = read_natural(cursor)?;
                let tags = if tag == TERM_PACKAGE { &[TERM_PACKAGE] } else { &[TYPE_PACKAGE] };
                let path = self.names.package(name)?.to_owned();
                Some(Package { path, name: Some(name), tags, end: cursor.position() })
            }
            SHARED_TERM | SHARED_TYPE => {
                let shared = self.package_at(read_natural(cursor)?, depth + 1)?;
                shared.map(|package| Package { end: cursor.position(), ..package })
            }
            THIS => {
                let class = self.package_at(cursor.position(), depth + 1)?;
                class.map(|package| Package { tags: &[THIS, TYPE_PACKAGE], ..package })
            }
            SELECT => self.selected_package(address, depth)?,
            _ => None,
        })
    }

    /// The source's `a.b.c` is a chain of selections, which does not tell a package from an object.
    fn selected_package(&self, address: usize, depth: usize) -> Result<Option<Package>> {
        let (cursor, mut selected) = (&mut self.at(address)?, Vec::new());
        while cursor.rest().first() == Some(&SELECT) && selected.len() < MAX_NESTING {
            cursor.u8()?;
            selected.push(self.names.text(read_natural(cursor)?)?);
        }
        let Some(first) = self.package_at(cursor.position(), depth + selected.len())? else { return Ok(None) };
        selected.extend(Some(first.path.as_str()).filter(|path| !path.is_empty()));
        selected.reverse();
        let path = selected.join("/");
        Ok(self.names.is_moving_package(&path)?.then_some(Package {
            path,
            name: None,
            tags: &[TERM_PACKAGE],
            end: first.end,
        }))
    }

    /// The name of the class or object that is defined there, if one is.
    fn name_defined_at(&self, address: usize) -> Result<Option<usize>> {
        let cursor = &mut self.at(address)?;
        if !matches!(cursor.u8()?, VALUE | TYPE) {
            return Ok(None);
        }
        read_natural(&mut Cursor::new(read_sized(cursor)?)).map(Some)
    }

    /// Among the statements of a package clause. A file has one class and its companion, which move together.
    fn first_definition(&self, start: usize, end: usize) -> Result<Option<usize>> {
        let cursor = &mut self.at(start)?;
        while cursor.position() < end {
            if let Some(name) = self.name_defined_at(cursor.position())? {
                return Ok(Some(name));
            } else if cursor.u8()? < FIRST_WITH_LENGTH {
                break;
            }
            read_sized(cursor)?;
        }
        Ok(None)
    }
}
