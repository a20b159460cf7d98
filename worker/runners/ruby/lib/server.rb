# frozen_string_literal: true

require_relative "case"
require_relative "evidence"
require_relative "timing"
require_relative "wire"

# Answers each request of runner.proto.
class Server
  HANDLERS = [nil, :hello, :first_decode, :load_case, :verify, :time, :measure_memory].freeze

  def initialize
    @programs = {}
    @cases = {}
  end

  def answer(request)
    kind, (body,) = Wire.parse(request).first
    send(HANDLERS.fetch(kind), Wire.parse(body))
  rescue StandardError, ScriptError, SystemStackError, NoMemoryError => e
    text = "#{e.class}: #{e.message.dup.force_encoding("UTF-8").scrub}"
    Wire.chunk(1, text.split.join(" "))
  end

  private

  def hello(fields)
    fields[2].each { |library| require library }
    Case.settle
    Wire.chunk(2, Wire.integer(1, 1) << Wire.double(2, Timing.clock_step))
  end

  def first_decode(fields)
    folder = fields[2].first
    loader = Case.loader(folder)
    message = Case.read_messages(fields[3].first).first
    timing do
      program = @programs[folder] = loader.call
      program.read(program.decode(message))
    end
  end

  def load_case(fields)
    folder = fields[2].first
    program = @programs[folder] ||= Case.loader(folder).call
    @cases[fields[1].first] = Case.new(program, fields[3].first, fields[4].first)
    ""
  end

  def verify(fields) = Wire.chunk(3, Evidence.gather(case_of(fields)))

  def time(fields)
    operation = fields[2].first
    work = Timing.batch(case_of(fields), operation, fields[3].first)
    Timing.batch(case_of(fields), operation, 1).call if fields[4].any?
    timing(&work)
  end

  def measure_memory(fields)
    # Only one round in a run needs Fiddle.
    require_relative "memory"
    figures = Memory.measure(case_of(fields)).each.with_index(1)
    Wire.chunk(5, figures.filter_map { |bytes, field| Wire.double(field, bytes) if bytes }.join)
  end

  def case_of(fields) = @cases.fetch(fields[1].first)

  def timing(&work)
    ns, wall_ns = Timing.time(&work)
    Wire.chunk(4, Wire.double(1, ns) << Wire.double(2, wall_ns))
  end
end
