# frozen_string_literal: true

# Prints a line for Ruby and for each gem named in the arguments that is installed.
puts "ruby #{RUBY_VERSION}#{"+YJIT" if defined?(RubyVM::YJIT) && RubyVM::YJIT.enabled?}"
ARGV.each do |name|
  newest = Gem::Specification.find_all_by_name(name).map(&:version).max
  puts "#{name} #{newest}" if newest
end
