# frozen_string_literal: true

# Loops as a Ruby programmer would write them, under benchmark-ips. Prints a call's mean CPU ns.
#   ruby loops.rb CODEC PAYLOAD METRIC
require "benchmark/ips"
require "json"

codec, payload, metric = ARGV
document = JSON.parse(File.read(payload, encoding: "UTF-8"))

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
  pool.add_serialized_file(File.binread("people.descriptor"))
  People, = %w[People Person Home].map { |name| pool.lookup(name).msgclass }
end

Benchmark::Timing.define_singleton_method(:now) do
  Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :float_microsecond)
end

bytes = codec == "json" ? JSON.generate(document) : People.encode(People.new(document))
work = {
  %w[json decode_read] => -> { read_hashes(JSON.parse(bytes)) },
  %w[json build_encode] => -> { JSON.generate(document) },
  %w[protobuf decode_read] => -> { read_messages(People.decode(bytes)) },
  %w[protobuf build_encode] => -> { People.encode(People.new(document)) }
}.fetch([codec, metric])
document = nil if metric == "decode_read"

report = Benchmark.ips(quiet: true) do |job|
  job.config(time: 0.3, warmup: 0.15)
  job.report(metric, &work)
end
entry, = report.entries
puts entry.microseconds * 1e3 / entry.iterations
