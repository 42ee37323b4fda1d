//! MatchedUse sites: the places in code that call a method, make an object, or read or write a field.

use super::Target;
use crate::classfile::tables::BootstrapMethod;
use crate::classfile::{ClassView, Constant, Constants, Flags, Index, Instruction, MemberRef, handle, op};
use crate::{Error, Result};

/// One use of a member.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    /// The method whose code holds it.
    pub method: usize,
    /// The instruction's offset; for the making of an object, that of the constructor's call.
    pub offset: u32,
    /// What it does to the member.
    pub kind: SiteKind,
    /// How the code expresses it.
    pub form: SiteForm,
    /// Where the pool holds the member, as the code names it.
    pub reference: Index,
    /// The kind of method handle that would do the same (JVMS 5.4.3.5).
    pub reference_kind: u8,
    /// The class that declares the member, if it can be found.
    pub declaring: Option<Box<[u8]>>,
}

/// What a use does to its member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SiteKind {
    /// Calls a method.
    Call,
    /// Runs a constructor.
    New,
    /// Reads a field.
    Read,
    /// Writes a field.
    Write,
}

/// How code expresses a use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SiteForm {
    /// An invoke or field instruction.
    Instruction,
    /// A constructor's `super(...)`.
    SuperConstructor,
    /// A method handle that `ldc` loads.
    LoadedHandle,
    /// A method handle that is passed to a bootstrap method, as for a method reference.
    BootstrapArgument {
        /// The row of `BootstrapMethods`.
        bootstrap: u16,
        /// The position among its arguments.
        argument: usize,
    },
}

impl SiteKind {
    /// The target that selects such uses.
    pub fn target(self) -> Target {
        match self {
            Self::Call => Target::Call,
            Self::New => Target::New,
            Self::Read => Target::Read,
            Self::Write => Target::Write,
        }
    }
}

impl Site {
    /// The member as the code names it.
    pub fn member<'p>(&self, pool: &'p impl Constants) -> Result<MemberRef<'p>> {
        pool.member(self.reference)
    }
}

/// Every use of the pool's members that `is_wanted` picks, in order. `declaring` is left empty.
pub(crate) fn find(class: &ClassView<'_>, is_wanted: impl Fn(Index) -> bool) -> Result<Vec<Site>> {
    let mut finder =
        SiteFinder { class, is_wanted, rows: class.bootstrap_methods()?, place: (0, 0), sites: Vec::new() };
    for (index, method) in class.methods.iter().enumerate() {
        // A bridge continues a call that has its own site.
        let Some(code) = class.code(method)?.filter(|_| !method.access.has(Flags::BRIDGE)) else { continue };
        let mut under_construction = Vec::new();
        for instruction in code.instructions() {
            let (offset, instruction) = instruction?;
            finder.place = (index, offset.0);
            match instruction {
                Instruction::Type(op::NEW, made) if method.is_constructor() => {
                    under_construction.push(class.pool.class_name(made)?);
                }
                Instruction::Invoke(op::INVOKESPECIAL, member) if class.pool.signature(member)?.0 == b"<init>" => {
                    let owner = class.pool.member(member)?.owner;
                    let made = under_construction.iter().rposition(|&made| made == owner);
                    if made.map(|at| under_construction.remove(at)).is_some() || !method.is_constructor() {
                        finder.add(SiteForm::Instruction, handle::NEW_INVOKE_SPECIAL, member);
                    } else if owner != class.name {
                        finder.add(SiteForm::SuperConstructor, handle::NEW_INVOKE_SPECIAL, member);
                    }
                }
                other => finder.visit(&other)?,
            }
        }
    }
    Ok(finder.sites)
}

struct SiteFinder<'a, F> {
    class: &'a ClassView<'a>,
    is_wanted: F,
    rows: Vec<BootstrapMethod>,
    /// The method and offset of the current instruction.
    place: (usize, u32),
    sites: Vec<Site>,
}

impl<F: Fn(Index) -> bool> SiteFinder<'_, F> {
    fn visit(&mut self, instruction: &Instruction) -> Result<()> {
        let (reference_kind, member) = match *instruction {
            Instruction::Field(op::GETFIELD, member) => (handle::GET_FIELD, member),
            Instruction::Field(op::GETSTATIC, member) => (handle::GET_STATIC, member),
            Instruction::Field(op::PUTFIELD, member) => (handle::PUT_FIELD, member),
            Instruction::Field(_, member) => (handle::PUT_STATIC, member),
            Instruction::Invoke(op::INVOKEVIRTUAL, member) => (handle::INVOKE_VIRTUAL, member),
            Instruction::Invoke(op::INVOKESTATIC, member) => (handle::INVOKE_STATIC, member),
            Instruction::Invoke(_, member) => (handle::INVOKE_SPECIAL, member),
            Instruction::InvokeInterface(member, _) => (handle::INVOKE_INTERFACE, member),
            Instruction::Constant(index) | Instruction::WideConstant(index) | Instruction::InvokeDynamic(index) => {
                return self.visit_constant(index);
            }
            _ => return Ok(()),
        };
        self.add(SiteForm::Instruction, reference_kind, member);
        Ok(())
    }

    /// Finds the handles that a constant is or is computed from, through any nested dynamic constants.
    fn visit_constant(&mut self, constant: Index) -> Result<()> {
        let pool = &self.class.pool;
        let mut bootstraps = match pool.get(constant)? {
            Constant::MethodHandle { kind, member } => {
                self.add(SiteForm::LoadedHandle, kind, member);
                return Ok(());
            }
            Constant::Dynamic { bootstrap, .. } | Constant::InvokeDynamic { bootstrap, .. } => vec![bootstrap],
            _ => return Ok(()),
        };
        let (mut next, mut nested) = (0, foldhash::HashSet::default());
        while let Some(&bootstrap) = bootstraps.get(next) {
            let row = self.rows.get(usize::from(bootstrap));
            let row = row.ok_or_else(|| Error::malformed(format!("there is no bootstrap method {bootstrap}")))?;
            for (argument, index) in row.arguments.clone().into_iter().enumerate() {
                match pool.get(index)? {
                    Constant::MethodHandle { kind, member } => {
                        self.add(SiteForm::BootstrapArgument { bootstrap, argument }, kind, member);
                    }
                    Constant::Dynamic { bootstrap, .. } if bootstrap != bootstraps[0] && nested.insert(bootstrap) => {
                        bootstraps.push(bootstrap)
                    }
                    _ => {}
                }
            }
            next += 1;
        }
        Ok(())
    }

    fn add(&mut self, form: SiteForm, reference_kind: u8, reference: Index) {
        let kind = match reference_kind {
            handle::GET_FIELD | handle::GET_STATIC => SiteKind::Read,
            handle::PUT_FIELD | handle::PUT_STATIC => SiteKind::Write,
            handle::NEW_INVOKE_SPECIAL => SiteKind::New,
            _ => SiteKind::Call,
        };
        if (self.is_wanted)(reference) {
            let (method, offset) = self.place;
            self.sites.push(Site { method, offset, kind, form, reference, reference_kind, declaring: None });
        }
    }
}
