//! Serves protos/runner.proto, by loading each case's program and passing its requests on.

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::io::{stdin, stdout, Write};

use harness::wire::{read_frame, Greeting, Reply, Request};
use harness::{clock, Answer};
use prost::Message;

fn main() -> std::io::Result<()> {
    keep_freed_memory();
    let mut programs: HashMap<u32, Answer> = HashMap::new();
    while let Some(frame) = read_frame(&mut stdin()) {
        let request = Request::decode(&frame[..])?;
        let reply = if let Some(case) = request.first_decode.or(request.load) {
            programs.entry(case.id).or_insert_with(|| open(&case.program))(&frame)
        } else if let Some(job) = request.verify.or(request.time).or(request.measure_memory) {
            programs[&job.case_id](&frame)
        } else {
            let clock_step_ns = clock::step().as_nanos() as f64;
            let greeting = Some(Greeting { cpu_clock: true, clock_step_ns });
            Reply { greeting, ..Default::default() }.encode_to_vec()
        };
        stdout().write_all(&(reply.len() as u32).to_le_bytes())?;
        stdout().write_all(&reply)?;
        stdout().flush()?;
    }
    Ok(())
}

fn open(folder: &str) -> Answer {
    let path = CString::new(format!("{folder}/program.so")).unwrap();
    unsafe {
        let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW);
        assert!(!library.is_null(), "error: {:?}", CStr::from_ptr(libc::dlerror()));
        std::mem::transmute::<*mut libc::c_void, Answer>(libc::dlsym(library, c"answer".as_ptr()))
    }
}

/// As glibc comes to do in a long-running process. Otherwise whether a message pays for page
/// faults would depend on what other cases had freed before it.
fn keep_freed_memory() {
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
    }
}
