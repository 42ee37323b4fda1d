//! Keeps a serialisable class's default `serialVersionUID` when edits would move it
//! (Java Object Serialization Specification, 4.6).

use super::{ClassEdit, MemberEdit};
use crate::classfile::tables::{InnerClass, rows};
use crate::classfile::{ClassView, Constant, Constants, Flags, Member, Put};
use crate::jvm::{Lookup, Truth};
use crate::{Error, Result};

const FIELD: &[u8] = b"serialVersionUID";

impl ClassEdit<'_> {
    /// Whether all that the default id is made of is plainly as in `original`. This is much quicker to tell than the id.
    pub(crate) fn declares_the_same_as(&self, original: &ClassView<'_>) -> bool {
        let same_members = |edited: &[MemberEdit<'_>], original: &[Member<'_>]| {
            let edited = edited.iter().map(|it| (it.access, it.name, it.descriptor));
            edited.eq(original.iter().map(|it| (it.access, it.name_index, it.descriptor_index)))
        };
        (self.access, self.this_class, &self.interfaces) == (original.access, original.this_class, &original.interfaces)
            && same_members(&self.fields, &original.fields)
            && same_members(&self.methods, &original.methods)
            && self.attributes.get(&self.pool, "InnerClasses").map(|data| &**data) == original.attribute("InnerClasses")
    }

    /// Declares the id that `original` has by default, if this class would otherwise get another.
    pub(crate) fn keep_serial_id(&mut self, original: &ClassEdit<'_>, lookup: &Lookup<'_>) -> Result<()> {
        let declares_id =
            |class: &ClassEdit<'_>| class.id_field().is_some_and(|flags| flags.only(CONSTANT) == CONSTANT);
        if declares_id(original) && self.id_field().is_some() && !declares_id(self) {
            return Err(Error::refused(
                "serialVersionUID must stay static and final, or objects that were serialised earlier could not be \
                 read",
            ));
        }
        if declares_id(original) || original.has_fixed_id()? {
            return Ok(());
        }
        let shape = original.shape()?;
        if shape == self.shape()? || !original.may_be_serializable(lookup)? {
            return Ok(());
        }
        if self.id_field().is_some() {
            return Err(Error::refused(
                "the change would alter the class's default serialVersionUID, and the old value cannot be kept, \
                 because the class already has a field of that name",
            ));
        }
        let digest = sha1_smol::Sha1::from(shape).digest().bytes();
        let id = self.pool.add(Constant::Long(i64::from_le_bytes(std::array::from_fn(|i| digest[i]))));
        let mut field = MemberEdit::new(&mut self.pool, CONSTANT | Flags::PRIVATE | Flags::SYNTHETIC, FIELD, b"J");
        field.attributes.set(&mut self.pool, "ConstantValue", id.0.to_be_bytes().to_vec());
        self.fields.push(field);
        Ok(())
    }

    fn id_field(&self) -> Option<Flags> {
        self.fields
            .iter()
            .find(|field| self.pool.utf8(field.name).is_ok_and(|name| name == FIELD))
            .map(|field| field.access)
    }

    /// Enums and records have the id 0, and no instance has an interface as its class.
    fn has_fixed_id(&self) -> Result<bool> {
        let is_record =
            self.super_class.some().map(|class| self.pool.class_name(class)).transpose()? == Some(b"java/lang/Record");
        Ok(is_record || self.access.has(Flags::ENUM | Flags::INTERFACE))
    }

    /// An id does no harm to a class that is not serialisable, so a missing supertype counts as "may be".
    fn may_be_serializable(&self, lookup: &Lookup<'_>) -> Result<bool> {
        for parent in self.super_class.some().iter().chain(&self.interfaces) {
            if lookup.is_subtype(self.pool.class_name(*parent)?, b"java/io/Serializable")? != Truth::No {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The bytes whose hash is the default id. Modified UTF-8 sorts as Java's strings do, NUL aside.
    fn shape(&self) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        put_dotted(&mut out, self.name()?);
        out.put_u32(
            self.source_flags()?.only(Flags::PUBLIC | Flags::FINAL | Flags::INTERFACE | Flags::ABSTRACT).0.into(),
        );
        let mut interfaces =
            self.interfaces.iter().map(|&index| self.pool.class_name(index)).collect::<Result<Vec<_>>>()?;
        interfaces.sort_unstable();
        interfaces.into_iter().for_each(|name| put_dotted(&mut out, name));

        let mut fields = self.named(&self.fields)?;
        fields.sort_by_key(|&(name, ..)| name);
        for (name, descriptor, access) in fields {
            if !(access.has(Flags::PRIVATE) && access.has(Flags::STATIC | Flags::TRANSIENT)) {
                put_text(&mut out, name);
                out.put_u32(access.only(Flags::VISIBILITY | CONSTANT | Flags::VOLATILE | Flags::TRANSIENT).0.into());
                put_text(&mut out, descriptor);
            }
        }
        let mut methods = self.named(&self.methods)?;
        methods.sort_by_key(|&(name, descriptor, _)| (name != b"<clinit>", name != b"<init>", name, descriptor));
        let counted =
            Flags::VISIBILITY | CONSTANT | Flags::SYNCHRONIZED | Flags::NATIVE | Flags::ABSTRACT | Flags::STRICT;
        for (name, descriptor, access) in methods {
            let access = if name == b"<clinit>" { Flags::STATIC } else { access.only(counted) };
            if !access.has(Flags::PRIVATE) {
                put_text(&mut out, name);
                out.put_u32(access.0.into());
                put_dotted(&mut out, descriptor);
            }
        }
        Ok(out)
    }

    /// The flags that reflection gives: for a nested class, those of its `InnerClasses` row.
    fn source_flags(&self) -> Result<Flags> {
        let name = self.name()?;
        let table = rows(self.attributes.get(&self.pool, "InnerClasses").map(|data| &**data), InnerClass::read)?;
        let own = table.iter().find(|row| self.pool.class_name(row.class).is_ok_and(|inner| inner == name));
        Ok(own.map_or(self.access, |row| row.access))
    }

    fn named(&self, members: &[MemberEdit<'_>]) -> Result<Vec<Named<'_>>> {
        members.iter().map(|it| Ok((self.pool.utf8(it.name)?, self.pool.utf8(it.descriptor)?, it.access))).collect()
    }
}

/// A member's name, descriptor and flags.
type Named<'p> = (&'p [u8], &'p [u8], Flags);

const CONSTANT: Flags = Flags::STATIC.with(Flags::FINAL);

fn put_text(out: &mut Vec<u8>, text: &[u8]) {
    out.put_u16(text.len() as u16);
    out.extend_from_slice(text);
}

fn put_dotted(out: &mut Vec<u8>, text: &[u8]) {
    out.put_u16(text.len() as u16);
    out.extend(text.iter().map(|&byte| if byte == b'/' { b'.' } else { byte }));
}
