//! What compilers did, undone: a class file as its source had it.
//!
//! A [`Subject`] is one class, and decodes nothing until it is asked. The other files each add one kind of question
//! to it: `role` tells written methods from generated ones, `lambda` finds what `invokedynamic` implements, `nesting`
//! finds where moved code was written, and `dynamic` describes the uses that go by name. What javac does not do is
//! behind the trait in `language`, which `kotlin`, `scala` and `groovy` implement. `made` knows the names that
//! classweave itself generates. `describe` writes names as a user would, by the rules of `spelling`.

mod ancestry;
mod annotations;
mod describe;
mod dynamic;
pub mod groovy;
pub mod kotlin;
mod lambda;
mod language;
pub mod made;
mod nesting;
mod role;
pub mod scala;
mod spelling;
mod subject;

pub use ancestry::Ancestry;
pub use annotations::written_annotations;
pub use describe::{describe_class, describe_field, describe_method};
pub use dynamic::{Candidate, DynamicKind, DynamicUse, Receiver};
pub use lambda::{Lambda, own_lambda_body};
pub use language::{HOLDER_SUFFIXES, added_parameters, is_helper_name, possible_source_names, possible_source_owner};
pub use nesting::{Enclosing, MAX_NESTING, enclosing_names, enclosure};
pub use role::{MethodRole, is_null_check, only_moves_values};
#[cfg(test)]
pub use spelling::MODIFIER_WORDS;
pub use spelling::{NameKind, primitive_tag};
pub use subject::{Definition, Subject};
