//! What Compose has added to the parameters of a method that holds a composable, or a call of one.

use crate::Result;
use crate::classfile::{Member, MethodType};
use crate::code::Local;
use crate::select::Site;
use crate::source::Subject;
use crate::source::kotlin::compose::{self, FixedDefault, Omissible};

#[derive(Clone, Debug, Default)]
pub struct Composed {
    /// How many parameters follow the declared ones; none if it is no composable.
    pub added: usize,
    pub omissions: Vec<Omission>,
}

/// A parameter that callers may leave out, as they have if `mask` has the `bit`.
#[derive(Clone, Debug)]
pub struct Omission {
    pub parameter: Local,
    pub mask: Local,
    pub bit: i32,
    /// `None` if it is computed.
    pub default: Option<FixedDefault>,
}

impl Composed {
    pub fn of_method(subject: &Subject<'_>, method: usize) -> Result<Self> {
        if !subject.is_composable(method) {
            return Ok(Self::default());
        }
        let Member { descriptor, .. } = subject.class.methods[method];
        Self::new(descriptor, subject.class.methods[method].is_static(), 0, subject.omissible_parameters(method))
    }

    /// For the method with this descriptor that holds the call at `site`. It may take the receiver first.
    pub fn of_call(subject: &Subject<'_>, site: &Site, descriptor: &[u8], is_static: bool) -> Result<Self> {
        let callee = site.member(&subject.class.pool)?;
        if compose::added_parameters(callee.descriptor) == 0 {
            return Ok(Self::default());
        }
        let takes_receiver = descriptor != callee.descriptor;
        let declared = subject.visit(site.declaring.as_deref().unwrap_or(callee.owner), |declaring| {
            let method = declaring.class.find_method(callee.name, callee.descriptor);
            Ok(method.map(|method| declaring.is_composable(method).then(|| declaring.omissible_parameters(method))))
        });
        let omissible = match declared?.flatten() {
            Some(Some(omissible)) => omissible,
            Some(None) => return Ok(Self::default()),
            None => compose::assumed_omissible(callee.descriptor, is_static && !takes_receiver),
        };
        Self::new(descriptor, is_static, takes_receiver.into(), omissible)
    }

    fn new(descriptor: &[u8], is_static: bool, skipped: usize, omissible: Vec<Omissible>) -> Result<Self> {
        let locals = Local::parameters(MethodType::parse(descriptor)?, is_static).skip(skipped);
        let locals = Vec::from_iter(locals.map(|(local, _)| local));
        let omission = |Omissible { parameter, mask, bit, default }| Omission {
            parameter: locals[parameter],
            mask: locals[mask],
            bit,
            default,
        };
        Ok(Self {
            added: compose::added_parameters(descriptor),
            omissions: omissible.into_iter().map(omission).collect(),
        })
    }
}
