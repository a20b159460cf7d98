fn main() {
    harness::sample::use_both::<String>(
        |text| {
            let mut builder = flatbuffers::FlatBufferBuilder::new();
            let text = builder.create_string(text);
            let table = builder.start_table();
            builder.push_slot_always(4, text);
            let table = builder.end_table(table);
            builder.finish(table, None);
            builder.finished_data().to_vec()
        },
        |message| flatbuffers::root::<&str>(message).unwrap().into(),
    );
}
