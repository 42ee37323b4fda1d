//! The code that prints one method's lines. Values go by their own types, so a probe that is off boxes nothing.

use super::LogOptions;
use super::fields::Exposure;
use crate::Result;
use crate::classfile::{FieldType, Kind, VerificationType, mutf8, op};
use crate::code::{Coder, KnownMethod, Local};
use crate::edit::Advice;
use crate::source::Subject;
use crate::weave::probes::declared::{Parameter, SourceSignature};
use crate::weave::probes::suspend;

/// The flags of `Log.java`, above the sink's number.
const TO_STRING: i32 = 8;
const SHOW_SECRETS: i32 = 16;
const HIDE_RESULT: i32 = 32;
const NO_RESULT: i32 = 64;
const HIDE_RESULT_TEXT: i32 = 256;
const UNSIGNED_RESULT: i32 = 512;

const LOG: &str = "dev/classweave/runtime/Log";

/// A method that takes a value, then a class's name, a method's name and the flags.
macro_rules! line {
    ($name:literal, $value:literal -> $result:literal) => {
        KnownMethod::new(LOG, $name, concat!("(", $value, "Ljava/lang/String;Ljava/lang/String;I)", $result))
    };
}

/// A method that takes a line, a parameter's name and a value, and returns the line.
macro_rules! step {
    ($name:literal, $value:literal) => {
        KnownMethod::new(
            LOG,
            $name,
            concat!("(Ldev/classweave/runtime/Log;Ljava/lang/String;", $value, ")Ldev/classweave/runtime/Log;"),
        )
    };
}

macro_rules! overloads {
    ($($value:literal),*) => { [$(Overload { arg: step!("arg", $value), returned: line!("returned", $value -> "V") }),*] };
}

static MESSAGE: KnownMethod = line!("message", "" -> "V");
static ENTER: KnownMethod = line!("enter", "" -> "V");
static CALL: KnownMethod = line!("call", "" -> "Ldev/classweave/runtime/Log;");
static RETURNED: KnownMethod = line!("returned", "" -> "V");
static THREW: KnownMethod = line!("threw", "Ljava/lang/Throwable;" -> "V");
static UNNAMED: KnownMethod = step!("unnamed", "Ljava/lang/Object;");
static HIDDEN: KnownMethod = step!("hidden", "");
static PRINT: KnownMethod = KnownMethod::new(LOG, "print", "(Ldev/classweave/runtime/Log;)V");
static UNSIGNED: KnownMethod =
    KnownMethod::new(LOG, "unsigned", "(Ldev/classweave/runtime/Log;)Ldev/classweave/runtime/Log;");
static OMITTED_IF: KnownMethod =
    KnownMethod::new(LOG, "omittedIf", "(Ldev/classweave/runtime/Log;I)Ldev/classweave/runtime/Log;");
static VIA: KnownMethod = KnownMethod::new(LOG, "via", "(ILjava/lang/String;)I");
static ANSWERING: KnownMethod = KnownMethod::new(LOG, "answering", "(ILjava/lang/Object;)I");
static OVERLOADS: [Overload; 6] = overloads!("Z", "C", "J", "F", "D", "Ljava/lang/Object;");
static BEGIN_CALL: KnownMethod = KnownMethod::new(
    "dev/classweave/runtime/LoggedSuspension",
    "begin",
    "(Ljava/lang/String;Ljava/lang/String;I)Ldev/classweave/runtime/Suspension;",
);

struct Overload {
    arg: KnownMethod,
    returned: KnownMethod,
}

/// The methods for a value of this type, which is on top of the stack. A small integer is widened for them.
fn overload(code: &mut Coder<'_, '_>, declared: FieldType<'_>, is_unsigned: bool) -> &'static Overload {
    let all_bits = match declared.bytes() {
        b"B" => Some(u8::MAX.into()),
        b"S" => Some(u16::MAX.into()),
        b"I" => Some(u32::MAX.into()),
        _ => None,
    };
    if let Some(all_bits) = all_bits {
        code.op(op::I2L);
        if is_unsigned {
            code.long(all_bits).op(op::LAND);
        }
    }
    &OVERLOADS[match declared.bytes() {
        b"Z" => 0,
        b"C" => 1,
        b"B" | b"S" | b"I" | b"J" => 2,
        b"F" => 3,
        b"D" => 4,
        _ => 5,
    }]
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shown {
    Value,
    /// Its name is unknown, so it may be a secret.
    WithoutText,
    Nothing,
}

pub struct Lines<'l> {
    options: &'l LogOptions,
    method: &'l SourceSignature<'l>,
    parameters: Vec<(Parameter<'l>, Shown)>,
    unsigned: Vec<Local>,
    flags: i32,
    /// What stands for the method's name, as `Log.java` takes it.
    pub place: Option<Vec<u8>>,
}

impl<'l> Lines<'l> {
    pub fn new(
        options: &'l LogOptions,
        subject: &Subject<'_>,
        method: &'l SourceSignature<'l>,
        exposure: Exposure,
    ) -> Result<Self> {
        let (unsigned, is_result_unsigned) =
            if options.args || options.result { method.unsigned_values(subject)? } else { Default::default() };
        let redact = &options.redact;
        let is_secret = (options.args || options.result)
            && if method.member.is_constructor() {
                redact.hides_class(subject.class.name)
            } else {
                redact.hides_method(method.name)
            };
        let mut follows_secret = None;
        let shown = |(position, parameter): (usize, Parameter<'l>)| {
            let name = parameter.name.as_deref();
            let is_named_secret = redact.hides_parameter(position, name);
            let is_its_value = follows_secret.is_some_and(|is_key| is_key || name == Some(b"value"));
            // As in `set(cookieName, text)`.
            follows_secret = is_named_secret.then(|| name.is_some_and(|name| name.ends_with(b"Name")));
            let shown = match name {
                _ if is_secret || is_named_secret || is_its_value => Shown::Nothing,
                None if redact.is_on() && parameter.local.kind == Kind::Reference => Shown::WithoutText,
                _ => Shown::Value,
            };
            (parameter, shown)
        };
        let parameters = if options.args || options.result { method.parameters() } else { Vec::new() };
        let is_given_secret =
            parameters.iter().enumerate().any(|(position, it)| redact.hides_parameter(position, it.name.as_deref()));
        let has_result =
            method.method_type.result().kind() != Kind::Void && !(method.suspend.is_some() && method.returns_unit());
        let flags = [
            (options.to_string, TO_STRING),
            (!redact.is_on(), SHOW_SECRETS),
            (has_result && (is_secret || exposure == Exposure::Whole || redact.hides_result()), HIDE_RESULT),
            (options.result && (is_given_secret || exposure == Exposure::Text), HIDE_RESULT_TEXT),
            (!has_result && method.suspend.is_some(), NO_RESULT),
            (options.result && is_result_unsigned, UNSIGNED_RESULT),
        ];
        let flags = flags.iter().filter(|(is_set, _)| *is_set).fold(options.sink as i32, |all, (_, flag)| all | flag);
        Ok(Self {
            options,
            method,
            parameters: parameters.into_iter().enumerate().map(shown).collect(),
            unsigned,
            flags,
            place: None,
        })
    }

    /// Whether text is hidden because the class was compiled without names. A compiler's own parameters never have any.
    pub fn lacks_names(&self) -> bool {
        self.options.args
            && self.parameters.iter().any(|(_, shown)| *shown == Shown::WithoutText)
            && !self.method.has_debug_names()
    }

    pub fn weave(&self, advice: &mut Advice<'_, '_>, key: &str) {
        match self.method.suspend.filter(|suspend| suspend.can_suspend()) {
            Some(suspend) if self.options.result => {
                let call = suspend.follow(advice, &self.method.key(key), |code| {
                    self.entry(code);
                    self.push_names(code);
                    self.push_flags(code);
                    self.hide_answer(code);
                    code.call(&BEGIN_CALL);
                });
                suspend::observe_end(advice, call);
            }
            Some(suspend) => suspend.on_entry(&mut advice.entry(), |code| self.entry(code), |_| ()),
            None => {
                self.entry(&mut advice.entry());
                advice.make_entry_dispensable();
                if self.options.result {
                    let answer_flags = self.keep_answer_flags(advice);
                    self.returned(&mut advice.on_return(), answer_flags);
                    self.finish(advice.on_throw().op(op::DUP), &THREW);
                }
            }
        }
    }

    fn entry(&self, code: &mut Coder<'_, '_>) {
        if let Some(message) = &self.options.message {
            self.method.push_owner(code);
            self.push_flags(code.string(&mutf8::encode(message)));
            code.call(&MESSAGE);
        }
        if self.options.args {
            self.finish(code, &CALL);
            for (position, (parameter, shown)) in self.parameters.iter().enumerate() {
                self.argument(code, position, parameter, *shown);
            }
            code.call(&PRINT);
        } else if self.options.message.is_none() {
            self.finish(code, &ENTER);
        }
    }

    /// The parameters that may hold a name such as "password", which makes the result a secret.
    fn keys(&self) -> impl Iterator<Item = Local> {
        let is_shown = self.options.redact.is_on()
            && self.flags & (HIDE_RESULT | NO_RESULT) == 0
            && self.method.method_type.result().kind() != Kind::Void;
        self.parameters.iter().map(|(it, _)| it.local).filter(move |it| is_shown && it.kind == Kind::Reference)
    }

    /// Changes the flags on the stack by what the arguments ask for.
    fn hide_answer(&self, code: &mut Coder<'_, '_>) {
        self.keys().for_each(|key| _ = code.load(key).call(&ANSWERING));
    }

    /// A local for the flags that the arguments add, since the method may overwrite them. It holds their complement, so
    /// that its zero on a full heap hides the result.
    fn keep_answer_flags(&self, advice: &mut Advice<'_, '_>) -> Option<Local> {
        self.keys().next()?;
        let local = advice.local(VerificationType::Int);
        let mut code = advice.entry();
        self.hide_answer(code.int(0));
        code.int(HIDE_RESULT).op(op::IXOR);
        Some(local)
    }

    fn returned(&self, code: &mut Coder<'_, '_>, answer_flags: Option<Local>) {
        let result = self.method.method_type.result();
        if result.kind() == Kind::Void || self.flags & (HIDE_RESULT | NO_RESULT) != 0 {
            self.finish(code, &RETURNED);
        } else {
            let overload = overload(code.duplicate(result.kind()), result, self.flags & UNSIGNED_RESULT != 0);
            self.push_names(code);
            self.push_flags(code);
            if let Some(local) = answer_flags {
                code.load(local).int(HIDE_RESULT).op(op::IXOR).op(op::IOR);
            }
            code.call(&overload.returned);
        }
    }

    /// Calls a method whose last parameters are the names and the flags.
    fn finish(&self, code: &mut Coder<'_, '_>, method: &'static KnownMethod) {
        self.push_names(code);
        self.push_flags(code);
        code.call(method);
    }

    fn push_names(&self, code: &mut Coder<'_, '_>) {
        if let Some(place) = &self.place {
            self.method.push_owner(code);
            code.string(place);
        } else {
            self.method.push_names(code);
        }
    }

    fn push_flags(&self, code: &mut Coder<'_, '_>) {
        code.int(self.flags);
        if let Some(starts) = self.options.via.constant() {
            code.string(&starts).call(&VIA);
        }
    }

    fn argument(&self, code: &mut Coder<'_, '_>, position: usize, parameter: &Parameter<'_>, shown: Shown) {
        let is_unsigned = shown != Shown::Nothing && self.unsigned.contains(&parameter.local);
        if is_unsigned {
            code.call(&UNSIGNED);
        }
        let omission = self.method.composed.omissions.iter().find(|omission| omission.parameter == parameter.local);
        if let Some(omission) = omission.filter(|_| shown != Shown::Nothing) {
            code.load(omission.mask).int(omission.bit).op(op::IAND).call(&OMITTED_IF);
        }
        match (parameter.name_index, &parameter.name) {
            (Some(index), _) => code.string_at(index),
            (None, Some(name)) => code.string(name),
            (None, None) => code.string(format!("arg{position}").as_bytes()),
        };
        match shown {
            Shown::Nothing => code.call(&HIDDEN),
            Shown::WithoutText => code.load(parameter.local).call(&UNNAMED),
            Shown::Value => {
                let overload = overload(code.load(parameter.local), parameter.declared, is_unsigned);
                code.call(&overload.arg)
            }
        };
    }
}
