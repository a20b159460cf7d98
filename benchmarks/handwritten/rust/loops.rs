//! Loops as a Rust programmer would write them: `loops CODEC PAYLOAD METRIC MILLISECONDS`.
//! harnesses.py puts prost-build's and flatc's code beside this file.

#[allow(warnings)]
#[path = "people_generated.rs"]
mod fb;
#[path = "_.rs"]
mod pb;

use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::{Measurement, ValueFormatter, WallTime};
use criterion::Criterion;
use prost::Message;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Home {
    city: String,
    zip: i32,
}

#[derive(Serialize, Deserialize)]
struct Person {
    id: i32,
    name: String,
    active: bool,
    score: f64,
    about: String,
    tags: Vec<String>,
    home: Home,
}

#[derive(Serialize, Deserialize)]
struct People {
    people: Vec<Person>,
}

fn weigh<'a>(
    numbers: (i32, i32, f64, bool),
    texts: [&str; 3],
    tags: impl Iterator<Item = &'a str>,
) -> usize {
    let (id, zip, score, active) = numbers;
    let lengths = texts.map(str::len).iter().sum::<usize>() + tags.map(str::len).sum::<usize>();
    id as usize + zip as usize + score.to_bits() as usize + active as usize + lengths
}

fn read(all: People) -> usize {
    let each = black_box(&all).people.iter().map(|p| {
        let tags = p.tags.iter().map(String::as_str);
        weigh((p.id, p.home.zip, p.score, p.active), [&p.name, &p.about, &p.home.city], tags)
    });
    each.sum()
}

fn read_proto(message: &[u8]) -> usize {
    let all = pb::People::decode(message).unwrap();
    let each = black_box(&all).people.iter().map(|p| {
        let (home, tags) = (p.home.as_ref().unwrap(), p.tags.iter().map(String::as_str));
        weigh((p.id, home.zip, p.score, p.active), [&p.name, &p.about, &home.city], tags)
    });
    each.sum()
}

fn write_proto(all: &People) -> Vec<u8> {
    let people = all.people.iter().map(|p| pb::Person {
        id: p.id,
        name: p.name.clone(),
        active: p.active,
        score: p.score,
        about: p.about.clone(),
        tags: p.tags.clone(),
        home: Some(pb::Home { city: p.home.city.clone(), zip: p.home.zip }),
    });
    pb::People { people: people.collect() }.encode_to_vec()
}

fn read_flat(all: fb::People) -> usize {
    let each = black_box(&all).people().unwrap().iter().map(|p| {
        let home = p.home().unwrap();
        let texts = [p.name().unwrap(), p.about().unwrap(), home.city().unwrap()];
        weigh((p.id(), home.zip(), p.score(), p.active()), texts, p.tags().unwrap().iter())
    });
    each.sum()
}

fn write_flat(all: &People) -> flatbuffers::FlatBufferBuilder<'static> {
    let mut builder = flatbuffers::FlatBufferBuilder::with_capacity(1024);
    let mut people = Vec::with_capacity(all.people.len());
    for p in &all.people {
        let name = Some(builder.create_string(&p.name));
        let about = Some(builder.create_string(&p.about));
        let tags: Vec<_> = p.tags.iter().map(|tag| builder.create_string(tag)).collect();
        let tags = Some(builder.create_vector(&tags));
        let city = Some(builder.create_string(&p.home.city));
        let home = Some(fb::Home::create(&mut builder, &fb::HomeArgs { city, zip: p.home.zip }));
        let (id, active, score) = (p.id, p.active, p.score);
        let person = fb::PersonArgs { id, name, active, score, about, tags, home };
        people.push(fb::Person::create(&mut builder, &person));
    }
    let people = Some(builder.create_vector(&people));
    let root = fb::People::create(&mut builder, &fb::PeopleArgs { people });
    builder.finish(root, None);
    builder
}

struct CpuTime;

impl Measurement for CpuTime {
    type Intermediate = f64;
    type Value = f64;

    fn start(&self) -> f64 {
        let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut now) };
        now.tv_sec as f64 * 1e9 + now.tv_nsec as f64
    }
    fn end(&self, began: f64) -> f64 {
        self.start() - began
    }
    fn add(&self, one: &f64, other: &f64) -> f64 {
        one + other
    }
    fn zero(&self) -> f64 {
        0.0
    }
    fn to_f64(&self, ns: &f64) -> f64 {
        *ns
    }
    fn formatter(&self) -> &dyn ValueFormatter {
        WallTime.formatter()
    }
}

fn bench<T, R>(input: &T, work: impl Fn(&T) -> R) {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let length = Duration::from_millis(arguments[3].parse().unwrap());
    let folder = std::path::PathBuf::from(std::process::id().to_string());
    Criterion::default()
        .with_measurement(CpuTime)
        .output_directory(&folder)
        .warm_up_time(length / 3)
        .measurement_time(length)
        .sample_size(10)
        .nresamples(1001)
        .bench_function("loop", |bencher| bencher.iter(|| work(black_box(input))));
    let estimates = std::fs::read(folder.join("loop/new/estimates.json")).unwrap();
    let estimates: serde_json::Value = serde_json::from_slice(&estimates).unwrap();
    let typical = if estimates["slope"].is_null() { "mean" } else { "slope" };
    println!("{}", estimates[typical]["point_estimate"]);
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // A heap with holes, as in a long-running process. In a fresh one, blocks grow at its end.
    let blocks: Vec<_> = (0..20_000).map(|n| vec![1u8; 8 + n * 37 % 400]).collect();
    let _survivors: Vec<_> = black_box(blocks).into_iter().step_by(50).collect();
    let json = std::fs::read(&arguments[1]).unwrap();
    let value: People = serde_json::from_slice(&json).unwrap();
    let flat = write_flat(&value).finished_data().to_vec();
    match (arguments[0].as_str(), arguments[2] == "decode_read") {
        ("serde-json", true) => bench(&json, |it| read(serde_json::from_slice(it).unwrap())),
        ("serde-json", false) => bench(&value, |it| serde_json::to_vec(it).unwrap()),
        ("prost", true) => bench(&write_proto(&value), |it| read_proto(it)),
        ("prost", false) => bench(&value, write_proto),
        ("flatbuffers", true) => bench(&flat, |it| read_flat(fb::root_as_people(it).unwrap())),
        ("flatbuffers", false) => bench(&value, write_flat),
        ("rmp-serde", true) => {
            let message = rmp_serde::to_vec_named(&value).unwrap();
            bench(&message, |it| read(rmp_serde::from_slice(it).unwrap()))
        }
        ("rmp-serde", false) => bench(&value, |it| rmp_serde::to_vec_named(it).unwrap()),
        unknown => panic!("no loop for {unknown:?}"),
    }
}
