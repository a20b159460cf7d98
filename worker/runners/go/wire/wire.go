// Package wire is as much of Protobuf as runner.proto needs. Generated classes for it would warm
// up the very library that a first decode is meant to find cold.
package wire

import (
	"encoding/binary"
	"io"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// The fields of Request.
const (
	Hello protowire.Number = iota + 1
	FirstDecode
	Load
	Verify
	Time
	MeasureMemory
)

// The values of Operation.
const (
	DecodeRead = iota + 1
	Decode
	BuildEncode
	Encode
	Compress
	Decompress
	RoundTrip
)

// Request holds the one message that a request carries.
type Request struct {
	Kind     protowire.Number
	Body     []byte
	Integers map[protowire.Number]int
	Texts    map[protowire.Number]string
}

// Parse reads a request, in which every field is a varint or a chunk.
func Parse(frame []byte) Request {
	kind, _, skip := protowire.ConsumeTag(frame)
	rest, _ := protowire.ConsumeBytes(frame[skip:])
	request := Request{kind, rest, map[protowire.Number]int{}, map[protowire.Number]string{}}
	for len(rest) > 0 {
		field, form, length := protowire.ConsumeField(rest)
		value := rest[protowire.SizeTag(field):length]
		if form == protowire.VarintType {
			number, _ := protowire.ConsumeVarint(value)
			request.Integers[field] = int(number)
		} else {
			request.Texts[field], _ = protowire.ConsumeString(value)
		}
		rest = rest[length:]
	}
	return request
}

// Message is written by appending fields.
type Message []byte

func (m Message) Integer(field protowire.Number, number uint64) Message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), number)
}

func (m Message) Double(field protowire.Number, number float64) Message {
	tagged := protowire.AppendTag(m, field, protowire.Fixed64Type)
	return protowire.AppendFixed64(tagged, math.Float64bits(number))
}

func (m Message) Chunk(field protowire.Number, content []byte) Message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), content)
}

func ReadFrame(from io.Reader) ([]byte, error) {
	var length uint32
	if err := binary.Read(from, binary.LittleEndian, &length); err != nil {
		return nil, err
	}
	frame := make([]byte, length)
	_, err := io.ReadFull(from, frame)
	return frame, err
}

func WriteFrame(to io.Writer, frame []byte) error {
	_, err := to.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(frame))), frame...))
	return err
}
