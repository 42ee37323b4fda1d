//! Every attribute that has words of its own (JVMS 4.7). Any other is listed as bytes.

use super::Brackets::{After, Round, Square};
use super::Syntax::{self, *};
use super::constants::*;
use super::{NOTHING, Variant, flags};

bitflags::bitflags! {
    /// What an attribute can be on.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Place: u8 {
        const CLASS = 1;
        const FIELD = 2;
        const METHOD = 4;
        const COMPONENT = 8;
        const CODE = 16;
    }
}

/// An attribute, and the keyword that starts its lines.
pub struct Directive {
    pub keyword: &'static str,
    pub name: &'static str,
    pub places: Place,
    pub layout: AttributeSyntax,
}

pub enum AttributeSyntax {
    /// One line.
    Single(Syntax),
    /// A count of this size, and a line for each row.
    Rows(usize, Syntax),
    Code,
    /// Rows that stand before the instructions that they are about.
    Lines,
    Frames,
    /// Rows that stand where they are used.
    Bootstraps,
}

impl Directive {
    /// The directive for the attribute called `name`, with its rank in a listing.
    pub fn named(name: &[u8], place: Place) -> Option<(usize, &'static Self)> {
        DIRECTIVES.iter().enumerate().find(|(_, it)| it.name.as_bytes() == name && it.places.contains(place))
    }

    /// The size of the count, if the attribute is a table.
    pub fn count_size(&self) -> Option<usize> {
        match self.layout {
            AttributeSyntax::Single(_) | AttributeSyntax::Code => None,
            AttributeSyntax::Rows(size, _) => Some(size),
            AttributeSyntax::Lines | AttributeSyntax::Frames | AttributeSyntax::Bootstraps => Some(2),
        }
    }
}

const fn single(keyword: &'static str, name: &'static str, places: Place, shape: Syntax) -> Directive {
    Directive { keyword, name, places, layout: AttributeSyntax::Single(shape) }
}

const fn rows(keyword: &'static str, name: &'static str, places: Place, row: Syntax) -> Directive {
    Directive { keyword, name, places, layout: AttributeSyntax::Rows(2, row) }
}

const DECLARATION: Place = Place::all().difference(Place::CODE);

/// In the order that a readable listing has them.
pub static DIRECTIVES: &[Directive] = &[
    single("value", "ConstantValue", Place::FIELD, LOADABLE),
    single("source", "SourceFile", Place::CLASS, Ref(&TEXT)),
    single("signature", "Signature", DECLARATION, Ref(&TEXT)),
    single("deprecated", "Deprecated", DECLARATION, NOTHING),
    single("synthetic-attribute", "Synthetic", DECLARATION, NOTHING),
    single("enclosed-by", "EnclosingMethod", Place::CLASS, ENCLOSING),
    single("nest-host", "NestHost", Place::CLASS, Ref(&CLASS)),
    rows("permits", "PermittedSubclasses", Place::CLASS, Ref(&CLASS)),
    rows("throws", "Exceptions", Place::METHOD, Ref(&CLASS)),
    Directive { keyword: "parameter", name: "MethodParameters", places: Place::METHOD, layout: PARAMETERS },
    single("default", "AnnotationDefault", Place::METHOD, ElementValue),
    Directive { keyword: "line", name: "LineNumberTable", places: Place::CODE, layout: AttributeSyntax::Lines },
    Directive { keyword: "frame", name: "StackMapTable", places: Place::CODE, layout: AttributeSyntax::Frames },
    rows("local", "LocalVariableTable", Place::CODE, LOCAL),
    rows("generic-local", "LocalVariableTypeTable", Place::CODE, GENERIC_LOCAL),
    rows("@", "RuntimeVisibleAnnotations", DECLARATION, ANNOTATION),
    rows("invisible @", "RuntimeInvisibleAnnotations", DECLARATION, ANNOTATION),
    single("on-parameters", "RuntimeVisibleParameterAnnotations", Place::METHOD, ON_PARAMETERS),
    single("invisible on-parameters", "RuntimeInvisibleParameterAnnotations", Place::METHOD, ON_PARAMETERS),
    rows("on-type", "RuntimeVisibleTypeAnnotations", Place::all(), ON_TYPE),
    rows("invisible on-type", "RuntimeInvisibleTypeAnnotations", Place::all(), ON_TYPE),
    single("record", "Record", Place::CLASS, Block(&[("component", Sequence(&[DECLARED_FIELD, Attributes]))])),
    single("module", "Module", Place::CLASS, MODULE_BODY),
    rows("package", "ModulePackages", Place::CLASS, Ref(&PACKAGE)),
    single("main-class", "ModuleMainClass", Place::CLASS, Ref(&CLASS)),
    single("module-target", "ModuleTarget", Place::CLASS, Ref(&TEXT)),
    single("module-resolution", "ModuleResolution", Place::CLASS, Bits(2)),
    Directive { keyword: "code", name: "Code", places: Place::METHOD, layout: AttributeSyntax::Code },
    Directive {
        keyword: "bootstrap",
        name: "BootstrapMethods",
        places: Place::CLASS,
        layout: AttributeSyntax::Bootstraps,
    },
    rows("nest-member", "NestMembers", Place::CLASS, Ref(&CLASS)),
    rows("inner", "InnerClasses", Place::CLASS, INNER),
    single("source-debug", "SourceDebugExtension", Place::CLASS, Rest),
];

/// The class's attributes that a readable listing has after the members, since they are long and seldom wanted.
pub const TRAILING: [&str; 3] = ["NestMembers", "InnerClasses", "SourceDebugExtension"];

const ENCLOSING: Syntax = Sequence(&[Ref(&CLASS), Optional("method", &METHOD_NAME_AND_TYPE)]);
const INNER: Syntax =
    Sequence(&[Ref(&CLASS), Optional("in", &CLASS), Optional("named", &NAME), Flags(flags::INNER_CLASS)]);
const PARAMETERS: AttributeSyntax =
    AttributeSyntax::Rows(1, Sequence(&[Optional("named", &NAME), Flags(flags::PARAMETER)]));
const LOCAL: Syntax = Sequence(&[Span, DECLARED_FIELD, Word("slot"), Unsigned(2)]);
const GENERIC_LOCAL: Syntax = Sequence(&[Span, Ref(&NAME), Word(":"), Ref(&TEXT), Word("slot"), Unsigned(2)]);

const ANNOTATION: Syntax = Sequence(&[Ref(&TYPE), List(2, Round, &Sequence(&[Ref(&NAME), Word("="), ElementValue]))]);
const ON_PARAMETERS: Syntax = List(1, Square, &List(2, Square, &Sequence(&[Word("@"), ANNOTATION])));

/// What `Syntax::ElementValue` stands for.
pub const ELEMENT_VALUES: &[Variant] = &[
    Variant(b'I', "", INT),
    Variant(b'J', "", LONG),
    Variant(b'F', "", FLOAT),
    Variant(b'D', "", DOUBLE),
    Variant(b'Z', "", BOOLEAN),
    Variant(b's', "", TEXT),
    Variant(b'[', "", List(2, Square, &ElementValue)),
    Variant(b'B', "byte", Ref(&INT)),
    Variant(b'C', "char", Ref(&INT)),
    Variant(b'S', "short", Ref(&INT)),
    Variant(b'e', "enum", Sequence(&[Ref(&TYPE), Word("::"), Ref(&NAME)])),
    Variant(b'c', "class", Ref(&TYPE)),
    Variant(b'@', "@", ANNOTATION),
];

const ON_TYPE: Syntax = Sequence(&[TYPE_TARGET, List(1, After("path"), &TYPE_PATH_STEP), Word("@"), ANNOTATION]);
const BOUND: Syntax = Sequence(&[Unsigned(1), Word("bound"), Unsigned(1)]);
const RANGES: Syntax = List(2, Square, &Sequence(&[Span, Word("slot"), Unsigned(2)]));
const ARGUMENT: Syntax = Sequence(&[Label, Unsigned(1)]);

const TYPE_TARGET: Syntax = Choice(&[
    Variant(0x00, "class-type-parameter", Unsigned(1)),
    Variant(0x01, "method-type-parameter", Unsigned(1)),
    Variant(0x10, "supertype", Signed(2)),
    Variant(0x11, "class-type-bound", BOUND),
    Variant(0x12, "method-type-bound", BOUND),
    Variant(0x13, "field", NOTHING),
    Variant(0x14, "result", NOTHING),
    Variant(0x15, "receiver", NOTHING),
    Variant(0x16, "parameter", Unsigned(1)),
    Variant(0x17, "throws", Unsigned(2)),
    Variant(0x40, "local", RANGES),
    Variant(0x41, "resource", RANGES),
    Variant(0x42, "catch", Unsigned(2)),
    Variant(0x43, "instanceof", Label),
    Variant(0x44, "new", Label),
    Variant(0x45, "constructor-reference", Label),
    Variant(0x46, "method-reference", Label),
    Variant(0x47, "cast", ARGUMENT),
    Variant(0x48, "constructor-call-argument", ARGUMENT),
    Variant(0x49, "method-call-argument", ARGUMENT),
    Variant(0x4A, "constructor-reference-argument", ARGUMENT),
    Variant(0x4B, "method-reference-argument", ARGUMENT),
]);

const TYPE_PATH_STEP: Syntax = Choice(&[
    Variant(0, "element", Zero(1)),
    Variant(1, "nested", Zero(1)),
    Variant(2, "bound", Zero(1)),
    Variant(3, "argument", Unsigned(1)),
]);

const EXPORTED: Syntax = Sequence(&[Ref(&PACKAGE), Flags(flags::EXPORTS), List(2, After("to"), &Ref(&MODULE))]);
const MODULE_BODY: Syntax = Sequence(&[
    Ref(&MODULE),
    Flags(flags::MODULE),
    Optional("version", &TEXT),
    Block(&[
        ("requires", Sequence(&[Ref(&MODULE), Flags(flags::REQUIRES), Optional("version", &TEXT)])),
        ("exports", EXPORTED),
        ("opens", EXPORTED),
        ("uses", Ref(&CLASS)),
        ("provides", Sequence(&[Ref(&CLASS), List(2, After("with"), &Ref(&CLASS))])),
    ]),
]);
