# frozen_string_literal: true

require_relative "heap"

# Memory for one message, as the mean over enough of them to drown malloc's own bookkeeping.
module Memory
  MOST_MESSAGES = 2000
  ENOUGH_BYTES = 1_000_000

  module_function

  # Retained and allocated bytes. Nil is what cannot be told.
  def measure(a_case)
    return [] unless (heap = Heap.open)

    program = a_case.program
    if a_case.compresses?
      packed = sample(a_case.compressed, a_case.messages)
      return [nil, allocated(heap, packed) { |message| program.decompress(message) }]
    end
    messages = sample(a_case.messages, a_case.messages)
    [
      retained(heap, messages, program),
      allocated(heap, messages) { |message| program.read(program.decode(message)) }
    ]
  end

  # Spread evenly over the inputs' sizes, and repeated if they are few and small.
  def sample(inputs, messages)
    count = [inputs.size, MOST_MESSAGES].min
    ordered = inputs.sort_by(&:bytesize)
    spread = Array.new(count) { |index| ordered[(index + 0.5) * inputs.size / count] }
    spread * (ENOUGH_BYTES / (messages.sum(&:bytesize) + 1)).clamp(1, MOST_MESSAGES / count)
  end

  def retained(heap, messages, program)
    held = Array.new(messages.size)
    bytes = heap.growth do
      # A copy of the input, which stays alive only if the result points into it.
      messages.each_with_index { |message, index| held[index] = program.decode(message + "") }
    end
    bytes.fdiv(messages.size) if bytes.positive?
  end

  # Ruby counts objects and not bytes, so all that the work made is kept alive and weighed.
  def allocated(heap, inputs, &work)
    everything = []
    bytes = heap.growth do
      GC.disable
      inputs.each(&work)
      ObjectSpace.each_object { |object| everything << object }
      # A copy is exactly as long as it needs to be, so its own weight is known.
      everything = Array.new(everything.size) { |index| everything[index] }.tap { everything.clear }
    ensure
      GC.enable
    end
    bytes -= everything.size * Fiddle::SIZEOF_VOIDP
    bytes.fdiv(inputs.size) if bytes.positive?
  end
end
