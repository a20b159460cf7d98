// Loops as a Go programmer would write them. harnesses.py puts protoc-gen-go's code for
// people.proto beside this file.
package loops

import (
	"encoding/json"
	"flag"
	"os"
	"syscall"
	"testing"

	"google.golang.org/protobuf/proto"
)

type home struct {
	City string `json:"city"`
	Zip  int32  `json:"zip"`
}

type person struct {
	ID     int32    `json:"id"`
	Name   string   `json:"name"`
	Active bool     `json:"active"`
	Score  float64  `json:"score"`
	About  string   `json:"about"`
	Tags   []string `json:"tags"`
	Home   home     `json:"home"`
}

type directory struct {
	People []person `json:"people"`
}

var total int

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text []byte) *directory {
	var parsed directory
	return must(&parsed, json.Unmarshal(text, &parsed))
}

var path = flag.String("payload", "", "a JSON file")

func payload() []byte { return must(os.ReadFile(*path)) }

// cpuTime reports the CPU time from now until its result is called.
func cpuTime(b *testing.B) func() {
	now := func() int64 {
		var usage syscall.Rusage
		must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return usage.Utime.Nano() + usage.Stime.Nano()
	}
	began := now()
	return func() { b.ReportMetric(float64(now()-began)/float64(b.N), "cpu-ns/op") }
}

func weigh(id, zip int32, score float64, active bool, tags []string, name, about, city string) {
	sum := int(id+zip) + int(score) + len(name) + len(about) + len(city)
	for _, tag := range tags {
		sum += len(tag)
	}
	if active {
		sum++
	}
	total += sum
}

func toProto(from *directory) *People {
	people := make([]*Person, len(from.People))
	for i := range from.People {
		p := &from.People[i]
		people[i] = &Person{
			Id: p.ID, Name: p.Name, Active: p.Active, Score: p.Score, About: p.About, Tags: p.Tags,
			Home: &Home{City: p.Home.City, Zip: p.Home.Zip},
		}
	}
	return &People{People: people}
}

func Benchmark_json_decode_read(b *testing.B) {
	text := payload()
	defer cpuTime(b)()
	for b.Loop() {
		people := parse(text).People
		for i := range people {
			p := &people[i]
			weigh(p.ID, p.Home.Zip, p.Score, p.Active, p.Tags, p.Name, p.About, p.Home.City)
		}
	}
}

func Benchmark_json_build_encode(b *testing.B) {
	value := parse(payload())
	defer cpuTime(b)()
	for b.Loop() {
		must(json.Marshal(value))
	}
}

func Benchmark_protobuf_decode_read(b *testing.B) {
	message := must(proto.Marshal(toProto(parse(payload()))))
	defer cpuTime(b)()
	for b.Loop() {
		var decoded People
		for _, p := range must(&decoded, proto.Unmarshal(message, &decoded)).People {
			weigh(p.Id, p.Home.Zip, p.Score, p.Active, p.Tags, p.Name, p.About, p.Home.City)
		}
	}
}

func Benchmark_protobuf_build_encode(b *testing.B) {
	value := parse(payload())
	defer cpuTime(b)()
	for b.Loop() {
		must(proto.Marshal(toProto(value)))
	}
}
