# frozen_string_literal: true

# Serves protos/runner.proto on stdin and stdout.
require_relative "lib/server"

requests = $stdin.binmode
replies = $stdout.dup.binmode
# Whatever a library prints must not end up among the replies.
$stdout.reopen($stderr)

server = Server.new
while (request = Wire.read_frame(requests))
  replies.write(Wire.frame(server.answer(request)))
  replies.flush
end
