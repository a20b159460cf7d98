// The runner serves protos/runner.proto. Go cannot load code, so each program is an executable,
// and the runner passes requests on to a process of it.
package main

import (
	"payloadbench/clock"
	"payloadbench/wire"
)

type loadedCase struct {
	*child
	body []byte
}

type runner struct {
	cases    map[int]loadedCase
	programs map[string]*child
}

func main() {
	wire.Serve(runner{map[int]loadedCase{}, map[string]*child{}}.answer)
}

func (r runner) answer(request wire.Request) wire.Message {
	id, folder := request.Integers[1], request.Texts[2]
	switch request.Kind {
	case wire.Hello:
		greeting := wire.Message{}.Integer(1, 1).Double(2, float64(clock.Step()))
		return wire.Message{}.Chunk(2, greeting)
	case wire.FirstDecode:
		fresh := child{folder: folder}
		defer fresh.stop()
		return fresh.ask(request)
	case wire.Load:
		if r.programs[folder] == nil {
			r.programs[folder] = &child{folder: folder}
		}
		r.cases[id] = loadedCase{r.programs[folder], request.Body}
		return nil
	}
	loaded := r.cases[id]
	if failure := loaded.load(id, loaded.body); len(failure) > 0 {
		return failure
	}
	return loaded.ask(request)
}
