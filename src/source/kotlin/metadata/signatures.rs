//! The JVM member behind each declaration, and the types that the source gave it.

use foldhash::HashMap;

use super::declarations::{Declarations, Strings, internal_name};
use super::fields::{
    callable, class, constructor, file, function, jvm_member, jvm_property, of_type, parameter, property, type_table,
};
use crate::classfile::descriptor::{PRIMITIVES, descriptor_of};
use crate::source::kotlin::protobuf::Message;

/// A member's name and descriptor.
pub(super) type JvmMember = (Vec<u8>, Vec<u8>);

/// A type as the source has it.
#[derive(Clone, Debug, Default)]
pub struct DeclaredType {
    /// In the form `kotlin/Int` or `a/Outer.Inner`; `None` for a type parameter.
    class: Option<Vec<u8>>,
    pub is_nullable: bool,
    pub first_argument: Option<Box<Self>>,
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// With an extension's receiver. The JVM's method may take others before these, and after them.
    pub parameters: Vec<DeclaredType>,
    pub result: DeclaredType,
}

impl DeclaredType {
    pub fn internal_name(&self) -> Option<Vec<u8>> {
        self.class.as_deref().map(internal_name)
    }

    /// The descriptor that a declaration has for it unless it states another.
    pub fn usual_descriptor(&self) -> Option<Vec<u8>> {
        let class = self.class.as_deref()?;
        let own = || descriptor_of(&internal_name(class));
        let Some(name) = class.strip_prefix(b"kotlin/").and_then(|name| str::from_utf8(name).ok()) else {
            return Some(own());
        };
        let primitive = |name: &str| {
            let found = PRIMITIVES.iter().find(|(tag, keyword)| *tag != b'V' && keyword.eq_ignore_ascii_case(name));
            found.map(|&(tag, _)| char::from(tag))
        };
        let is_arity = |digits: &str| digits.parse::<u8>().is_ok_and(|arity| arity <= 22);
        let descriptor = match name {
            _ if let Some(tag) = primitive(name) => tag.to_string(),
            _ if let Some(tag) = name.strip_suffix("Array").and_then(primitive) => format!("[{tag}"),
            "Unit" => "V".to_owned(),
            "Any" => "Ljava/lang/Object;".to_owned(),
            "Nothing" => "Ljava/lang/Void;".to_owned(),
            "Annotation" => "Ljava/lang/annotation/Annotation;".to_owned(),
            "String" | "CharSequence" | "Throwable" | "Cloneable" | "Number" | "Comparable" | "Enum" => {
                format!("Ljava/lang/{name};")
            }
            _ if let Some(name) = name.strip_prefix("collections/") => match &*name.replace("Mutable", "") {
                "Iterable" => "Ljava/lang/Iterable;".to_owned(),
                name @ ("Iterator" | "Collection" | "List" | "Set" | "Map" | "ListIterator" | "Map.Entry") => {
                    format!("Ljava/util/{};", name.replace('.', "$"))
                }
                _ => return Some(own()),
            },
            _ if name.strip_prefix("Function").is_some_and(is_arity) => format!("Lkotlin/jvm/functions/{name};"),
            _ if name.strip_prefix("reflect/KFunction").is_some_and(is_arity) => {
                "Lkotlin/reflect/KFunction;".to_owned()
            }
            _ if let Some(owner) = name.strip_suffix(".Companion")
                && (matches!(owner, "String" | "Enum") || owner != "Boolean" && primitive(owner).is_some()) =>
            {
                format!("Lkotlin/jvm/internal/{owner}CompanionObject;")
            }
            _ => return Some(own()),
        };
        Some(descriptor.into_bytes())
    }
}

/// Whether the JVM has a type of its own for this class, as for `kotlin/Int`.
pub fn is_built_in(class: &[u8]) -> bool {
    let declared = DeclaredType { class: Some(class.to_vec()), ..DeclaredType::default() };
    declared.usual_descriptor() != Some(descriptor_of(&internal_name(class)))
}

/// The JVM's members for one property.
pub(super) struct PropertyMembers {
    pub field: Option<JvmMember>,
    pub getter: Option<JvmMember>,
    pub setter: Option<JvmMember>,
}

/// Reads the declarations of one class or file.
pub(super) struct Reader<'r> {
    pub strings: &'r Strings,
    /// The types that declarations refer to by number, under a compiler option.
    pub types: Vec<Message>,
}

impl<'r> Reader<'r> {
    pub fn new(body: &Message, strings: &'r Strings) -> Self {
        let table = body.message(class::TYPE_TABLE).unwrap_or_default();
        Self { strings, types: table.messages(type_table::TYPES).collect() }
    }

    pub fn type_in(&self, message: &Message, field: u64, number_field: u64) -> Option<Message> {
        message.message(field).or_else(|| self.types.get(message.number(number_field)? as usize).cloned())
    }

    fn declared(&self, of: &Message) -> DeclaredType {
        let plain = |of: &Message| DeclaredType {
            class: self.strings.in_field(of, of_type::CLASS).map(Vec::from),
            is_nullable: of.number(of_type::IS_NULLABLE) == Some(1) || of.has(of_type::FLEXIBILITY),
            first_argument: None,
        };
        let argument = of.message(of_type::ARGUMENTS);
        let argument = argument.and_then(|it| self.type_in(&it, of_type::ARGUMENT_TYPE, of_type::ARGUMENT_NUMBER));
        DeclaredType { first_argument: argument.map(|it| Box::new(plain(&it))), ..plain(of) }
    }

    fn parameters(&self, declaration: &Message, field: u64) -> Vec<DeclaredType> {
        let declared = |it: Message| self.type_in(&it, parameter::TYPE, parameter::TYPE_NUMBER).unwrap_or_default();
        declaration.messages(field).map(|it| self.declared(&declared(it))).collect()
    }

    /// The receiver and the result of a function or property.
    fn outline(&self, declaration: &Message, receiver_number: u64, result_number: u64) -> Signature {
        let receiver = self.type_in(declaration, callable::RECEIVER, receiver_number);
        let result = self.type_in(declaration, callable::RESULT, result_number).unwrap_or_default();
        Signature { parameters: receiver.iter().map(|it| self.declared(it)).collect(), result: self.declared(&result) }
    }

    fn member(&self, stated: &Message, name: &[u8], usual: impl FnOnce() -> Option<Vec<u8>>) -> Option<JvmMember> {
        let descriptor = self.strings.in_field(stated, jvm_member::DESCRIPTOR).map(Vec::from).or_else(usual)?;
        Some((self.strings.in_field(stated, jvm_member::NAME).unwrap_or(name).to_vec(), descriptor))
    }

    fn method(&self, declaration: &Message, name: &[u8], signature: Signature) -> Option<(JvmMember, Signature)> {
        let usual = || {
            let parameters = signature.parameters.iter().map(DeclaredType::usual_descriptor);
            let parameters = parameters.collect::<Option<Vec<_>>>()?.concat();
            Some([b"(", &parameters[..], b")", &signature.result.usual_descriptor()?[..]].concat())
        };
        let stated = declaration.message(callable::JVM_SIGNATURE).unwrap_or_default();
        Some((self.member(&stated, name, usual)?, signature))
    }

    pub fn function(&self, declaration: &Message) -> Option<(JvmMember, Signature)> {
        let mut signature = self.outline(declaration, function::RECEIVER_NUMBER, function::RESULT_NUMBER);
        signature.parameters.extend(self.parameters(declaration, callable::PARAMETERS));
        self.method(declaration, self.strings.in_field(declaration, callable::NAME)?, signature)
    }

    pub fn constructor(&self, declaration: &Message) -> Option<(JvmMember, Signature)> {
        let result = DeclaredType { class: Some(b"kotlin/Unit".to_vec()), ..DeclaredType::default() };
        let parameters = self.parameters(declaration, constructor::PARAMETERS);
        self.method(declaration, b"<init>", Signature { parameters, result })
    }

    /// The members of a property, and the signature of its getter.
    pub fn property(&self, declaration: &Message) -> Option<(PropertyMembers, Signature)> {
        let signature = self.outline(declaration, property::RECEIVER_NUMBER, property::RESULT_NUMBER);
        let name = self.strings.in_field(declaration, callable::NAME)?;
        let stated = declaration.message(callable::JVM_SIGNATURE)?;
        let [field, getter, setter] = [jvm_property::FIELD, jvm_property::GETTER, jvm_property::SETTER]
            .map(|field| self.member(&stated.message(field)?, name, || signature.result.usual_descriptor()));
        Some((PropertyMembers { field, getter, setter }, signature))
    }
}

/// The fields that hold the functions and the properties.
pub(super) fn callable_fields(is_class: bool) -> (u64, u64) {
    if is_class { (class::FUNCTIONS, class::PROPERTIES) } else { (file::FUNCTIONS, file::PROPERTIES) }
}

pub(super) fn read_all(declarations: &Declarations, is_class: bool) -> HashMap<JvmMember, Signature> {
    let Declarations { body, strings } = declarations;
    let (reader, (functions, properties)) = (Reader::new(body, strings), callable_fields(is_class));
    let mut all = HashMap::default();
    all.extend(body.messages(functions).filter_map(|it| reader.function(&it)));
    all.extend(body.messages(class::CONSTRUCTORS).filter_map(|it| reader.constructor(&it)));
    for (members, of_getter) in body.messages(properties).filter_map(|it| reader.property(&it)) {
        let parameters = [&of_getter.parameters[..], std::slice::from_ref(&of_getter.result)].concat();
        all.extend(members.setter.map(|setter| (setter, Signature { parameters, result: DeclaredType::default() })));
        all.extend(members.getter.map(|getter| (getter, of_getter)));
    }
    all
}
