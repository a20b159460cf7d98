// Package blocks converts lists of numbers that travel as one little-endian block.
package blocks

import (
	"encoding/binary"

	"payloadbench/wire"
)

func Pack[Number any](numbers []Number) []byte {
	if numbers == nil {
		return nil
	}
	block, err := binary.Append([]byte{}, binary.LittleEndian, numbers)
	wire.Check(err)
	return block
}

func Unpack[Number any](block []byte) []Number {
	var one Number
	numbers := make([]Number, len(block)/binary.Size(one))
	_, err := binary.Decode(block, binary.LittleEndian, numbers)
	wire.Check(err)
	return numbers
}
