# A client that shares nothing with Payloadbench. It knows docs/devices.md, and takes its field
# numbers from the results.proto that the server hands out.
#   perl client.pl SERVER TOKEN
use strict;
use warnings;
use Digest::SHA qw(sha256_hex);
use HTTP::Tiny;
use JSON::PP qw(decode_json);
use Time::HiRes qw(time);

my ($server, $token) = @ARGV;
my $http = HTTP::Tiny->new(
    default_headers => { Authorization => "Bearer $token" },
    no_proxy        => '127.0.0.1',
);

sub call {
    my ($method, $path, $options) = @_;
    my $reply = $http->request($method, "$server/api/v1$path", $options // {});
    die "$reply->{status} $reply->{content}\n" unless $reply->{success};
    return $reply->{content};
}

my $proto = call(GET => '/results.proto');

sub varint {
    my ($n) = @_;
    return $n < 128 ? chr $n : chr($n & 127 | 128) . varint($n >> 7);
}

# Every field that this client sends is length-delimited.
sub message {
    my ($type, %fields) = @_;
    my ($body) = $proto =~ /^message $type \{(.*?)^\}/ms;
    return join '', map {
        my ($number) = $body =~ /^\s+[\w ]+ $_ = (\d+);/m or die "$type has no $_\n";
        varint($number << 3 | 2) . varint(length $fields{$_}) . $fields{$_};
    } sort keys %fields;
}

my $run   = decode_json(call(GET => '/device-link'))->{run_id};
my $bytes = call(GET => "/runs/$run/test-data/json/message");
my @seconds = map {
    my $start = time;
    decode_json($bytes) for 1 .. 50;
    (time - $start) / 50;
} 1 .. 5;

my $push = message(
    'Push',
    push_id => "perl-$$",
    device  => message('Device', model => 'A script', runtime => "Perl $^V"),
    results => message(
        'Result',
        format  => 'json',
        codec   => 'perl/json-pp',
        metric  => 'decode',
        unit    => 's',
        samples => pack('d<*', @seconds),
        sha256  => sha256_hex($bytes),
    ),
);
my $headers = { 'Content-Type' => 'application/x-protobuf' };
call(POST => "/runs/$run/device-results", { content => $push, headers => $headers });
print join("\n", @seconds), "\n";
