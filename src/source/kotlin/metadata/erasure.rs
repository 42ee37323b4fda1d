//! The types of the functions that have a hash in their names, with each type parameter replaced by its bound.

use super::fields::{callable, class, function, of_type, parameter, property, type_parameter};
use super::signatures::{JvmMember, Reader, callable_fields};
use super::{CLASS, Metadata, Texts};
use crate::classfile::{ClassView, MethodType};
use crate::source::MAX_NESTING;
use crate::source::kotlin::protobuf::Message;
use crate::source::kotlin::{ErasedType, NameHash, hashes_in};

pub struct HashedFunction {
    pub hash: NameHash,
    /// With its context and its receiver. `None` for a type parameter with no bound.
    pub parameters: Vec<Option<ErasedType>>,
    pub result: Option<ErasedType>,
    /// How many more parameters the JVM's method has, such as a continuation or a composer.
    pub added: usize,
}

/// A type, or the bound of a type parameter. It is read at once, since each class has its own strings and types.
#[derive(Clone)]
struct Type {
    class: Option<Vec<u8>>,
    /// A type parameter is named by its number, or in its own function by its name.
    number: Option<u64>,
    name: Option<Vec<u8>>,
    is_nullable: bool,
}

#[derive(Clone)]
struct TypeParameter {
    number: Option<u64>,
    name: Option<Vec<u8>>,
    bounds: Vec<Type>,
}

/// `outer` holds the classes around `class`, the nearest first, whose type parameters an inner class may use.
pub fn hashed_functions(class: &ClassView<'_>, outer: &[ClassView<'_>]) -> Vec<HashedFunction> {
    let Some(metadata) = Metadata::of(class) else { return Vec::new() };
    let Some(declarations) = metadata.declarations(&Texts::of(&metadata.annotation, &class.pool)) else {
        return Vec::new();
    };
    let (body, reader) = (&declarations.body, &Reader::new(&declarations.body, &declarations.strings));
    let of_classes = Vec::from_iter([class].into_iter().chain(outer).filter_map(class_parameters).flatten());
    let scope = |declaration: &Message| {
        [reader.type_parameters(declaration, callable::TYPE_PARAMETERS), of_classes.clone()].concat()
    };
    let (functions, properties) = callable_fields(metadata.kind == CLASS);
    let mut found = Vec::new();
    for declaration in body.messages(functions) {
        let Some((method, _)) = reader.function(&declaration) else { continue };
        let mut parameters = reader.parameter_types(&declaration, function::CONTEXT);
        parameters.extend(reader.type_of(&declaration, callable::RECEIVER, function::RECEIVER_NUMBER));
        parameters.extend(reader.parameter_types(&declaration, callable::PARAMETERS));
        let result = reader.type_of(&declaration, callable::RESULT, function::RESULT_NUMBER);
        found.extend(hashed(&method, &parameters, result.as_ref(), &scope(&declaration)));
    }
    for declaration in body.messages(properties) {
        let Some((members, _)) = reader.property(&declaration) else { continue };
        let mut parameters = reader.parameter_types(&declaration, property::CONTEXT);
        parameters.extend(reader.type_of(&declaration, callable::RECEIVER, property::RECEIVER_NUMBER));
        let (value, scope) =
            (reader.type_of(&declaration, callable::RESULT, property::RESULT_NUMBER), scope(&declaration));
        found.extend(members.getter.and_then(|getter| hashed(&getter, &parameters, value.as_ref(), &scope)));
        parameters.extend(value);
        found.extend(members.setter.and_then(|setter| hashed(&setter, &parameters, None, &scope)));
    }
    found
}

fn class_parameters(class: &ClassView<'_>) -> Option<Vec<TypeParameter>> {
    let metadata = Metadata::of(class).filter(|it| it.kind == CLASS)?;
    let declarations = metadata.declarations(&Texts::of(&metadata.annotation, &class.pool))?;
    let reader = Reader::new(&declarations.body, &declarations.strings);
    Some(reader.type_parameters(&declarations.body, class::TYPE_PARAMETERS))
}

fn hashed(
    (name, descriptor): &JvmMember,
    parameters: &[Type],
    result: Option<&Type>,
    scope: &[TypeParameter],
) -> Option<HashedFunction> {
    Some(HashedFunction {
        hash: hashes_in(name).last()?.1,
        added: MethodType::parse(descriptor).ok()?.parameters().count().saturating_sub(parameters.len()),
        parameters: parameters.iter().map(|it| erased(it, scope)).collect(),
        result: result.and_then(|it| erased(it, scope)),
    })
}

fn erased<'t>(mut of: &'t Type, scope: &'t [TypeParameter]) -> Option<ErasedType> {
    let mut is_nullable = false;
    for _ in 0..MAX_NESTING {
        is_nullable |= of.is_nullable;
        if let Some(class) = &of.class {
            return Some(ErasedType { class: class.clone(), is_nullable });
        }
        let is_meant =
            |it: &&TypeParameter| if of.name.is_some() { it.name == of.name } else { it.number == of.number };
        of = scope.iter().find(is_meant)?.bounds.first()?;
    }
    None
}

impl Reader<'_> {
    fn read_type(&self, of: &Message) -> Type {
        let text = |field| self.strings.in_field(of, field).map(Vec::from);
        Type {
            class: text(of_type::CLASS),
            number: of.number(of_type::PARAMETER_NUMBER),
            name: text(of_type::PARAMETER_NAME),
            is_nullable: of.number(of_type::IS_NULLABLE) == Some(1) || of.has(of_type::FLEXIBILITY),
        }
    }

    fn type_of(&self, message: &Message, field: u64, number_field: u64) -> Option<Type> {
        self.type_in(message, field, number_field).map(|it| self.read_type(&it))
    }

    fn parameter_types(&self, declaration: &Message, field: u64) -> Vec<Type> {
        declaration
            .messages(field)
            .filter_map(|it| self.type_of(&it, parameter::TYPE, parameter::TYPE_NUMBER))
            .collect()
    }

    fn type_parameters(&self, declaration: &Message, field: u64) -> Vec<TypeParameter> {
        let read = |declared: Message| {
            let numbers = declared.numbers(type_parameter::BOUND_NUMBERS);
            let numbered = numbers.into_iter().filter_map(|number| self.types.get(number as usize).cloned());
            TypeParameter {
                number: declared.number(type_parameter::NUMBER),
                name: self.strings.in_field(&declared, type_parameter::NAME).map(Vec::from),
                bounds: declared
                    .messages(type_parameter::BOUNDS)
                    .chain(numbered)
                    .map(|it| self.read_type(&it))
                    .collect(),
            }
        };
        declaration.messages(field).map(read).collect()
    }
}
