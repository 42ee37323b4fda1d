//! A method's code while it is being edited: its own instructions, and the layers of advice around them.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::advice::{Advice, Layer};
use super::enclose::Enclosure;
use crate::Result;
use crate::classfile::{Code, Label, Line, Variable};
use crate::code::{Body, Encoded, Item, MethodHead, PoolBuilder, Snippet};

/// A method's code while it is being edited.
#[derive(Clone, Debug)]
pub struct MethodEdit<'a> {
    own: Own<'a>,
    head: MethodHead,
    /// Outermost first.
    layers: SmallVec<[Layer; 1]>,
}

/// Advice goes around bytes, so the method's own code is decoded only when it is to change.
#[derive(Clone, Debug)]
enum Own<'a> {
    Stored { data: Cow<'a, [u8]>, max_locals: u32, length: usize },
    Decoded(Box<Body>),
}

impl<'a> MethodEdit<'a> {
    /// `data` is that of the method's `Code` attribute.
    pub(super) fn stored(head: MethodHead, data: Cow<'a, [u8]>) -> Result<Self> {
        let (max_locals, length) = Code::sizes(&data)?;
        Ok(Self { own: Own::Stored { data, max_locals: max_locals.into(), length }, head, layers: SmallVec::new() })
    }

    pub(super) fn decoded(head: MethodHead, body: Body) -> Self {
        Self { own: Own::Decoded(Box::new(body)), head, layers: SmallVec::new() }
    }

    /// The method's own code, as labels and instructions. `pool` is that of the method's class.
    pub fn body(&mut self, pool: &mut PoolBuilder<'_>) -> Result<&mut Body> {
        if let Own::Stored { ref data, max_locals, .. } = self.own {
            let mut body = Body::read(data, &self.head, pool)?;
            body.max_locals = max_locals;
            self.own = Own::Decoded(Box::new(body));
        }
        match &mut self.own {
            Own::Decoded(body) => Ok(body),
            Own::Stored { .. } => unreachable!("it has just been decoded"),
        }
    }

    /// Starts a layer of advice, inside those that were started before. `pool` is that of the method's class.
    pub fn advise<'e>(&'e mut self, pool: &'e mut PoolBuilder<'a>) -> Advice<'e, 'a> {
        let depth = self.layers.len();
        self.layers.push(Layer::default());
        Advice { pool, layer: &mut self.layers[depth], max_locals: self.own.max_locals() }
    }

    /// The number of local slots, those that advice has taken included.
    pub(crate) fn max_locals(&mut self) -> &mut u32 {
        self.own.max_locals()
    }

    /// Whether the method's own code was opened for changes, or any advice has a jump.
    pub(crate) fn may_change_flow(&self) -> bool {
        matches!(self.own, Own::Decoded(_)) || self.layers.iter().any(Layer::has_labels)
    }

    /// The size of the code as it was read.
    pub(crate) fn original_length(&self) -> usize {
        match &self.own {
            Own::Stored { length, .. } => *length,
            Own::Decoded(body) => body.original_length,
        }
    }

    /// Takes out the innermost layer, for its parts to be rearranged into a new one.
    pub(crate) fn take_layer(&mut self) -> Option<Layer> {
        self.layers.pop()
    }

    /// As [`advise`](Self::advise), but the new layer has the locals of one that was taken out.
    pub(crate) fn advise_with_locals<'e>(&'e mut self, of: &Layer, pool: &'e mut PoolBuilder<'a>) -> Advice<'e, 'a> {
        let advice = self.advise(pool);
        advice.layer.locals.clone_from(&of.locals);
        advice
    }

    /// Takes out all the layers so far, as the advice of a method that has `stub` for its own code. The stub has the
    /// first line and the parameters' names, and may use any local that has been handed out.
    pub(crate) fn split(&mut self, stub: &Snippet, pool: &mut PoolBuilder<'_>) -> Result<Self> {
        let own = self.body(pool)?;
        let mut body = Body::default();
        (body.max_stack, body.max_locals) = (stub.peak(), own.max_locals);
        body.frames = own.frames.as_ref().map(|_| Vec::new());
        let (start, end) = (body.new_label(), body.new_label());
        body.items.push(Item::Label(start));
        body.append(stub);
        body.items.push(Item::Label(end));
        body.lines.extend(own.lines.iter().min_by_key(|line| line.start).map(|&line| Line { start, ..line }));
        let parameters = |all: &[Variable]| {
            all.iter().filter(|it| it.start == Label(0)).map(|&it| Variable { start, end, ..it }).collect()
        };
        (body.variables, body.generic_variables) = (parameters(&own.variables), parameters(&own.generic_variables));
        Ok(Self { layers: std::mem::take(&mut self.layers), ..Self::decoded(self.head, body) })
    }

    pub(super) fn encode(&self, pool: &mut PoolBuilder<'_>) -> Result<Encoded> {
        let Self { own, head, layers } = self;
        match own {
            Own::Stored { data, .. } if layers.is_empty() => {
                Ok(Encoded { data: data.to_vec(), unframed: Vec::new(), dropped_attributes: Vec::new() })
            }
            Own::Stored { data, max_locals, .. } => {
                Enclosure { code: Code::parse(data)?, unframed: &[], max_locals: *max_locals, head, layers }.write(pool)
            }
            Own::Decoded(body) if layers.is_empty() => body.encode(pool),
            Own::Decoded(body) => {
                let Encoded { data, ref unframed, dropped_attributes } = body.encode(pool)?;
                let enclosure =
                    Enclosure { code: Code::parse(&data)?, unframed, max_locals: body.max_locals, head, layers };
                Ok(Encoded { dropped_attributes, ..enclosure.write(pool)? })
            }
        }
    }
}

impl Own<'_> {
    fn max_locals(&mut self) -> &mut u32 {
        match self {
            Self::Stored { max_locals, .. } => max_locals,
            Self::Decoded(body) => &mut body.max_locals,
        }
    }
}
