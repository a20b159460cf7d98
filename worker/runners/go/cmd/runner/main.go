// The runner serves protos/runner.proto. Go cannot load code, so each program is an executable,
// and the runner passes requests on to a process of it.
//
// Go's collector walks all that is alive, and would charge a small case for a large one's values,
// and decoding for the values that wait to be encoded. So a case has two processes to itself, one
// that reads and one that writes.
package main

import (
	"payloadbench/clock"
	"payloadbench/wire"
)

// A program with more cases than this shares its processes among them.
const pairsPerProgram = 8

type pair struct{ reader, writer child }

type loadedCase struct {
	*pair
	id   int
	body []byte
}

type runner struct {
	cases  map[int]loadedCase
	pairs  map[string][]*pair
	counts map[string]int
}

func main() {
	r := runner{map[int]loadedCase{}, map[string][]*pair{}, map[string]int{}}
	wire.Serve(r.answer)
}

func (r runner) answer(request wire.Request) wire.Message {
	switch request.Kind {
	case wire.Hello:
		greeting := wire.Message{}.Integer(1, 1).Double(2, float64(clock.Step()))
		return wire.Message{}.Chunk(2, greeting)
	case wire.FirstDecode:
		fresh := child{folder: request.Texts[2]}
		defer fresh.stop()
		return fresh.ask(request)
	case wire.Load:
		id := request.Integers[1]
		r.cases[id] = loadedCase{r.nextPair(request.Texts[2]), id, request.Body}
		return nil
	}
	loaded := r.cases[request.Integers[1]]
	process := &loaded.writer
	if reads(request) {
		process = &loaded.reader
	}
	if failure := process.load(loaded.id, loaded.body); len(failure) > 0 {
		return failure
	}
	return process.ask(request)
}

func (r runner) nextPair(folder string) *pair {
	index := r.counts[folder] % pairsPerProgram
	r.counts[folder]++
	if index == len(r.pairs[folder]) {
		r.pairs[folder] = append(r.pairs[folder], &pair{child{folder: folder}, child{folder: folder}})
	}
	return r.pairs[folder][index]
}

func reads(request wire.Request) bool {
	switch request.Integers[2] {
	case wire.DecodeRead, wire.Decode:
		return true
	}
	return request.Kind == wire.MeasureMemory
}
