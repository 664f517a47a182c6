//! The byte stream from the recorder to whoever shows the run.
//!
//! It can be cut at any byte and still decodes up to its last whole event, which is how a trace
//! outlives a trap or a killed worker. It is never stored, so it has no version. Events are in postcard's
//! format, or in [a shorter one](crate::short).

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::canvas::{Figure, Mark};
use crate::ending::Ending;
use crate::program::{Program, ScopeId, SiteId};
use crate::question::PartShape;

/// Texts, objects, frames and variables are numbered from 0 in the order of their declaring events.
pub type TextId = u32;
pub type ObjectId = u32;
pub type FrameId = u32;
pub type VariableId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Unbound,
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// Anything without parts, as the text that shows it: a string's `repr`, a function, a field name.
    Text(TextId),
    Object(ObjectId),
}

impl Value {
    pub fn as_object(self) -> Option<ObjectId> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ObjectKind {
    List,
    Tuple,
    Set,
    /// Items alternate key and value.
    Dict,
    /// An instance or a named tuple. Items alternate field name and value.
    Fields,
    /// A class's own variables, as for `Fields`.
    Class,
    /// The variable that a closure shares with its maker: no item while unbound, else one.
    Cell,
}

impl ObjectKind {
    /// Items to an entry.
    pub fn stride(self) -> usize {
        match self {
            Self::Dict | Self::Fields | Self::Class => 2,
            Self::List | Self::Tuple | Self::Set | Self::Cell => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stream {
    Stdout,
    Stderr,
    /// A line of input, echoed as a terminal would.
    Stdin,
}

/// Which part of an assertion a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operand {
    Actual,
    Expected,
}

/// The static side of an assertion, read from the syntax tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assertion {
    pub site: SiteId,
    /// The expression under test, as written.
    pub subject: String,
    /// Words that go before the expected value, such as `at most`, or stand for it, such as `a true value`.
    pub relation: String,
}

/// To a [`crate::question::Question`]. A part is a range of bytes in the statement's source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    HasPart(PartShape),
    /// A part's value, and the time at which it was worked out.
    Part(Range<u32>, String, u32),
    /// Nanoseconds on the program's clock.
    Work(u64),
    Value(String),
    Error(String),
    /// The part that was worked out last has changed the object that is this one's value.
    Changed(Range<u32>, String),
}

/// A file that the program made or changed, as it was when the run ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrittenFile {
    /// From the project's folder, or from `/` if it lies outside that.
    pub path: String,
    pub length: usize,
    /// None if the run's files are over their limit.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event<'a> {
    /// More of the program: at the start, and whenever a file is imported.
    Program(Box<Program>, Vec<Assertion>),
    Text(#[serde(borrow)] Cow<'a, str>),
    Object {
        kind: ObjectKind,
        class: TextId,
    },
    Splice {
        object: ObjectId,
        at: u32,
        removed: u32,
        items: Vec<Value>,
    },
    Replace {
        object: ObjectId,
        at: u32,
        item: Value,
    },
    /// The object has this many entries beyond those recorded.
    Omitted {
        object: ObjectId,
        entries: u32,
    },
    /// `globals` is the frame that holds its module's variables, which may be this one.
    Frame {
        scope: ScopeId,
        globals: FrameId,
    },
    /// The `__name__` of the module whose variables the latest frame holds.
    Module(TextId),
    /// The latest frame is a comprehension's or a generator expression's, and sees the variables of this one.
    Host(FrameId),
    Variable {
        frame: FrameId,
        name: TextId,
    },
    Bind {
        variable: VariableId,
        value: Value,
    },
    Operand(Operand, Value),
    Output(Stream, #[serde(borrow)] Cow<'a, str>),
    /// At so many milliseconds on the program's clock.
    Draw(u32, Mark),
    Answer(Answer),
    File(Box<WrittenFile>),
    /// The program called `sys.exit`, with this status.
    Exit(i32),
    /// For whoever asked for the run. The recording only keeps it.
    Note(Vec<u8>),
    // Each of the next seven is a step.
    Call(FrameId),
    Resume(FrameId),
    Site(SiteId),
    /// Each exception has a text of its own, so equal ids mean one exception passing through.
    Raise(TextId),
    Return(Value),
    Suspend(Value),
    /// The frame ends by an exception.
    Unwind(TextId),
    End(Box<Ending>),
}

impl<'a> Event<'a> {
    pub fn encode(&self, bytes: &mut Vec<u8>) {
        postcard::serialize_with_flavor(self, Appender(bytes)).expect("writing to a Vec cannot fail");
    }

    /// Roughly what it adds to the page's memory, with its indexes and its views.
    #[inline(always)]
    pub fn decoded_bytes(&self) -> usize {
        20 + match self {
            Self::Splice { items, .. } => size_of_val(&items[..]),
            Self::Replace { .. } => 8,
            Self::Object { .. } | Self::Call(_) => 28,
            Self::Text(text) | Self::Output(_, text) => 2 * text.len(),
            Self::Draw(_, Mark::Show(_, Figure::Polygon { points, .. })) => 32 + size_of_val(&points[..]),
            Self::Draw(..) => 32,
            _ => 0,
        }
    }

    /// The event at the start of `bytes`, if it is whole, and what follows it.
    pub fn decode(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        postcard::take_from_bytes(bytes).ok()
    }
}

struct Appender<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Appender<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        // Most are a number's one or two bytes, and in wasm a copy of any length is a call out of the module.
        match bytes.len() {
            ..=4 => bytes.iter().for_each(|&byte| self.0.push(byte)),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}
