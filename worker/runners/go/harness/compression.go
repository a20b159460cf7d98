package harness

import "payloadbench/wire"

// Compressor holds the functions of a compression's program.
type Compressor struct {
	Compress, Decompress func([]byte) []byte
}

type compressionCase struct {
	Compressor
	messages, packed [][]byte
}

// Load is the compressor's Program.
func (c Compressor) Load(messages [][]byte, _ string) Case {
	packed := make([][]byte, len(messages))
	for index, message := range messages {
		packed[index] = c.Compress(message)
	}
	return compressionCase{c, messages, packed}
}

func (c compressionCase) Loop(operation int) func(passes int) {
	work, inputs := c.Compress, c.messages
	if operation == wire.Decompress {
		work, inputs = c.Decompress, c.packed
	}
	return repeat(func() {
		for _, input := range inputs {
			work(input)
		}
	})
}

func (c compressionCase) Evidence() (evidence wire.Message) {
	for _, packed := range c.packed {
		evidence = evidence.Chunk(1, packed).Chunk(2, c.Decompress(packed))
	}
	return evidence
}

func (c compressionCase) Memory() wire.Message {
	return wire.Message{}.Double(2, allocatedBy(c.packed, func(packed []byte) { c.Decompress(packed) }))
}
