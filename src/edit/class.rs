//! A class as a tree that can be changed freely and written.

use super::{AttributeList, MethodEdit};
use crate::analysis::Computer;
use crate::classfile::tables::{BootstrapMethod, rows};
use crate::classfile::view::MAGIC;
use crate::classfile::{ClassView, Code, Constants, Flags, Index, Member, Put, Version};
use crate::code::{Body, Encoded, MethodHead, PoolBuilder};
use crate::jvm::Classes;
use crate::{Result, analysis};

/// An editable class. Written with no edits, it gives the bytes that it was read from.
#[derive(Clone, Debug)]
pub struct ClassEdit<'a> {
    /// The format's version.
    pub version: Version,
    /// The constants.
    pub pool: PoolBuilder<'a>,
    /// The class's flags.
    pub access: Flags,
    /// Where the pool holds this class.
    pub this_class: Index,
    /// Where the pool holds the superclass.
    pub super_class: Index,
    /// Where the pool holds the direct superinterfaces.
    pub interfaces: Vec<Index>,
    /// The fields.
    pub fields: Vec<MemberEdit<'a>>,
    /// The methods.
    pub methods: Vec<MemberEdit<'a>>,
    /// The class's attributes.
    pub attributes: AttributeList<'a>,
    has_frames: bool,
}

/// An editable field or method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MemberEdit<'a> {
    /// Its flags.
    pub access: Flags,
    /// Where the pool holds its name.
    pub name: Index,
    /// Where the pool holds its descriptor.
    pub descriptor: Index,
    /// Its attributes, a method's `Code` among them.
    pub attributes: AttributeList<'a>,
}

/// What became of a method's code.
pub(crate) struct Written {
    /// The size of the instructions.
    pub length: usize,
    /// The names of attributes that may hold offsets and that could not be moved with the code.
    pub dropped_attributes: Vec<Index>,
}

impl<'a> MemberEdit<'a> {
    /// A member with no attributes. The name and descriptor are modified UTF-8.
    pub fn new(pool: &mut PoolBuilder<'_>, access: Flags, name: &[u8], descriptor: &[u8]) -> Self {
        Self {
            access,
            name: pool.add_utf8(name),
            descriptor: pool.add_utf8(descriptor),
            attributes: AttributeList::default(),
        }
    }

    pub(crate) fn is_same_as(&self, original: &Member<'_>) -> bool {
        (self.access, self.name, self.descriptor) == (original.access, original.name_index, original.descriptor_index)
            && self.attributes.is_same_as(original.attributes)
    }

    fn of(member: &Member<'a>) -> Self {
        let attributes = AttributeList::of(member.attributes);
        Self { access: member.access, name: member.name_index, descriptor: member.descriptor_index, attributes }
    }
}

impl<'a> ClassEdit<'a> {
    /// Starts from an existing class.
    pub fn of(class: &'a ClassView<'a>) -> Self {
        Self {
            version: class.version,
            pool: PoolBuilder::extending(&class.pool),
            access: class.access,
            this_class: class.this_class,
            super_class: class.super_class,
            interfaces: class.interfaces.clone(),
            fields: class.fields.iter().map(MemberEdit::of).collect(),
            methods: class.methods.iter().map(MemberEdit::of).collect(),
            attributes: AttributeList::of(class.attributes),
            has_frames: class.version >= Version::JAVA_7 || (class.version >= Version::JAVA_6 && has_any_frame(class)),
        }
    }

    /// Starts a class that has no members. The names are internal names.
    pub fn new(version: Version, access: Flags, name: &[u8], super_name: &[u8]) -> Self {
        let mut pool = PoolBuilder::empty();
        let (this_class, super_class) = (pool.add_class(name), pool.add_class(super_name));
        let (interfaces, fields, methods, attributes) = Default::default();
        let has_frames = version >= Version::JAVA_6;
        Self { version, pool, access, this_class, super_class, interfaces, fields, methods, attributes, has_frames }
    }

    /// The class's internal name.
    pub fn name(&self) -> Result<&[u8]> {
        self.pool.class_name(self.this_class)
    }

    /// Whether nothing differs from `original` but constants that were added and never used.
    pub(crate) fn is_same_as(&self, original: &ClassView<'_>) -> bool {
        let same_members = |edited: &[MemberEdit<'_>], original: &[Member<'_>]| {
            edited.len() == original.len()
                && edited.iter().zip(original).all(|(edited, original)| edited.is_same_as(original))
        };
        (self.version, self.access) == (original.version, original.access)
            && (self.this_class, self.super_class) == (original.this_class, original.super_class)
            && self.interfaces == original.interfaces
            && same_members(&self.fields, &original.fields)
            && same_members(&self.methods, &original.methods)
            && self.attributes.is_same_as(original.attributes)
    }

    pub(crate) fn method_head(&self, method: usize) -> Result<MethodHead> {
        let method = &self.methods[method];
        let name = self.pool.utf8(method.name)?;
        Ok(MethodHead {
            class: self.this_class,
            descriptor: method.descriptor,
            is_static: method.access.has(Flags::STATIC) || name == b"<clinit>",
            calls_super: name == b"<init>" && self.super_class != Index::NONE,
            has_frames: self.has_frames,
        })
    }

    /// The code of the method at this position, to be edited and given to [`set_code`](Self::set_code).
    /// A method with no code gives an empty body, with a local for each parameter.
    pub fn code(&mut self, method: usize) -> Result<MethodEdit<'a>> {
        let head = self.method_head(method)?;
        match self.methods[method].attributes.get(&self.pool, "Code") {
            Some(data) => MethodEdit::stored(head, data.clone()),
            None => Ok(MethodEdit::decoded(head, Body::empty(&head, &self.pool)?)),
        }
    }

    /// Replaces the code of the method at this position. After an error the method is as it was.
    ///
    /// The method's frames are kept and patched, which is right after advice and [`Body::replace`]. After any other
    /// edit, use [`set_computed_code`](Self::set_computed_code).
    pub fn set_code(&mut self, method: usize, code: MethodEdit<'_>) -> Result<()> {
        self.write_code(method, &code, None).map(drop)
    }

    /// Gives the method at this position code that comes from another class. Frames are computed with `classes` if this
    /// class needs them and `body` has none, or if `is_stale` says that its own no longer hold.
    pub(crate) fn set_body(
        &mut self,
        method: usize,
        mut body: Body,
        is_stale: bool,
        classes: &dyn Classes,
    ) -> Result<()> {
        let must_compute = self.has_frames && (is_stale || body.frames.is_none());
        body.frames = self.has_frames.then(|| body.frames.take().unwrap_or_default());
        let code = MethodEdit::decoded(self.method_head(method)?, body);
        let mut computer = must_compute.then(|| self.frame_computer(classes)).transpose()?;
        self.write_code(method, &code, computer.as_mut()).map(drop)
    }

    /// With a `computer` the frames are computed, and without one they are patched.
    pub(crate) fn write_code(
        &mut self,
        method: usize,
        code: &MethodEdit<'_>,
        computer: Option<&mut Computer<'_>>,
    ) -> Result<Written> {
        let Encoded { mut data, unframed, dropped_attributes } = code.encode(&mut self.pool)?;
        self.pool.check_room()?;
        if let Some(computer) = computer {
            data = computer.compute(&data, &self.method_head(method)?, &mut self.pool)?.unwrap_or(data);
        } else if !unframed.is_empty() {
            data = analysis::infer(&data, &unframed, &self.method_head(method)?, &mut self.pool)?;
        }
        self.pool.check_room()?;
        let (_, length) = Code::sizes(&data)?;
        self.methods[method].attributes.set(&mut self.pool, "Code", data);
        Ok(Written { length, dropped_attributes })
    }

    /// Adds a row to `BootstrapMethods` (JVMS 4.7.23), and returns its number.
    pub fn add_bootstrap_method(&mut self, handle: Index, arguments: Vec<Index>) -> Result<u16> {
        let table = self.attributes.get(&self.pool, "BootstrapMethods").map(|data| &**data);
        let mut all = rows(table, BootstrapMethod::read)?;
        all.push(BootstrapMethod { handle, arguments });
        self.attributes.set(&mut self.pool, "BootstrapMethods", BootstrapMethod::write_all(&all)?);
        Ok((all.len() - 1) as u16)
    }

    /// The class file. It fails if the edits have passed a limit of the format.
    pub fn write(&self) -> Result<Vec<u8>> {
        let members = self.fields.iter().chain(&self.methods).map(|member| 6 + member.attributes.size()).sum::<usize>();
        let mut out =
            Vec::with_capacity(20 + self.pool.size() + 2 * self.interfaces.len() + members + self.attributes.size());
        out.extend_from_slice(&MAGIC);
        out.put_u16(self.version.minor);
        out.put_u16(self.version.major);
        self.pool.write(&mut out)?;
        [self.access.0, self.this_class.0, self.super_class.0].into_iter().for_each(|word| out.put_u16(word));
        out.put_count(self.interfaces.len(), "interfaces")?;
        self.interfaces.iter().for_each(|interface| out.put_u16(interface.0));
        for (members, what) in [(&self.fields, "fields"), (&self.methods, "methods")] {
            out.put_count(members.len(), what)?;
            for member in members {
                [member.access.0, member.name.0, member.descriptor.0].into_iter().for_each(|word| out.put_u16(word));
                member.attributes.write(&mut out)?;
            }
        }
        self.attributes.write(&mut out)?;
        Ok(out)
    }
}

/// Frames are optional in a Java 6 class: one that has none gets none.
fn has_any_frame(class: &ClassView<'_>) -> bool {
    let has_table = |code: Code<'_>| code.attributes.named(&class.pool, "StackMapTable").is_some();
    class.methods.iter().any(|method| class.code(method).is_ok_and(|code| code.is_some_and(has_table)))
}
