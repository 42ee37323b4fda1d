//! Checks that the code of a patch links and passes the verifier in its new home. It was compiled for another.

use super::LinkCheck;
use super::cause::describe;
use crate::Result;
use crate::classfile::{ClassView, Flags, MemberRef};
use crate::jvm::{Classes, Declaration, Link, LinkError, Lookup, Overlay, Use, User, Visibility, each_use, link};
use crate::source::{describe_class, describe_method};
use crate::verify::verify_among;
use crate::weave::{MixinMark, Note, Severity, describe_target};

/// A use that does not link, or that may not.
struct Fault {
    user: String,
    severity: Severity,
    reason: String,
}

impl LinkCheck<'_> {
    /// What was wrong with the class before it was patched is not the patch's fault.
    pub(super) fn patch_code(&mut self, unpatched: &Lookup<'_>) -> Result<()> {
        let (class, program) = (self.class, self.program);
        let is_marked = |kind| MixinMark::find(kind, class.attributes, &class.pool).is_some();
        if !is_marked(MixinMark::PATCHED) && !is_marked(MixinMark::COPIED) {
            return Ok(());
        }
        let rule = program.rules.patch_behind(class.name, program.before)?.and_then(|fact| fact.mixin_rule);
        let (mut old_faults, mut old_findings) = (Vec::new(), Vec::new());
        if let Some(bytes) = unpatched.class(class.name)? {
            let old = ClassView::parse(&bytes)?;
            old_faults = faults(&Overlay::new(unpatched, &old), &old)?;
            old_findings = verify_among(&bytes, unpatched)?.findings;
        }
        for Fault { user, severity, reason } in faults(&self.after, class)? {
            if old_faults.iter().all(|old| old.reason != reason) {
                self.errors.push(Note { severity, target: user, rule, reason });
            }
        }
        each_use(class, |place, used| {
            let (Use::Class { name, .. } | Use::Member { member: MemberRef { owner: name, .. }, .. }) = used;
            if program.rules.is_patch_class(name) {
                let (method, other) = (&class.methods[place.method], describe_class(name));
                let reason = format!(
                    "the patch uses {other}, which is another patch and so is not a class of the running program; let \
                     that patch add an interface, and use the interface"
                );
                self.refuse(describe_method(class.name, method.name, method.descriptor), rule, reason);
            }
            Ok(())
        })?;
        for finding in verify_among(class.bytes, program)?.findings {
            if old_findings.iter().all(|old| old.member != finding.member) {
                let reason = format!("with the patch it fails verification: {finding}");
                self.refuse(describe_target(class.name, &finding), rule, reason);
            }
        }
        Ok(())
    }
}

fn faults(classes: &dyn Classes, class: &ClassView<'_>) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    each_use(class, |place, used| {
        let method = &class.methods[place.method];
        let (severity, reason) = match link(classes, User { class, method }, used)? {
            (Link::Broken(LinkError::AbstractMethod), _) if method.access.has(Flags::BRIDGE) => return Ok(()),
            (Link::Broken(error), found) => (Severity::Error, explain(used, error, found.as_ref())),
            // The run may have no JDK, and probes bring their runtime later.
            (Link::Unknown(missing), _)
                if !missing.starts_with(b"java/") && !crate::runtime::is_runtime_class(&missing) =>
            {
                let missing = describe_class(&missing);
                (
                    Severity::Warning,
                    format!("the patch uses {missing}, which is not among the inputs or on the class path"),
                )
            }
            _ => return Ok(()),
        };
        faults.push(Fault { user: describe_method(class.name, method.name, method.descriptor), severity, reason });
        Ok(())
    })?;
    Ok(faults)
}

fn explain(used: Use<'_>, error: LinkError, found: Option<&Declaration>) -> String {
    let shown = match used {
        Use::Class { name, .. } => describe_class(name),
        Use::Member { member, .. } => describe(member.owner, member.into()),
    };
    let problem = match (error, found) {
        (LinkError::HiddenClass | LinkError::HiddenHandle, _) => {
            "needs a class that is neither public nor in the target's package".to_owned()
        }
        (LinkError::AbstractClass | LinkError::AbstractMethod, _) => "is abstract".to_owned(),
        (LinkError::WrongKind, _) => "has moved from a class to an interface, or the reverse".to_owned(),
        (LinkError::StaticMismatch, _) => "is static but is used as an instance member, or the reverse".to_owned(),
        (LinkError::FinalField | LinkError::LateFinalField, _) => {
            "is final; to assign it, add a rule with `access = \"!final\"`".to_owned()
        }
        (_, Some(found)) => format!("is {}, so the target class cannot access it", Visibility::of(found.access)),
        (_, None) => "does not exist".to_owned(),
    };
    format!("the patch uses {shown}, which {problem}")
}
