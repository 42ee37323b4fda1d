//! The place where hooks go: one method, and what its slots mean to the rule.

use std::cell::Cell;
use std::rc::Rc;

use crate::Result;
use crate::classfile::descriptor::descriptor_of;
use crate::classfile::{ClassView, FieldType, Index, MemberRef, MethodType, mutf8};
use crate::code::{Coder, Local};
use crate::jvm::{Declaration, Resolved, resolve};
use crate::source::{describe_method, kotlin};
use crate::weave::probes::composed::{Composed, Omission};
use crate::weave::probes::declared::SourceSignature;
use crate::weave::probes::suspend::Suspend;
use crate::weave::{ClassPlan, Mark};

/// A method, a call or a lambda, as the method that hooks are put into.
pub struct Joint<'j> {
    /// The position of that method.
    pub method: usize,
    /// What the rule selected, which `site` names.
    pub member: MemberRef<'j>,
    /// The member's name as probes show it, which for a Kotlin function may be without its mangling.
    shown_name: &'j [u8],
    /// The position of the method that holds the call or the lambda.
    pub caller: Option<usize>,
    pub receiver: Option<Slot<'j>>,
    /// As the source has them: with no captured value, no continuation and nothing of Compose's.
    pub arguments: Vec<Slot<'j>>,
    pub result: FieldType<'j>,
    pub suspend: Option<Suspend>,
    pub is_composable: bool,
    pub omissions: &'j [Omission],
    /// Whether it ends when the future that the method returns completes, and `result` is the type of that value.
    pub is_async: bool,
    /// Tells this action from the method's others.
    pub key: &'j str,
    /// Where the pool holds the text of `site`, once a hook has taken that.
    site: Cell<Option<Index>>,
}

/// A local that holds the receiver or an argument on entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot<'j> {
    pub local: Local,
    pub declared: FieldType<'j>,
}

/// Visits the joints of one action in one class.
pub struct Joints<'w, 'a> {
    key: String,
    mark: Mark,
    /// The descriptor of the class.
    this: Rc<[u8]>,
    weave: &'w mut dyn FnMut(&mut ClassPlan<'a>, &Joint<'_>) -> Result<()>,
}

impl<'w, 'a> Joints<'w, 'a> {
    /// `key` tells this action from a method's others.
    pub fn new(
        class: &ClassView<'_>,
        key: String,
        weave: &'w mut dyn FnMut(&mut ClassPlan<'a>, &Joint<'_>) -> Result<()>,
    ) -> Self {
        Self { mark: Mark::new(&key), key, this: descriptor_of(class.name).into(), weave }
    }

    /// Visits the code of the method that is declared at this position.
    pub fn method(&mut self, plan: &mut ClassPlan<'a>, declaration: usize) -> Result<()> {
        let Some(method) = plan.subject.implementation(declaration) else { return Ok(()) };
        if !self.is_due(plan, method) {
            return Ok(());
        }
        let (class, declared) = (plan.class, SourceSignature::of(plan.subject, method)?);
        let (member, this) = (&class.methods[declaration], Rc::clone(&self.this));
        let (name, descriptor) = (member.name, member.descriptor);
        let receiver = match member.is_static() {
            true => declared.method_type.parameters().next().filter(|_| declared.takes_receiver),
            false => Some(FieldType::parse(&this)?),
        };
        let joint = Joint {
            method,
            member: MemberRef { owner: class.name, name, descriptor, is_interface: class.is_interface() },
            shown_name: if method == declaration {
                declared.name
            } else {
                SourceSignature::of(plan.subject, declaration)?.name
            },
            caller: None,
            receiver: receiver.map(|declared| Slot { local: Local::THIS, declared }),
            arguments: declared.locals().map(|(local, declared)| Slot { local, declared }).collect(),
            result: declared.method_type.result(),
            suspend: declared.suspend,
            is_composable: declared.composed.added > 0,
            omissions: &declared.composed.omissions,
            is_async: false,
            key: "",
            site: Cell::default(),
        };
        self.visit(plan, joint)
    }

    /// Whether the method stays in the class and has not had this action, in this run or an earlier one.
    fn is_due(&self, plan: &ClassPlan<'_>, method: usize) -> bool {
        !plan.removals.methods.contains(&method) && !plan.has_mark(method, &self.mark)
    }

    pub fn visit(&mut self, plan: &mut ClassPlan<'a>, joint: Joint<'_>) -> Result<()> {
        if !self.is_due(plan, joint.method) {
            return Ok(());
        }
        plan.add_mark(joint.method, &self.mark);
        (self.weave)(plan, &Joint { key: &self.key, ..joint })
    }
}

impl<'j> Joint<'j> {
    /// A joint with no receiver, whose method passes the last `count` of its parameters on to `member` or a lambda.
    pub fn passing_on(
        (method, is_static, descriptor): (usize, bool, &'j [u8]),
        count: usize,
        member: MemberRef<'j>,
        caller: usize,
    ) -> Result<Self> {
        let method_type = MethodType::parse(descriptor)?;
        let slots = Local::parameters(method_type, is_static).map(|(local, declared)| Slot { local, declared });
        let mut arguments = Vec::from_iter(slots);
        arguments.drain(..arguments.len().saturating_sub(count));
        // Whoever gets the continuation hands the outcome straight to it, as a tail callee does.
        let continuation = arguments.pop_if(|_| kotlin::is_suspend(descriptor));
        let suspend = continuation.map(|slot| Suspend::TailCall { continuation: slot.local });
        let result = method_type.result();
        Ok(Self {
            method,
            member,
            shown_name: member.name,
            caller: Some(caller),
            receiver: None,
            arguments,
            result,
            suspend,
            is_composable: false,
            omissions: &[],
            is_async: false,
            key: "",
            site: Cell::default(),
        })
    }

    /// Leaves out of the arguments what Compose has added, if anything.
    pub fn set_composed(&mut self, composed: &'j Composed) {
        self.arguments.truncate(self.arguments.len().saturating_sub(composed.added));
        self.is_composable = composed.added > 0;
        self.omissions = &composed.omissions;
    }

    pub fn of_future_value(&self) -> Self {
        Self {
            arguments: self.arguments.clone(),
            result: FieldType::OBJECT,
            is_async: true,
            site: self.site.clone(),
            ..*self
        }
    }

    pub fn is_constructor(&self) -> bool {
        self.caller.is_none() && self.member.name == b"<init>"
    }

    /// Pushes the member as a selector.
    pub fn push_site(&self, code: &mut Coder<'_, '_>) {
        let string = self.site.get().unwrap_or_else(|| {
            let site = describe_method(self.member.owner, self.shown_name, self.member.descriptor);
            code.pool.add_string(&mutf8::encode(&site))
        });
        self.site.set(Some(string));
        code.constant_at(string);
    }

    /// Lets `read` see the class that declares the member, and its position there; `None` if that cannot be found.
    pub fn declaration<T>(
        &self,
        plan: &ClassPlan<'_>,
        read: impl FnOnce(&ClassView<'_>, usize) -> Result<T>,
    ) -> Result<Option<T>> {
        let MemberRef { owner, name, descriptor, .. } = self.member;
        if let Some(method) = plan.class.find_method(name, descriptor).filter(|_| owner == plan.class.name) {
            return read(plan.class, method).map(Some);
        }
        let Resolved::Found(Declaration { owner, .. }) = resolve(plan.lookup, owner, self.member.into())? else {
            return Ok(None);
        };
        let Some(bytes) = plan.lookup.class(&owner.name)? else { return Ok(None) };
        let class = ClassView::parse(&bytes)?;
        class.find_method(name, descriptor).map(|method| read(&class, method)).transpose()
    }
}
