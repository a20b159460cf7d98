# frozen_string_literal: true

# The timed loops, and the clock.
module Timing
  CPU = Process::CLOCK_PROCESS_CPUTIME_ID
  WALL = Process::CLOCK_MONOTONIC

  # By Operation: the case's inputs, and what is done with each.
  OPERATIONS = {
    1 => [:messages, "program.read(program.decode(input))"],
    2 => [:messages, "program.decode(input)"],
    3 => [:values, "program.encode(program.build(input))"],
    4 => [:built, "program.encode(input)"],
    5 => [:messages, "program.compress(input)"],
    6 => [:compressed, "program.decompress(input)"]
  }.freeze

  # The work is written into each loop, since calling a block would add to a small message's time.
  OPERATIONS.each do |operation, (_, work)|
    module_eval <<~RUBY, __FILE__, __LINE__ + 1
      def self.loop#{operation}(program, inputs)
        index = -1
        count = inputs.size
        while (index += 1) < count
          input = inputs[index]
          #{work}
        end
      end
    RUBY
  end

  module_function

  def batch(a_case, operation, passes)
    inputs = a_case.public_send(OPERATIONS.fetch(operation).first) * passes
    -> { send(:"loop#{operation}", a_case.program, inputs) }
  end

  # Nanoseconds of CPU time, and of the wall clock.
  def time
    wall = now(WALL)
    began = now(CPU)
    yield
    [now(CPU) - began, now(WALL) - wall]
  end

  def clock_step
    readings = Enumerator.produce { now(CPU) }.lazy.uniq.first(6)
    readings.each_cons(2).map { |earlier, later| later - earlier }.min
  end

  def now(clock) = Process.clock_gettime(clock, :nanosecond)
end
