# frozen_string_literal: true

# As much of Protobuf as runner.proto needs, so that a runner loads no library but its codec's.
module Wire
  module_function

  def read_frame(io)
    head = io.read(4)
    head && io.read(head.unpack1("V"))
  end

  def frame(content) = [content.bytesize].pack("V") << content

  # The values of each field, by number. Requests hold only varints and chunks.
  def parse(message)
    fields = Hash.new { |hash, number| hash[number] = [] }
    bytes = message.bytes
    until bytes.empty?
      tag = take_varint(bytes)
      number = take_varint(bytes)
      fields[tag >> 3] << ((tag & 7).zero? ? number : bytes.shift(number).pack("C*"))
    end
    fields
  end

  def take_varint(bytes)
    length = bytes.index { |byte| byte < 128 } + 1
    bytes.shift(length).reverse.reduce(0) { |number, byte| (number << 7) | (byte & 127) }
  end

  def varint(number)
    *first, last = number.digits(128)
    [*first.map { |digit| digit | 128 }, last].pack("C*")
  end

  def integer(field, number) = varint(field << 3) << varint(number)

  def signed(field, number) = integer(field, (number << 1) ^ (number >> 63))

  def double(field, number) = varint((field << 3) | 1) << [number].pack("E")

  def chunk(field, content) = varint((field << 3) | 2) << varint(content.bytesize) << content.b
end
