fn main() {
    use capnp::{message, serialize, text};
    harness::sample::use_both::<String>(
        |text| {
            let mut built = message::Builder::new_default();
            built.set_root::<text::Owned>(text.as_str()).unwrap();
            serialize::write_message_to_words(&built)
        },
        |message| {
            let read = serialize::read_message_from_flat_slice(&mut &*message, Default::default())
                .unwrap();
            read.get_root::<text::Reader>().unwrap().to_string().unwrap()
        },
    );
}
