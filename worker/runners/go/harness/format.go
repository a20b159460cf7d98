package harness

import (
	"bytes"
	"runtime"

	"payloadbench/report"
	"payloadbench/wire"
)

// Codec holds the functions of a format's program.
type Codec[Value, Built, Decoded any] struct {
	Build  func(Value) Built
	Encode func(Built) []byte
	Decode func([]byte) Decoded
	Read   func(Decoded) uint64
	Visit  func(Decoded) uint64
	// Only a transport has this. It starts a server that answers with respond, and gives the
	// function by which a client fetches a message.
	Connect func(respond func(index int) Built) (fetch func(index int) Decoded)
}

type formatCase[Value, Built, Decoded any] struct {
	Codec[Value, Built, Decoded]
	messages [][]byte
	path     string
	// These are made when first needed, since the collector walks whatever is alive.
	values []Value
	built  []Built
	fetch  func(index int) Decoded
	sum    uint64
}

// Load is the codec's Program.
func (c Codec[Value, Built, Decoded]) Load(messages [][]byte, values string) Case {
	return &formatCase[Value, Built, Decoded]{Codec: c, messages: messages, path: values}
}

func (c *formatCase[Value, Built, Decoded]) Loop(operation int) func(passes int) {
	switch operation {
	case wire.DecodeRead:
		return repeat(func() {
			for _, message := range c.messages {
				c.sum += c.Read(c.Decode(message))
			}
		})
	case wire.Decode:
		return repeat(func() {
			for _, message := range c.messages {
				c.Decode(message)
			}
		})
	case wire.BuildEncode:
		c.loadValues()
		// Only a library with objects of its own has these, and would pay for their being walked.
		c.built = nil
		return repeat(func() {
			for _, value := range c.values {
				c.Encode(c.Build(value))
			}
		})
	case wire.Encode:
		c.loadValues()
		for _, value := range c.values[len(c.built):] {
			c.built = append(c.built, c.Build(value))
		}
		return repeat(func() {
			for _, built := range c.built {
				c.Encode(built)
			}
		})
	case wire.RoundTrip:
		c.connect()
		return repeat(func() {
			for index := range c.values {
				c.sum += c.Read(c.fetch(index))
			}
		})
	}
	panic("unknown operation")
}

func (c *formatCase[Value, Built, Decoded]) Evidence() wire.Message {
	c.loadValues()
	defer func() { report.Evidence = nil }()
	for index, value := range c.values {
		report.Evidence = report.Evidence.Chunk(1, c.Encode(c.Build(value)))
		if c.Connect == nil {
			c.Visit(c.Decode(c.messages[index]))
		} else {
			c.connect()
			c.Visit(c.fetch(index))
		}
	}
	return report.Evidence
}

func (c *formatCase[Value, Built, Decoded]) Memory() wire.Message {
	allocated := allocatedBy(c.messages, func(message []byte) { c.Read(c.Decode(message)) })
	messages := sample(c.messages)
	held := make([]Decoded, len(messages))
	before := liveBytes()
	for index, message := range messages {
		// A copy of the input, which stays alive only if the result points into it.
		held[index] = c.Decode(bytes.Clone(message))
	}
	retained := max(0, liveBytes()-before) / float64(len(messages))
	runtime.KeepAlive(held)
	runtime.KeepAlive(messages)
	return wire.Message{}.Double(1, retained).Double(2, allocated)
}

func (c *formatCase[Value, Built, Decoded]) loadValues() {
	if c.values == nil {
		loadValues(c.path, &c.values)
	}
}

func (c *formatCase[Value, Built, Decoded]) connect() {
	c.loadValues()
	if c.fetch == nil {
		c.fetch = c.Connect(func(index int) Built { return c.Build(c.values[index]) })
	}
}
