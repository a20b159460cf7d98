# frozen_string_literal: true

require_relative "wire"

# What a program writes and reads, for the conductor to judge.
module Evidence
  module_function

  def gather(a_case)
    program = a_case.program
    evidence = String.new
    if a_case.compresses?
      a_case.compressed.each do |packed|
        evidence << Wire.chunk(1, packed) << Wire.chunk(2, program.decompress(packed))
      end
    else
      a_case.values.each { |value| evidence << Wire.chunk(1, program.encode(program.build(value))) }
      program.define_singleton_method(:leaf) { |leaf| evidence << Evidence.field_for(leaf) }
      a_case.messages.each { |message| program.visit(program.decode(message)) }
      program.singleton_class.remove_method(:leaf)
    end
    evidence
  end

  def field_for(leaf)
    case leaf
    when nil then ""
    when true, false then Wire.signed(4, leaf ? 1 : 0)
    when Float then Wire.double(3, leaf)
    when Integer then leaf.bit_length < 64 ? Wire.signed(4, leaf) : Wire.chunk(5, leaf.to_s)
    when Symbol then Wire.chunk(5, leaf.name)
    when String then Wire.chunk(leaf.encoding == Encoding::BINARY ? 6 : 5, leaf)
    else raise TypeError, "read a #{leaf.class} where a plain value was expected"
    end
  end
end
