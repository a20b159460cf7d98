//! Runs a library's code generator on stdin, and writes the code into the current folder.

use std::io::{stdin, Read};
use std::path::Path;

use prost::Message;

fn main() {
    let mut input = Vec::new();
    stdin().read_to_end(&mut input).unwrap();
    match std::env::args().nth(1).as_deref() {
        Some("prost") => prost_build::Config::new()
            .out_dir(".")
            .retain_enum_prefix()
            .compile_fds(prost_types::FileDescriptorSet::decode(&input[..]).unwrap())
            .unwrap(),
        Some("capnp") => capnpc::codegen::CodeGenerationCommand::new()
            .output_directory(Path::new("."))
            .run(&input[..])
            .unwrap(),
        _ => panic!("error: name prost or capnp"),
    }
}
