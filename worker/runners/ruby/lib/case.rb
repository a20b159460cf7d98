# frozen_string_literal: true

require_relative "wire"

# One payload in one format, with the program that handles it.
class Case
  attr_reader :program, :messages

  # Compiles a program now, and gives a function that runs its set-up.
  def self.loader(folder)
    path = File.join(folder, "program.rb")
    # A module of its own keeps one program's constants apart from another's.
    name = "Program#{folder.hash.abs}"
    source = "module #{name}; extend self; #{File.read(path, encoding: "UTF-8")}\nself; end"
    code = RubyVM::InstructionSequence.compile(source, path, path, 1, frozen_string_literal: true)
    -> { code.eval }
  end

  def self.read_messages(path)
    File.open(path, "rb") { |file| Enumerator.produce { Wire.read_frame(file) }.take_while(&:itself) }
  end

  # Objects grow old after three collections, and the frequent minor ones then pass them over.
  def self.settle = 3.times { GC.start }

  def initialize(program, messages_path, values_path)
    @program = program
    @messages = Case.read_messages(messages_path)
    @values_path = values_path
  end

  def compresses? = @values_path.nil?

  def values = @values ||= settled(Marshal.load(File.binread(@values_path)).last)

  def built = @built ||= settled(values.map { |value| program.build(value) })

  def compressed = @compressed ||= messages.map { |message| program.compress(message) }

  private

  # A few small objects are not worth three collections.
  def settled(objects)
    Case.settle if messages.sum(&:bytesize) > 20_000
    objects
  end
end
