//! One payload in one format, with the program that handles it: the timed loops.

use std::hint::black_box;

use crate::counting::counted;
use crate::leaves::EVIDENCE;
use crate::plain::{parse, Load};
use crate::wire::{Evidence, Memory, Operation};

/// Cases last as long as the process, which lets built objects borrow from their values.
pub type Messages = &'static [Vec<u8>];

pub trait Case {
    /// Does what must come before the clock starts.
    fn prepare(&mut self, operation: Operation);
    fn run(&self, operation: Operation, passes: u32);
    fn evidence(&mut self) -> Evidence;
    fn memory(&mut self) -> Memory;
}

/// The functions of a format's program.
pub trait Codec: 'static {
    type Value: Load;
    type Built<'a>;
    type Encoded: AsRef<[u8]>;
    type Decoded<'a>;
    /// A decoded message points into its bytes.
    const BORROWS: bool;

    fn build(value: &Self::Value) -> Self::Built<'_>;
    fn encode(built: &Self::Built<'_>) -> Self::Encoded;
    fn decode(message: &[u8]) -> Self::Decoded<'_>;
    fn read(decoded: &Self::Decoded<'_>) -> u64;
    fn visit(decoded: &Self::Decoded<'_>) -> u64;
}

/// A buffer that was filled from its end, and where the message starts. It saves a copy.
pub struct Finished(pub (Vec<u8>, usize));

impl AsRef<[u8]> for Finished {
    fn as_ref(&self) -> &[u8] {
        let (buffer, start) = &self.0;
        &buffer[*start..]
    }
}

pub struct Format<C: Codec> {
    messages: Messages,
    path: String,
    values: &'static [C::Value],
    built: Vec<C::Built<'static>>,
}

impl<C: Codec> Format<C> {
    pub fn load(messages: Messages, path: String) -> Box<dyn Case> {
        Box::new(Self { messages, path, values: &[], built: Vec::new() })
    }

    /// The message is hidden from the optimiser between the two, or it could skip some decoding.
    #[inline]
    fn decode_read(message: &[u8]) -> u64 {
        C::read(black_box(&C::decode(message)))
    }
}

impl<C: Codec> Case for Format<C> {
    fn prepare(&mut self, operation: Operation) {
        if matches!(operation, Operation::BuildEncode | Operation::Encode) && self.values.is_empty()
        {
            self.values = Vec::load(&parse(&std::fs::read(&self.path).unwrap())).leak();
        }
        if matches!(operation, Operation::Encode) && self.built.is_empty() {
            self.built = self.values.iter().map(C::build).collect();
        }
    }

    fn run(&self, operation: Operation, passes: u32) {
        match operation {
            Operation::DecodeRead => repeat(passes, self.messages, |it| Self::decode_read(it)),
            Operation::Decode => repeat(passes, self.messages, |it| C::decode(it)),
            Operation::BuildEncode => repeat(passes, self.values, |it| C::encode(&C::build(it))),
            Operation::Encode => repeat(passes, &self.built, C::encode),
            _ => panic!("a format has no {operation:?}"),
        }
    }

    fn evidence(&mut self) -> Evidence {
        self.prepare(Operation::BuildEncode);
        EVIDENCE.take();
        for message in self.messages {
            C::visit(&C::decode(message));
        }
        let encoded = self.values.iter().map(|it| C::encode(&C::build(it)).as_ref().to_vec());
        Evidence { encoded: encoded.collect(), ..EVIDENCE.take() }
    }

    fn memory(&mut self) -> Memory {
        // So that the library has filled its caches.
        self.run(Operation::DecodeRead, 1);
        let reading = |message: &[u8]| counted(|| Self::decode_read(message));
        let retained = |message: &[u8]| {
            let held = size_of::<C::Decoded<'_>>() + if C::BORROWS { message.len() } else { 0 };
            counted(|| C::decode(message)).live + held as isize
        };
        Memory {
            retained: mean(self.messages, &retained),
            allocated: mean(self.messages, &|message| reading(message).allocated),
            peak: mean(self.messages, &|message| reading(message).peak),
        }
    }
}

pub type Transform = fn(&[u8]) -> Vec<u8>;

pub struct Compression {
    compress: Transform,
    decompress: Transform,
    messages: Messages,
    packed: Vec<Vec<u8>>,
}

impl Compression {
    pub fn load(messages: Messages, compress: Transform, decompress: Transform) -> Box<dyn Case> {
        let packed = messages.iter().map(|message| compress(message)).collect();
        Box::new(Self { compress, decompress, messages, packed })
    }
}

impl Case for Compression {
    fn prepare(&mut self, _: Operation) {}

    fn run(&self, operation: Operation, passes: u32) {
        match operation {
            Operation::Compress => repeat(passes, self.messages, |it| (self.compress)(it)),
            Operation::Decompress => repeat(passes, &self.packed, |it| (self.decompress)(it)),
            _ => panic!("a compression has no {operation:?}"),
        }
    }

    fn evidence(&mut self) -> Evidence {
        let decompressed = self.packed.iter().map(|packed| (self.decompress)(packed)).collect();
        Evidence { encoded: self.packed.clone(), decompressed, ..Default::default() }
    }

    fn memory(&mut self) -> Memory {
        self.run(Operation::Decompress, 1);
        let allocated = |packed: &[u8]| counted(|| (self.decompress)(packed)).allocated;
        Memory { allocated: mean(&self.packed, &allocated), ..Default::default() }
    }
}

/// Each result is dropped within the time, as a collector's work is in other runtimes'.
fn repeat<'a, T, R>(passes: u32, inputs: &'a [T], work: impl Fn(&'a T) -> R) {
    for _ in 0..passes {
        for input in inputs {
            black_box(&work(black_box(input)));
        }
    }
}

fn mean(messages: &[Vec<u8>], bytes: &dyn Fn(&[u8]) -> isize) -> Option<f64> {
    let total: isize = messages.iter().map(|message| bytes(message)).sum();
    Some(total as f64 / messages.len() as f64)
}
