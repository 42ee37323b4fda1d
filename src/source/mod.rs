//! What compilers did, undone: a class file as its source had it.
//!
//! A [`Subject`] is one class, and decodes nothing until it is asked. The other files each add one kind of question
//! to it: `role` tells written methods from generated ones, `lambda` finds what `invokedynamic` implements, `nesting`
//! finds where moved code was written, and `kotlin` reads kotlinc's conventions. `made` knows the
//! names that classweave itself generates. `describe` writes names as a user would, by the rules of `spelling`.

mod ancestry;
mod annotations;
mod describe;
pub mod kotlin;
mod lambda;
pub mod made;
mod nesting;
mod role;
mod spelling;
mod subject;

pub use ancestry::Ancestry;
pub use annotations::written_annotations;
pub use describe::{describe_class, describe_field, describe_method};
pub use lambda::{Lambda, own_lambda_body};
pub use nesting::{Enclosing, MAX_NESTING, enclosing_names, enclosure};
pub use role::{MethodRole, is_null_check, only_moves_values};
#[cfg(test)]
pub use spelling::MODIFIER_WORDS;
pub use spelling::{NameKind, primitive_tag};
pub use subject::{Definition, Subject};
