# frozen_string_literal: true

# Prints the bytes of the files that requiring a library loads, besides those that come with Ruby.
before = $LOADED_FEATURES.dup
require ARGV.fetch(0)
standard = RbConfig::CONFIG.values_at("rubylibdir", "rubyarchdir").map { |folder| "#{folder}/" }
puts ($LOADED_FEATURES - before).reject { |path| path.start_with?(*standard) }.sum { File.size(_1) }
