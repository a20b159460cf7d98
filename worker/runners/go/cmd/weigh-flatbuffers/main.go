package main

import (
	"fmt"
	"os"

	flatbuffers "github.com/google/flatbuffers/go"
)

func main() {
	builder := flatbuffers.NewBuilder(0)
	text := builder.CreateString(os.Args[0])
	builder.StartObject(1)
	builder.PrependUOffsetTSlot(0, text, 0)
	builder.Finish(builder.EndObject())
	message := builder.FinishedBytes()
	table := flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}
	fmt.Println(table.String(table.Pos + flatbuffers.UOffsetT(table.Offset(4))))
}
