package main

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	"payloadbench/wire"
)

// A child is one process of a program. It starts when first asked, and again after a crash.
type child struct {
	folder   string
	process  *exec.Cmd
	requests io.WriteCloser
	replies  io.Reader
	stderr   bytes.Buffer
	loaded   map[int]bool
}

// load gives an empty reply, unless loading failed.
func (c *child) load(id int, body []byte) wire.Message {
	if c.loaded[id] {
		return nil
	}
	reply := c.ask(wire.Request{Kind: wire.Load, Body: body})
	c.loaded[id] = len(reply) == 0
	return reply
}

func (c *child) ask(request wire.Request) wire.Message {
	if c.process == nil {
		c.start()
	}
	if wire.WriteFrame(c.requests, wire.Message{}.Chunk(request.Kind, request.Body)) == nil {
		if reply, err := wire.ReadFrame(c.replies); err == nil {
			return reply
		}
	}
	status := c.stop()
	cause, _, _ := strings.Cut(c.stderr.String(), "\n")
	panic(fmt.Sprintf("its process ended (%v): %s", status, cause))
}

func (c *child) start() {
	process := exec.Command(filepath.Join(c.folder, "program"))
	// With one thread, the collector's work is in the time, as it is on a busy server.
	// Pages that Go gives back while it waits for a batch stay mapped, or the batch would pay for them.
	process.Env = []string{"GOMAXPROCS=1", "GODEBUG=madvdontneed=0"}
	process.Stderr = &c.stderr
	var err error
	c.requests, err = process.StdinPipe()
	wire.Check(err)
	c.replies, err = process.StdoutPipe()
	wire.Check(err)
	c.stderr.Reset()
	wire.Check(process.Start())
	c.process, c.loaded = process, map[int]bool{}
}

func (c *child) stop() error {
	process := c.process
	if process == nil {
		return nil
	}
	c.process, c.loaded = nil, nil
	c.requests.Close()
	return process.Wait()
}
