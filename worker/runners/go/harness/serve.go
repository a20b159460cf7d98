// Package harness is linked into every program. It answers what the runner passes on.
package harness

import (
	"bytes"
	"os"
	"runtime"
	"runtime/debug"

	"payloadbench/clock"
	"payloadbench/wire"
)

// A Case is one payload in one format, with the program that handles it.
type Case interface {
	// Loop gives a function that makes so many passes of the operation.
	Loop(operation int) func(passes int)
	Evidence() wire.Message
	Memory() wire.Message
}

// A Program makes a Case of some messages and the path of their values.
type Program func(messages [][]byte, values string) Case

// Serve runs until stdin closes. The codec's set-up is part of its first decode.
func Serve(setUp func(), program Program) {
	cases := map[int]Case{}
	wire.Serve(func(request wire.Request) wire.Message {
		id := request.Integers[1]
		switch request.Kind {
		case wire.FirstDecode:
			loop := program(readMessages(request.Texts[3])[:1], "").Loop(wire.DecodeRead)
			return timing(func() { setUp(); loop(1) })
		case wire.Load:
			if len(cases) == 0 {
				setUp()
			}
			cases[id] = program(readMessages(request.Texts[3]), request.Texts[4])
			return nil
		case wire.Verify:
			defer runtime.GC()
			return wire.Message{}.Chunk(3, cases[id].Evidence())
		case wire.MeasureMemory:
			return wire.Message{}.Chunk(5, cases[id].Memory())
		}
		loop := cases[id].Loop(request.Integers[2])
		loop(request.Integers[4])
		finishCollecting()
		return timing(func() { loop(request.Integers[3]); finishCollecting() })
	})
}

// finishCollecting waits for a collection that is under way, which would otherwise be finished
// for nothing while the process waits for its next batch.
func finishCollecting() {
	debug.SetGCPercent(debug.SetGCPercent(-1))
}

func timing(work func()) wire.Message {
	took, wall := clock.Time(work)
	return wire.Message{}.Chunk(4, wire.Message{}.Double(1, float64(took)).Double(2, float64(wall)))
}

func readMessages(path string) (messages [][]byte) {
	content, err := os.ReadFile(path)
	wire.Check(err)
	for rest := bytes.NewReader(content); rest.Len() > 0; {
		message, err := wire.ReadFrame(rest)
		wire.Check(err)
		messages = append(messages, message)
	}
	return messages
}

func repeat(pass func()) func(passes int) {
	return func(passes int) {
		for range passes {
			pass()
		}
	}
}
