//! Checks the lambdas that implement several interfaces. The JVM makes their classes, so no input shows them.

use std::sync::Arc;

use super::LinkCheck;
use super::cause::describe;
use crate::Result;
use crate::classfile::{Constant, Constants, Flags, Index};
use crate::jvm::{Classes, Declaration, Header, Members, OBJECT, Selected, is_virtual, select_method, supertypes};
use crate::source::{Lambda, Subject};

/// No class can have this name.
const LAMBDA: &[u8] = b"[lambda";
/// In the flags of `LambdaMetafactory.altMetafactory`.
const HAS_MARKERS: i32 = 2;

/// Other classes, and that of one lambda.
struct WithLambda<'w> {
    others: &'w dyn Classes,
    lambda: Arc<Header>,
}

impl Classes for WithLambda<'_> {
    fn header(&self, name: &[u8]) -> Result<Option<Arc<Header>>> {
        if name == LAMBDA { Ok(Some(Arc::clone(&self.lambda))) } else { self.others.header(name) }
    }

    fn members(&self, name: &[u8]) -> Result<Option<Arc<Members>>> {
        if name == LAMBDA { Ok(Some(Arc::default())) } else { self.others.members(name) }
    }
}

impl LinkCheck<'_> {
    pub(super) fn lambdas_with_markers(&mut self) -> Result<()> {
        let subject = Subject::new(self.class, self.original.input, self.program.before);
        for lambda in subject.lambdas()? {
            let markers = self.markers(lambda)?;
            if !markers.is_empty() {
                self.lambda_with_markers(lambda, markers)?;
            }
        }
        Ok(())
    }

    fn markers(&self, lambda: &Lambda) -> Result<Vec<Box<[u8]>>> {
        let (pool, row) = (&self.class.pool, self.class.bootstrap_methods()?.swap_remove(lambda.bootstrap.into()));
        let [_, _, _, flags, count, ref rest @ ..] = row.arguments[..] else { return Ok(Vec::new()) };
        let number = |index: Index| if let Ok(Constant::Integer(number)) = pool.get(index) { number } else { 0 };
        let count = if number(flags) & HAS_MARKERS == 0 { 0 } else { number(count) as usize };
        rest.iter().take(count).map(|&marker| Ok(pool.class_name(marker)?.into())).collect()
    }

    fn lambda_with_markers(&mut self, lambda: &Lambda, mut interfaces: Vec<Box<[u8]>>) -> Result<()> {
        let implemented = lambda.interface_method(&self.class.pool)?;
        interfaces.push(implemented.owner.into());
        let header = Arc::new(Header {
            name: LAMBDA.into(),
            access: Flags::FINAL,
            super_name: Some(OBJECT.into()),
            interfaces,
            permitted: None,
            nest_host: None,
            annotations: Vec::new(),
        });
        let before = WithLambda { others: &self.before, lambda: Arc::clone(&header) };
        let after = WithLambda { others: &self.after, lambda: Arc::clone(&header) };
        for owner in supertypes(&after, LAMBDA)?.into_iter().flatten().filter(|owner| owner.is_interface()) {
            let Some(members) = after.members(&owner.name)? else { continue };
            for declared in members.methods.iter().filter(|it| is_virtual(it.access) && *it.name != *implemented.name) {
                let (promise, method) =
                    (Declaration { owner: owner.clone(), access: declared.access }, declared.name_and_type());
                let Selected::Method(old) = select_method(&before, LAMBDA, &promise, method)? else { continue };
                if matches!(
                    select_method(&after, LAMBDA, &promise, method)?,
                    Selected::Method(_) | Selected::Unknown(_)
                ) {
                    continue;
                }
                let mut cause = self.member_change(&old.owner.name, method)?.map(|change| change.rule);
                for interface in &header.interfaces {
                    cause = cause.or(self.any_addition(interface)?.map(|addition| addition.supertype.rule));
                }
                let holder = &self.class.methods[lambda.method];
                let reason = format!(
                    "after the change, a lambda in this method would no longer run {}",
                    describe(&old.owner.name, method)
                );
                self.refuse(describe(self.class.name, holder.into()), cause, reason);
                return Ok(());
            }
        }
        Ok(())
    }
}
