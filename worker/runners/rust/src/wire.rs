//! The messages of protos/runner.proto. A oneof is written as its optional fields.

use prost::{Enumeration, Message};

#[derive(Message)]
pub struct Request {
    #[prost(message, tag = "1")]
    pub hello: Option<()>,
    #[prost(message)]
    pub first_decode: Option<Case>,
    #[prost(message)]
    pub load: Option<Case>,
    #[prost(message)]
    pub verify: Option<Job>,
    #[prost(message)]
    pub time: Option<Job>,
    #[prost(message)]
    pub measure_memory: Option<Job>,
}

#[derive(Message)]
pub struct Reply {
    #[prost(string, optional, tag = "1")]
    pub error: Option<String>,
    #[prost(message)]
    pub greeting: Option<Greeting>,
    #[prost(message)]
    pub evidence: Option<Evidence>,
    #[prost(message)]
    pub timing: Option<Timing>,
    #[prost(message)]
    pub memory: Option<Memory>,
}

#[derive(Message)]
pub struct Greeting {
    #[prost(bool, tag = "1")]
    pub cpu_clock: bool,
    #[prost(double)]
    pub clock_step_ns: f64,
}

#[derive(Message)]
pub struct Case {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    #[prost(string)]
    pub program: String,
    #[prost(string)]
    pub messages: String,
    #[prost(string)]
    pub values: String,
}

/// A `Time`, or a `Verify` or `MeasureMemory`, which have its first field.
#[derive(Message)]
pub struct Job {
    #[prost(uint32, tag = "1")]
    pub case_id: u32,
    #[prost(enumeration = "Operation")]
    pub operation: i32,
    #[prost(uint32)]
    pub passes: u32,
    #[prost(bool)]
    pub discard_first: bool,
}

#[derive(Clone, Copy, Debug, Enumeration)]
pub enum Operation {
    Unspecified = 0,
    DecodeRead = 1,
    Decode = 2,
    BuildEncode = 3,
    Encode = 4,
    Compress = 5,
    Decompress = 6,
}

#[derive(Message)]
pub struct Evidence {
    #[prost(bytes, repeated, tag = "1")]
    pub encoded: Vec<Vec<u8>>,
    #[prost(bytes, repeated)]
    pub decompressed: Vec<Vec<u8>>,
    #[prost(double, repeated)]
    pub doubles: Vec<f64>,
    #[prost(sint64, repeated)]
    pub integers: Vec<i64>,
    #[prost(string, repeated)]
    pub strings: Vec<String>,
    #[prost(bytes, repeated)]
    pub blobs: Vec<Vec<u8>>,
}

#[derive(Message)]
pub struct Timing {
    #[prost(double, tag = "1")]
    pub ns: f64,
    #[prost(double)]
    pub wall_ns: f64,
}

#[derive(Message)]
pub struct Memory {
    #[prost(double, optional, tag = "1")]
    pub retained: Option<f64>,
    #[prost(double, optional)]
    pub allocated: Option<f64>,
    #[prost(double, optional)]
    pub peak: Option<f64>,
}

/// The next frame, or None at the end.
pub fn read_frame(input: &mut impl std::io::Read) -> Option<Vec<u8>> {
    let mut length = [0; 4];
    input.read_exact(&mut length).ok()?;
    let mut frame = vec![0; u32::from_le_bytes(length) as usize];
    input.read_exact(&mut frame).ok()?;
    Some(frame)
}
