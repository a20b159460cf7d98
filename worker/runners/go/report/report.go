// Package report is what `visit` does with each leaf: it adds it to the evidence.
package report

import (
	"math"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"

	"payloadbench/wire"
)

// Evidence is the message of that name in runner.proto.
var Evidence wire.Message

func Int(leaf int64) uint64     { return keep(Evidence.Integer(4, protowire.EncodeZigZag(leaf))) }
func Float(leaf float64) uint64 { return keep(Evidence.Double(3, leaf)) }
func Text(view []byte) uint64   { return keep(Evidence.Chunk(5, view)) }
func String(leaf string) uint64 { return Text([]byte(leaf)) }
func Bytes(leaf []byte) uint64  { return keep(Evidence.Chunk(6, leaf)) }

func Uint(leaf uint64) uint64 {
	if leaf > math.MaxInt64 {
		return String(strconv.FormatUint(leaf, 10))
	}
	return Int(int64(leaf))
}

func Bool(leaf bool) uint64 {
	if leaf {
		return Int(1)
	}
	return Int(0)
}

func keep(longer wire.Message) uint64 {
	Evidence = longer
	return 0
}
