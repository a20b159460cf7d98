# frozen_string_literal: true

require "tempfile"

# The bytes in use: Ruby's object slots, and all that has been taken from glibc's malloc.
# ObjectSpace.memsize_of would miss what extensions hold, such as Protobuf's arenas.
class Heap
  PROBE_BYTES = 1_000_000

  # Nil where malloc cannot be asked, or is not the allocator that this Ruby uses.
  def self.open
    require "fiddle"
    heap = new
    heap if heap.growth { "x" * PROBE_BYTES } > PROBE_BYTES / 2
  rescue LoadError, Fiddle::DLError
    nil
  end

  def initialize
    pointer = Fiddle::TYPE_VOIDP
    @open = libc("fopen", [pointer, pointer], pointer)
    @report = libc("malloc_info", [Fiddle::TYPE_INT, pointer], Fiddle::TYPE_INT)
    @close = libc("fclose", [pointer], Fiddle::TYPE_INT)
    @file = Tempfile.new
  end

  # How much more is in use for as long as the block's result is held.
  def growth
    before = in_use
    @held = yield
    in_use - before
  ensure
    @held = nil
  end

  private

  def libc(name, arguments, result)
    Fiddle::Function.new(Fiddle::Handle::DEFAULT[name], arguments, result)
  end

  def in_use
    # Finalizers free more for the next collection to find.
    3.times { GC.start }
    slot_bytes + malloc_bytes
  end

  def slot_bytes
    unless GC.respond_to?(:stat_heap)
      return GC.stat(:heap_live_slots) * GC::INTERNAL_CONSTANTS[:RVALUE_SIZE]
    end

    GC.stat_heap.each_value.sum do |pool|
      (pool[:total_allocated_objects] - pool[:total_freed_objects]) * pool[:slot_size]
    end
  end

  def malloc_bytes
    stream = @open.call(@file.path, "w")
    @report.call(0, stream)
    @close.call(stream)
    # The totals follow each arena's own figures, and so replace them.
    sizes = File.read(@file.path).scan(/type="(\w+)".* size="(\d+)"/).to_h.transform_values(&:to_i)
    sizes["current"] + sizes["mmap"] - sizes["rest"] - sizes.fetch("fast", 0)
  end
end
