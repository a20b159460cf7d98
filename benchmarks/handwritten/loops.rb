# frozen_string_literal: true

# Loops as a Ruby programmer would write them, under benchmark-ips. Prints mean ns by METRIC.
#   ruby loops.rb FOLDER CODEC PAYLOAD SECONDS
require "benchmark/ips"
require "json"

folder, codec, payload, seconds = ARGV
document = JSON.parse(File.read(File.join(folder, payload), encoding: "UTF-8"))

def read_hashes(document)
  document["people"].each do |person|
    person["id"]
    person["name"]
    person["active"]
    person["score"]
    person["about"]
    person["tags"].each { |tag| tag }
    home = person["home"]
    home["city"]
    home["zip"]
  end
end

def read_messages(message)
  message.people.each do |person|
    person.id
    person.name
    person.active
    person.score
    person.about
    person.tags.each { |tag| tag }
    home = person.home
    home.city
    home.zip
  end
end

if codec == "protobuf"
  require "google/protobuf"
  pool = Google::Protobuf::DescriptorPool.generated_pool
  pool.add_serialized_file(File.binread(File.join(folder, "people.descriptor")))
  People, = %w[People Person Home].map { |name| pool.lookup(name).msgclass }
end

report = Benchmark.ips(quiet: true) do |job|
  job.config(time: Float(seconds), warmup: Float(seconds) / 2)
  if codec == "protobuf"
    bytes = People.encode(People.new(document))
    job.report("decode_read") { read_messages(People.decode(bytes)) }
    job.report("build_encode") { People.encode(People.new(document)) }
  else
    bytes = JSON.generate(document)
    job.report("decode_read") { read_hashes(JSON.parse(bytes)) }
    job.report("build_encode") { JSON.generate(document) }
  end
end
puts JSON.generate(report.entries.to_h { |each| [each.label, each.microseconds * 1e3 / each.iterations] })
