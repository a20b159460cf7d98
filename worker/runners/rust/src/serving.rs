//! A program's side of the requests that the runner passes on.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::panic::{self, catch_unwind};

use prost::Message;

use crate::cases::{Case, Messages};
use crate::clock::time;
use crate::wire::{self, read_frame, Operation, Reply, Request};

/// Makes a case of some messages and the path of their values.
type Program = fn(Messages, String) -> Box<dyn Case>;

thread_local! {
    static CASES: RefCell<HashMap<u32, Box<dyn Case>>> = RefCell::default();
}

/// A panic is an error in the reply, and the runner carries on.
pub fn answer(request: &[u8], program: Program) -> Vec<u8> {
    panic::set_hook(Box::new(|_| ()));
    let reply = catch_unwind(|| reply(Request::decode(request).unwrap(), program));
    let reply = reply.unwrap_or_else(|cause| {
        let text = cause.downcast_ref::<String>().map(String::as_str);
        let text = text.or(cause.downcast_ref::<&str>().copied()).unwrap_or("it panicked");
        let error = text.trim_start_matches("called `Result::unwrap()` on an `Err` value: ");
        Reply { error: error.lines().next().map(Into::into), ..Default::default() }
    });
    reply.encode_to_vec()
}

fn reply(request: Request, program: Program) -> Reply {
    let mut reply = Reply::default();
    if let Some(case) = request.first_decode {
        let case = load(case, 1, program);
        // The first reading of a clock is slow.
        time(|| ());
        reply.timing = Some(time(|| case.run(Operation::DecodeRead, 1)));
    } else if let Some(case) = request.load {
        CASES.with_borrow_mut(|cases| cases.insert(case.id, load(case, usize::MAX, program)));
    } else if let Some(job) = request.verify {
        reply.evidence = Some(with_case(job.case_id, |case| case.evidence()));
    } else if let Some(job) = request.measure_memory {
        reply.memory = Some(with_case(job.case_id, |case| case.memory()));
    } else if let Some(job) = request.time {
        let operation = job.operation();
        reply.timing = Some(with_case(job.case_id, |case| {
            case.prepare(operation);
            case.run(operation, job.discard_first.into());
            time(|| case.run(operation, job.passes))
        }));
    }
    reply
}

fn load(case: wire::Case, most: usize, program: Program) -> Box<dyn Case> {
    let mut file = BufReader::new(File::open(case.messages).unwrap());
    let messages: Vec<_> = std::iter::from_fn(|| read_frame(&mut file)).take(most).collect();
    program(messages.leak(), case.values)
}

fn with_case<T>(id: u32, work: impl FnOnce(&mut dyn Case) -> T) -> T {
    CASES.with_borrow_mut(|cases| work(cases.get_mut(&id).unwrap().as_mut()))
}
