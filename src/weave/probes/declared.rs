//! A method as its source declares it, which is how probes name it and what they show of it.

use super::suspend::{Suspend, variable_names};
use crate::Result;
use crate::classfile::{ClassView, Constant, Constants, Cursor, FieldType, Index, Member, MethodType};
use crate::code::{Coder, Local};
use crate::source::{Lambda, Subject, kotlin};

pub struct SourceSignature<'a> {
    class: &'a ClassView<'a>,
    pub member: &'a Member<'a>,
    /// Without Kotlin's mangling, unless that is all that tells it from another method.
    pub name: &'a [u8],
    pub method_type: MethodType<'a>,
    pub suspend: Option<Suspend>,
    /// For the adapter of a method reference: the method that makes the reference, and the offset there.
    made_at: Option<(usize, u32)>,
}

pub struct Parameter<'a> {
    pub local: Local,
    pub declared: FieldType<'a>,
    /// Where the pool holds its name, if the class has one.
    pub name: Option<Index>,
}

impl<'a> SourceSignature<'a> {
    /// The method whose code is at this position.
    pub fn of(subject: &Subject<'a>, method: usize) -> Result<Self> {
        let class = subject.class;
        let member = &class.methods[method];
        let name = subject.source_name(method);
        let is_namesake = |other: usize| {
            other != method
                && class.methods[other].descriptor == member.descriptor
                && subject.source_name(other) == name
        };
        let is_ambiguous = name.len() != member.name.len() && (0..class.methods.len()).any(is_namesake);
        Ok(Self {
            class,
            member,
            name: if is_ambiguous { member.name } else { name },
            method_type: MethodType::parse(member.descriptor)?,
            suspend: Suspend::of(subject, method)?,
            made_at: None,
        })
    }

    /// The adapter that is being added to `class` for a method reference.
    pub fn added(class: &'a ClassView<'a>, member: &'a Member<'a>, reference: &Lambda) -> Result<Self> {
        let (method_type, made_at) =
            (MethodType::parse(member.descriptor)?, Some((reference.method, reference.offset)));
        Ok(Self { class, member, name: member.name, method_type, suspend: None, made_at })
    }

    /// The name of the method in whose source the code at position `method` is written, a slash, and its file and line.
    /// `None` if the class has no debug information.
    pub fn source_place(&self, subject: &Subject<'_>, method: usize) -> Result<Option<Vec<u8>>> {
        let class = self.class;
        let (holder, line) = match self.made_at {
            Some((maker, offset)) => (maker, class.source_line(&class.methods[maker], offset)),
            None => (method, class.first_line(self.member)),
        };
        let file = class
            .attribute("SourceFile")
            .and_then(|data| class.pool.utf8(Index::read(&mut Cursor::new(data)).ok()?).ok());
        let Some((file, line)) = file.zip(line) else { return Ok(None) };
        let place = [subject.source_name(subject.host(holder)?), b"/", file, format!(":{line}").as_bytes()].concat();
        Ok((place.len() <= usize::from(u16::MAX)).then_some(place))
    }

    /// Pushes the class's internal name.
    pub fn push_owner(&self, code: &mut Coder<'_, '_>) {
        match self.class.pool.get(self.class.this_class) {
            Ok(Constant::Class(name)) => code.string_at(name),
            _ => code.string(self.class.name),
        };
    }

    /// Pushes the class's internal name and the method's name. The pool nearly always has that text already.
    pub fn push_names(&self, code: &mut Coder<'_, '_>) {
        self.push_owner(code);
        if self.name.len() == self.member.name.len() {
            code.string_at(self.member.name_index);
        } else {
            code.string(self.name);
        }
    }

    /// Pushes the names, then a descriptor of the declared parameters.
    pub fn push_signature(&self, code: &mut Coder<'_, '_>) {
        self.push_names(code);
        if matches!(self.suspend, None | Some(Suspend::Lambda { .. })) {
            code.string_at(self.member.descriptor_index);
        } else {
            let types: Vec<_> = self.locals().flat_map(|(_, declared)| declared.bytes()).copied().collect();
            code.string(&[b"(", &types[..], b")"].concat());
        }
    }

    /// Without a suspend function's continuation, or the receiver that `$suspendImpl` takes first.
    pub fn locals(&self) -> impl Iterator<Item = (Local, FieldType<'a>)> + use<'a> {
        let all = Local::parameters(self.method_type, self.member.is_static());
        let count = all.clone().count() - usize::from(self.suspend.is_some());
        all.take(count).skip(usize::from(self.suspend.is_some() && kotlin::is_suspend_impl(self.member.name)))
    }

    /// The JVM does not check debug information, so a table that is malformed only gives no names.
    pub fn parameters(&self) -> Vec<Parameter<'a>> {
        let mut names = self.listed_names().unwrap_or_default();
        names.extend(variable_names(self.class, self.member).unwrap_or_default());
        names.retain(|&(_, name)| self.class.pool.utf8(name).is_ok());
        let name_at = |slot| names.iter().find(|(named, _)| *named == slot).map(|(_, name)| *name);
        self.locals().map(|(local, declared)| Parameter { local, declared, name: name_at(local.slot) }).collect()
    }

    /// Whether the compiler was asked to keep the names of variables or parameters.
    pub fn has_debug_names(&self) -> bool {
        let has_names = |member| variable_names(self.class, member).is_some();
        self.listed_names().is_some() || self.class.methods.iter().any(has_names)
    }

    /// Each slot's name in `MethodParameters` (JVMS 4.7.24), if that lists all parameters.
    fn listed_names(&self) -> Option<Vec<(u16, Index)>> {
        let (&count, rows) = self.member.attributes.named(&self.class.pool, "MethodParameters")?.split_first()?;
        let locals = Local::parameters(self.method_type, self.member.is_static());
        let names = rows.chunks_exact(4).filter_map(|row| Index::read(&mut Cursor::new(row)).ok());
        (usize::from(count) == locals.clone().count()).then(|| locals.map(|(local, _)| local.slot).zip(names).collect())
    }

    /// Whether this is a suspend function with no result. It returns an object all the same, and not always `Unit`.
    pub fn returns_unit(&self) -> bool {
        let signature = self.member.attributes.named(&self.class.pool, "Signature");
        let signature = signature.and_then(|data| self.class.pool.utf8(Index::read(&mut Cursor::new(data)).ok()?).ok());
        signature.is_some_and(|text| text.ends_with(b"Continuation<-Lkotlin/Unit;>;)Ljava/lang/Object;"))
    }

    /// Tells one action on this method from all others that follow a suspend call.
    pub fn key(&self, action: &str) -> Vec<u8> {
        [action.as_bytes(), b" ", self.class.name, b".", self.member.name, self.member.descriptor].concat()
    }
}
