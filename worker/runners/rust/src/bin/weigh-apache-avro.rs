fn main() {
    use apache_avro::{reader::datum::GenericDatumReader, writer::datum::GenericDatumWriter};
    let schema = apache_avro::Schema::parse_reader(&mut std::io::stdin()).unwrap();
    let writer = GenericDatumWriter::builder(&schema).build().unwrap();
    let reader = GenericDatumReader::builder(&schema).build().unwrap();
    harness::sample::use_both::<harness::sample::Sample>(
        |value| writer.write_ser_to_vec(value).unwrap(),
        |message| reader.read_deser(&mut &*message).unwrap(),
    );
}
