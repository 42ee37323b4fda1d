//! A method as its source declares it, which is how probes name it and what they show of it.

use std::borrow::Cow;

use super::composed::Composed;
use super::suspend::{Suspend, variable_names};
use crate::Result;
use crate::classfile::{ClassView, Constant, Constants, Cursor, FieldType, Index, Member, MemberRef, MethodType};
use crate::code::{Coder, Local};
use crate::jvm::{OBJECT, Resolved, resolve};
use crate::select::Site;
use crate::source::kotlin::Unsigned;
use crate::source::{Lambda, MethodRole, Subject, kotlin};

pub struct SourceSignature<'a> {
    class: &'a ClassView<'a>,
    pub member: &'a Member<'a>,
    /// Without Kotlin's mangling, unless that is all that tells it from another method.
    pub name: &'a [u8],
    pub method_type: MethodType<'a>,
    pub suspend: Option<Suspend>,
    pub composed: Composed,
    /// Whether its first parameter is the receiver in the source.
    pub takes_receiver: bool,
    /// Its position, if the class came with it.
    position: Option<usize>,
    /// For what stands in for a method reference or a call: the method that makes that, and the offset there.
    pub made_at: Option<(usize, u32)>,
    /// For what stands in for a call.
    pub callee: Option<MemberRef<'a>>,
    /// The class that declares the callee.
    pub callee_class: Option<Vec<u8>>,
    /// The names of the callee's parameters, as far as its class has them.
    callee_names: Vec<Option<Vec<u8>>>,
}

pub struct Parameter<'a> {
    pub local: Local,
    pub declared: FieldType<'a>,
    pub name: Option<Cow<'a, [u8]>>,
    /// Where the pool holds the name, if it does.
    pub name_index: Option<Index>,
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
                && subject.role(other) != MethodRole::Forwarder
        };
        let is_ambiguous = name.len() != member.name.len() && (0..class.methods.len()).any(is_namesake);
        let suspend = Suspend::of(subject, method)?;
        Ok(Self {
            class,
            member,
            name: if is_ambiguous { member.name } else { name },
            method_type: MethodType::parse(member.descriptor)?,
            suspend,
            composed: Composed::of_method(subject, method)?,
            takes_receiver: suspend.is_some() && kotlin::is_suspend_impl(member.name) || subject.takes_receiver(method),
            position: Some(method),
            made_at: None,
            callee: None,
            callee_class: None,
            callee_names: Vec::new(),
        })
    }

    /// The adapter that is being added to `class` for a method reference.
    pub fn added(class: &'a ClassView<'a>, member: &'a Member<'a>, reference: &Lambda) -> Result<Self> {
        let (method_type, made_at) =
            (MethodType::parse(member.descriptor)?, Some((reference.method, reference.offset)));
        Ok(Self {
            class,
            member,
            name: member.name,
            method_type,
            suspend: None,
            composed: Composed::default(),
            takes_receiver: false,
            position: None,
            made_at,
            callee: None,
            callee_class: None,
            callee_names: Vec::new(),
        })
    }

    /// The method `member` that is being added to hold the call at `site`. It takes the receiver, if any, first.
    pub fn of_call(subject: &Subject<'a>, member: &'a Member<'a>, site: &Site) -> Result<Self> {
        let (class, method_type) = (subject.class, MethodType::parse(member.descriptor)?);
        let callee = site.member(&class.pool)?;
        let last =
            Local::parameters(method_type, member.is_static()).last().filter(|_| kotlin::is_suspend(member.descriptor));
        let callee_class = site.declaring.as_deref().unwrap_or(callee.owner);
        let callee_names = subject.visit(callee_class, |declaring| {
            let Some(method) = declaring.class.find_method(callee.name, callee.descriptor) else {
                return Ok(Vec::new());
            };
            let parameters = SourceSignature::of(declaring, method)?.parameters();
            Ok(parameters.into_iter().map(|parameter| parameter.name.map(Cow::into_owned)).collect())
        });
        Ok(Self {
            class,
            member,
            name: callee.name,
            method_type,
            // The callee hands the outcome straight to the continuation, as a tail callee does.
            suspend: last.map(|(continuation, _)| Suspend::TailCall { continuation }),
            composed: Composed::of_call(subject, site, member.descriptor, member.is_static())?,
            takes_receiver: callee.descriptor != member.descriptor,
            position: None,
            made_at: Some((site.method, site.offset)),
            callee: Some(MemberRef {
                owner: if callee.owner.starts_with(b"[") { OBJECT } else { callee.owner },
                ..callee
            }),
            callee_class: Some(callee_class.to_vec()),
            callee_names: callee_names?.unwrap_or_default(),
        })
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
        let name = if self.callee.is_some() { self.name } else { subject.source_name(subject.host(holder)?) };
        let place = [name, b"/", file, format!(":{line}").as_bytes()].concat();
        Ok((place.len() <= usize::from(u16::MAX)).then_some(place))
    }

    /// Pushes the class's internal name.
    pub fn push_owner(&self, code: &mut Coder<'_, '_>) {
        match (self.callee, self.class.pool.get(self.class.this_class)) {
            (Some(callee), _) => code.string(callee.owner),
            (_, Ok(Constant::Class(name))) => code.string_at(name),
            _ => code.string(self.class.name),
        };
    }

    /// Pushes the class's internal name and the method's name. The pool nearly always has that text already.
    pub fn push_names(&self, code: &mut Coder<'_, '_>) {
        self.push_owner(code);
        if self.name.len() == self.member.name.len() && self.callee.is_none() {
            code.string_at(self.member.name_index);
        } else {
            code.string(self.name);
        }
    }

    /// Pushes the names, then a descriptor of the declared parameters.
    pub fn push_signature(&self, code: &mut Coder<'_, '_>) {
        self.push_names(code);
        let has_added = self.composed.added > 0 || !matches!(self.suspend, None | Some(Suspend::Lambda { .. }));
        if let Some(callee) = self.callee.filter(|_| !has_added) {
            code.string(callee.descriptor);
        } else if !has_added && !self.takes_receiver {
            code.string_at(self.member.descriptor_index);
        } else {
            let types: Vec<_> = self.locals().flat_map(|(_, declared)| declared.bytes()).copied().collect();
            code.string(&[b"(", &types[..], b")"].concat());
        }
    }

    /// Without a receiver that comes first, and without a continuation or what Compose adds.
    pub fn locals(&self) -> impl Iterator<Item = (Local, FieldType<'a>)> + use<'a> {
        let all = Local::parameters(self.method_type, self.member.is_static());
        let count = all.clone().count() - usize::from(self.suspend.is_some()) - self.composed.added;
        all.take(count).skip(self.takes_receiver.into())
    }

    /// The parameters that are unsigned numbers in Kotlin, or arrays of them, and whether the result is.
    pub fn unsigned_values(&self, subject: &Subject<'_>) -> Result<(Vec<Local>, bool)> {
        let unsigned = match (self.position, self.callee) {
            (Some(method), _) => subject.unsigned_values(method),
            (_, Some(callee)) => {
                in_kotlin_declaration(subject, callee, |declaring, it| Ok(declaring.unsigned_values(it)))?
                    .unwrap_or_default()
            }
            _ => Unsigned::default(),
        };
        let skipped = usize::from(self.callee.is_some() && self.takes_receiver);
        let locals = Local::parameters(self.method_type, self.member.is_static()).skip(skipped).enumerate();
        let locals = locals.filter(|(position, _)| unsigned.parameters.contains(position));
        Ok((locals.map(|(_, (local, _))| local).collect(), unsigned.result))
    }

    /// The JVM does not check debug information, so a table that is malformed only gives no names.
    pub fn parameters(&self) -> Vec<Parameter<'a>> {
        let mut names = self.listed_names().unwrap_or_default();
        names.extend(variable_names(self.class, self.member).unwrap_or_default());
        let parameter = |(position, (local, declared)): (usize, (Local, _))| {
            let mut own = names.iter().filter(|(slot, _)| *slot == local.slot);
            let own = own.find_map(|&(_, index)| Some((index, self.class.pool.utf8(index).ok()?)));
            let of_callee = || self.callee_names.get(position)?.clone().map(Cow::Owned);
            let name = own.map(|(_, name)| Cow::Borrowed(name)).or_else(of_callee);
            Parameter { local, declared, name, name_index: own.map(|(index, _)| index) }
        };
        self.locals().enumerate().map(parameter).collect()
    }

    /// Whether the compiler was asked to keep the names of variables or parameters.
    pub fn has_debug_names(&self) -> bool {
        let has_names = |member| variable_names(self.class, member).is_some();
        self.callee.is_none() && (self.listed_names().is_some() || self.class.methods.iter().any(has_names))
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

/// Lets `ask` see the class that declares `method` and its position there, if that class is there and is Kotlin's.
pub fn in_kotlin_declaration<T>(
    subject: &Subject<'_>,
    method: MemberRef<'_>,
    ask: impl FnOnce(&Subject<'_>, usize) -> Result<T>,
) -> Result<Option<T>> {
    // Java sees no more than the descriptor says, but for what it must do to call a suspend function.
    if !subject.is_kotlin() && !kotlin::is_suspend(method.descriptor) || method.owner.starts_with(b"java/") {
        return Ok(None);
    }
    let position = |class: &ClassView<'_>| class.find_method(method.name, method.descriptor);
    let in_class = |it: &Subject<'_>| position(it.class).filter(|_| it.is_kotlin()).map(|at| ask(it, at)).transpose();
    if method.owner == subject.class.name && position(subject.class).is_some() {
        return in_class(subject);
    }
    let Resolved::Found(found) = resolve(subject.lookup, method.owner, method.into())? else { return Ok(None) };
    Ok(subject.visit(&found.owner.name, in_class)?.flatten())
}
